//go:build e2e

package e2e

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A controlPlane is etcd, kube-apiserver, kube-controller-manager and kube-scheduler on loopback. It has no kubelets.
type controlPlane struct {
	cleared string // the namespace of the last round that has ended

	t               *testing.T
	dir, url, token string
	client          *http.Client
	round           int
}

// startControlPlane returns a control plane with only the controllers that make pods. Its pods are bound, and never run.
func startControlPlane(t *testing.T) *controlPlane {
	t.Helper()
	return startControlPlaneWith(t, planeOptions{
		controllers:       workloadControllers,
		admissionFlag:     "--disable-admission-plugins=ResourceQuota,LimitRanger",
		maxBackoffSeconds: 10,
	})
}

const workloadControllers = "deployment,replicaset,daemonset,statefulset,job"

type planeOptions struct {
	controllers       string
	admissionFlag     string
	maxBackoffSeconds int // before the scheduler tries a pod again
}

func startControlPlaneWith(t *testing.T, options planeOptions) *controlPlane {
	t.Helper()
	addresses := freeAddresses(t, 3)
	etcd, peer := "http://"+addresses[0], "http://"+addresses[1]
	_, port, _ := strings.Cut(addresses[2], ":")
	c := &controlPlane{t: t, dir: t.TempDir(), url: "https://" + addresses[2], token: rand.Text()}

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	writeFile(t, c.dir, "signing.key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	writeFile(t, c.dir, "scheduler.yaml", fmt.Sprintf(`
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: kubeconfig, qps: 2000, burst: 2000}
leaderElection: {leaderElect: false}
podMaxBackoffSeconds: %d`, options.maxBackoffSeconds))
	writeFile(t, c.dir, "tokens", c.token+",test,test,system:masters\n")
	writeFile(t, c.dir, "kubeconfig", fmt.Sprintf(`
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: %q, certificate-authority: apiserver.crt}}]
users: [{name: test, user: {token: %q}}]`, c.url, c.token))

	c.start("etcd", "--unsafe-no-fsync", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd, "--listen-peer-urls="+peer)
	// With no kubelet to report them ready, nodes must not be tainted for their conditions.
	c.start("kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+port,
		"--authorization-mode=RBAC", "--cert-dir=.", "--token-auth-file=tokens", "--service-account-issuer=test", "--service-account-key-file=signing.key",
		"--service-account-signing-key-file=signing.key", "--endpoint-reconciler-type=none", "--enable-priority-and-fairness=false",
		"--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
		"--disable-admission-plugins=TaintNodesByCondition,ServiceAccount", options.admissionFlag)
	c.await("kube-apiserver to be ready", func() bool {
		certificate, _ := os.ReadFile(filepath.Join(c.dir, "apiserver.crt"))
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(certificate)
		c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
		_, err := c.request(http.MethodGet, "/readyz", "")
		return err == nil
	})
	c.start("kube-controller-manager", "--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false", "--kube-api-qps=2000",
		"--kube-api-burst=2000", "--pvclaimbinder-sync-period=1s", "--controllers="+options.controllers)
	c.start("kube-scheduler", "--config=scheduler.yaml", "--secure-port=0", "--pod-max-in-unschedulable-pods-duration=5s")
	return c
}

// A planeTest is a test that shares its control plane with other tests.
type planeTest struct {
	name string
	run  func(*controlPlane)
}

// runInTurn runs each test as a subtest. A test finds the control plane as the test before has left it.
func (c *controlPlane) runInTurn(tests []planeTest) {
	parent := c.t
	for _, test := range tests {
		parent.Run(test.name, func(t *testing.T) {
			c.t = t
			defer func() { c.t = parent }()
			test.run(c)
		})
	}
}

func freeAddresses(t *testing.T, count int) []string {
	t.Helper()
	var addresses []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer func() { must(t, listener.Close()) }()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

func (c *controlPlane) start(program string, args ...string) {
	var log bytes.Buffer
	cmd := exec.CommandContext(c.t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, &log, &log
	must(c.t, cmd.Start())
	c.t.Cleanup(func() {
		if err := cmd.Wait(); c.t.Failed() {
			c.t.Logf("%s ended (%v) with:\n%s", program, err, log.Bytes()[max(log.Len()-1000, 0):])
		}
	})
}

func (c *controlPlane) await(what string, done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (c *controlPlane) request(method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}}
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := c.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		err = fmt.Errorf("%s %s: %s\n%s", method, path, reply, body)
	}
	return reply, err
}

func (c *controlPlane) call(method, path, body string) []byte {
	c.t.Helper()
	reply, err := c.request(method, path, body)
	must(c.t, err)
	return reply
}

func list[T any](c *controlPlane, path string) []T {
	c.t.Helper()
	var reply struct{ Items []T }
	must(c.t, json.Unmarshal(c.call(http.MethodGet, path, ""), &reply))
	return reply.Items
}
