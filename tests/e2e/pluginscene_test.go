//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/tests/internal/generate"
)

// A pluginScene is a new cluster with its plugins, in a namespace and on nodes of its own. It has two nodes in each of the pools
// system and db. Whatever keeps it from starting, a safe fix mends.
type pluginScene struct {
	name                                  string
	hasCloud, hasTaintedPool              bool
	networkPasses, cloudPasses, csiPasses []string // the taints that each plugin tolerates

	// What happens once it is up.
	event            pluginEvent
	isControllerTied bool // the CSI controller runs only on the first system node
	isGuardExempt    bool // the webhook is not called for the pods of plugins
}

type pluginEvent int

const (
	drainDatabaseAndAttacher pluginEvent = iota
	drainDatabaseAndWebhook
	unlabelDatabasePool // the node plugin leaves the pool
	unlabelSystemPool
	pluginEvents
)

func newPluginScene(seed int) pluginScene {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	mostly := func() bool { return random.IntN(4) > 0 }
	most := func(keys ...string) []string { return slices.DeleteFunc(keys, func(string) bool { return !mostly() }) }
	return pluginScene{
		name: fmt.Sprint("scene", seed), hasCloud: mostly(), hasTaintedPool: mostly(),
		networkPasses: most(corev1.TaintNodeNotReady, "db"), cloudPasses: most(corev1.TaintNodeNotReady, uninitialized), csiPasses: most("db"),
		event: pluginEvent(seed) % pluginEvents, isControllerTied: random.IntN(2) == 0, isGuardExempt: random.IntN(2) == 0,
	}
}

func stream(objects ...string) string {
	return "---\n" + strings.Join(objects, "\n---\n") + "\n"
}

// cluster returns the namespace, and the nodes as they join.
func (s pluginScene) cluster() string {
	objects := []string{"{apiVersion: v1, kind: Namespace, metadata: {name: " + s.name + "}}"}
	for i, pool := range []string{"system", "system", "db", "db"} {
		taints := "{key: " + corev1.TaintNodeNotReady + ", effect: NoSchedule}"
		if s.hasCloud {
			taints += ", {key: " + uninitialized + ", value: 'true', effect: NoSchedule}"
		}
		if s.hasTaintedPool && pool == "db" {
			taints += ", {key: db, effect: NoSchedule}"
		}
		objects = append(objects, fmt.Sprintf(`{apiVersion: v1, kind: Node, spec: {taints: [%s]}, status: {allocatable: {cpu: 4, pods: 20}},
  metadata: {name: %[2]s-%[3]d, labels: {scene: %[2]s, index: '%[3]d', pool: %[4]s, disks: 'true', topology.kubernetes.io/zone: a}}}`, taints, s.name, i, pool))
	}
	return stream(objects...)
}

// workload takes the entries of its nodeSelector, and the other fields of its pod spec.
func (s pluginScene) workload(kind, name, selector string, tolerated []string, podSpec string) string {
	var tolerations []string
	for _, key := range tolerated {
		tolerations = append(tolerations, "{key: "+key+", operator: Exists}")
	}
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %[1]s, metadata: {name: %[2]s, namespace: %[3]s}, spec: {selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s}}, spec: {nodeSelector: {scene: %[3]s, %[4]s}, tolerations: [%[5]s], %[6]s}}}}`,
		kind, name, s.name, selector, strings.Join(tolerations, ", "), podSpec)
}

func (s pluginScene) bundle() string {
	const driverName = "args: [--drivername=" + generate.Driver + "]"
	controllerNodes := "pool: system"
	if s.isControllerTied {
		controllerNodes = "index: '0'"
	}
	objects := []string{
		"{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: " + s.name + ", labels: {scene: " + s.name + "}}, provisioner: " + generate.Driver + "}",
		"{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: " + s.name + "}, " +
			"spec: {storageClassName: " + s.name + ", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
		s.workload("Deployment", "db", "pool: db", []string{"db"},
			"containers: [{name: main, image: db}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"),
		s.workload("Deployment", webhookServer, "pool: system", nil, "containers: [{name: main, image: guard}]"),
		s.workload("Deployment", csiController, controllerNodes, nil,
			"containers: [{name: a, image: csi-provisioner}, {name: b, image: csi-attacher}, {name: c, image: disks, "+driverName+"}]"),
		s.workload("DaemonSet", nodePlugin, "disks: 'true'", s.csiPasses,
			"containers: [{name: a, image: csi-node-driver-registrar}, {name: b, image: disks, "+driverName+"}]"),
		s.workload("DaemonSet", networkAgent, "", s.networkPasses, "hostNetwork: true, volumes: [{name: cni, hostPath: {path: /etc/cni/net.d}}], "+
			"containers: [{name: main, image: agent, volumeMounts: [{name: cni, mountPath: /cni}]}]"),
	}
	if s.hasCloud {
		objects = append(objects, s.workload("Deployment", cloudController, "pool: system", s.cloudPasses,
			"hostNetwork: true, containers: [{name: main, image: cloud-controller-manager}]"))
	}
	return stream(objects...)
}

// webhook returns the scene's webhook configuration, which fails closed.
func (s pluginScene) webhook(clientConfig string) string {
	objectSelector := "{}"
	if s.isGuardExempt {
		objectSelector = "{matchLabels: {app: db}}"
	}
	return stream(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: %[1]s},
  webhooks: [{name: guard.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: %[2]s, objectSelector: %[3]s,
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}},
    rules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}]}`, s.name, clientConfig, objectSelector))
}

// webhookWithService returns the webhook as a cluster with a pod network would have it.
func (s pluginScene) webhookWithService() string {
	metadata := "{name: " + webhookServer + ", namespace: " + s.name + "}"
	return s.webhook("{service: "+metadata+"}") + stream("{apiVersion: v1, kind: Service, metadata: "+metadata+", spec: {selector: {app: "+webhookServer+"}}}")
}
