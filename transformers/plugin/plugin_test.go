package plugin

import (
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	jsonyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

func candidate(name, metadata, spec string) Candidate {
	pod := yaml.MustParse("{metadata: {" + metadata + "},\nspec: {" + spec + "}}").YNode()
	return Candidate{Name: name, Object: pod, Template: pod, IsDaemon: true}
}

func recognize(t *testing.T, c Candidate) *cluster.Plugin {
	t.Helper()
	p, err := Recognize(c)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// describe marks with @ what serves only its own node.
func describe(p *cluster.Plugin) string {
	if p == nil {
		return ""
	}
	words := lists.Map(p.Provides, func(provision cluster.Provision) string {
		if provision.OwnNodeOnly {
			return provision.Text() + "@"
		}
		return provision.Text()
	})
	for _, need := range p.Needs {
		words = append(words, "needs "+need.Text())
	}
	if p.Makes != "" {
		words = append(words, "makes "+string(p.Makes))
	}
	return strings.Join(words, ", ")
}

func mounting(path, container string) string {
	return "volumes: [{name: v, hostPath: {path: '" + path + "'}}], containers: [{volumeMounts: [{name: v}], " + container + "}]"
}

func running(containers string) string {
	return "containers: [{" + containers + "}]"
}

func TestTheTableHasNoUnknownKey(t *testing.T) {
	if err := jsonyaml.UnmarshalStrict(data, &table{}); err != nil {
		t.Fatal(err)
	}
}

func TestRecognize(t *testing.T) {
	const host = "hostNetwork: true, "
	for _, test := range []struct{ name, spec, want string }{
		{"web", running("image: nginx"), ""},
		{"agent", host + mounting("/etc/cni/net.d/", "image: net"), "network@"},
		{"windows", host + mounting(`C:\etc\cni\net.d`, "image: net"), "network@"},
		{"off-the-host", mounting("/etc/cni/net.d", "image: net"), ""},
		{"bench", host + "volumes: [{name: v, hostPath: {path: /etc/cni/net.d}}], " + running("volumeMounts: [{name: v, readOnly: true}]"), ""},
		{"all-of-etc", host + mounting("/etc", "image: exporter"), ""},
		{"weave", host + mounting("/etc", "image: mirror/weave-kube:2"), "network@"},
		{"chained", host + mounting("/etc/cni/net.d", "image: example.com/multus-cni:4"), ""},
		{"istio-cni-node", host + mounting("/etc/cni/net.d", "image: install-cni"), "taint:cni.istio.io/not-ready@"},
		{"router", host + mounting("/etc/cni/net.d", "image: kube-router"), "network@, needs cloud"},
		{"firewall", host + mounting("/etc/cni/net.d", "image: kube-router, args: [--run-router=false]"), ""},
		{
			"cilium", host + mounting("/etc/cni/net.d", "name: cilium-agent"),
			"network@, taint:node.cilium.io/agent-not-ready@, needs operator:cilium, needs cloud",
		},
		{"operator", running("image: example.com/cilium/operator-aws@sha256:1"), "operator:cilium"},
		{"cloud", host + running("image: localhost:5000/acme-cloud-controller-manager:1"), "cloud"},
		{"by-flag", running("image: example.com/cloud-provider-acme/manager, args: [--cloud-provider, acme]"), "cloud, needs dns"},
		{"by-command", host + "dnsPolicy: ClusterFirstWithHostNet, " + running("command: [/bin/cloud-controller-manager]"), "cloud, needs dns"},
		{"routes-only", running("image: cloud-controller-manager, command: [sh, -c, 'ccm --controllers=*,-cloud-node']"), ""},
		{"nodes-only", host + running("image: cloud-controller-manager, args: [--controllers=cloud-node-controller]"), "cloud"},
		{"node-manager", running("image: acme-cloud-node-manager"), "cloud@"},
		{"autoscaler", running("image: cloud-provider/cluster-autoscaler, args: [--cloud-provider=acme]"), ""},
		{"acme-cloud-controller-manager", running("image: acme, args: ['--health-probe-bind-address=:8081']"), ""},
		{"acmecloud-controller-manager", running("image: acme"), ""},
		{"dns", running("image: hardened-coredns:1"), "dns"},
		{"dns-cache", host + running("image: coredns"), ""},
		{"node", mounting("/var/lib/kubelet/plugins/disk.example.com/", "image: csi-node-driver-registrar"), "volumes:disk.example.com@"},
		{"no-registrar", mounting("/var/lib/kubelet/plugins_registry", "args: [--drivername=$(N)], env: [{name: N, value: a.io}]"), "volumes:a.io@"},
		{"socat", mounting("/var/lib/kubelet/plugins/disk.example.com", "image: socat"), ""},
		{"claims", mounting("/var/lib/kubelet/plugins_registry", "image: gpu-dra-driver"), ""},
		{"controller", running("image: mirrored-csi-provisioner}, {image: csi-attacher"), "provisioner, attacher"},
		{"per-node", running("image: csi-provisioner, args: [--node-deployment]"), "provisioner@"},
		{"not-per-node", running("image: csi-provisioner, args: [--node-deployment=false]"), "provisioner"},
		{"not-csi", running("image: nfs-subdir-external-provisioner, env: [{name: IMAGE, value: csi-provisioner}]"), ""},
		{"gpus", mounting("/var/lib/kubelet/device-plugins", "image: gpus"), "devices@"},
		{"all-of-kubelet", mounting("/var/lib/kubelet", "image: backup"), ""},
		{"tigera-operator", running("image: tigera/operator"), "makes network"},
		{"cluster-cloud-controller-manager-operator", running("image: release"), "makes cloud"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := recognize(t, candidate(test.name, "", test.spec))
			if got := describe(p); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if p == nil {
				return
			}
			stored, err := readRecord(yaml.NewStringRNode(Record(p)).YNode())
			if err != nil || describe(stored) != test.want {
				t.Errorf("a snapshot gives %q, %v", describe(stored), err)
			}
		})
	}
}

func TestOnlyADaemonIsANetworkAndNoJobIsAPlugin(t *testing.T) {
	deployment := candidate("a", "", "hostNetwork: true, "+mounting("/etc/cni/net.d", "image: net"))
	deployment.IsDaemon = false
	job := candidate("a", "", running("image: cloud-controller-manager"))
	job.IsJob = true
	if got := describe(recognize(t, deployment)) + describe(recognize(t, job)); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestTheAnnotationTakesThePlaceOfWhatIsRecognised(t *testing.T) {
	stating := func(value string) Candidate {
		return candidate("a", "annotations: {\n"+ProvidesKey+": "+value+"}", running("image: coredns"))
	}
	for value, want := range map[string]string{
		"none":                    "",
		"'network, volumes:a.io'": "network@, volumes:a.io@",
		"provisioner:a.io cloud":  "provisioner:a.io, attacher:a.io, cloud, needs dns",
		"'volumes:${DRIVER}'":     "volumes@",
	} {
		if got := describe(recognize(t, stating(value))); got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
	for _, value := range []string{"cni", "volumes", "'volumes:'", "network:a", "none network", "dns", "''", "[network]"} {
		if _, err := Recognize(stating(value)); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: got the error %v", value, err)
		}
	}
}

func TestNameDrivers(t *testing.T) {
	node := func(folder, image string) string {
		return mounting("/var/lib/kubelet/plugins/"+folder, "image: csi-node-driver-registrar}, {image: "+image)
	}
	controller := func(image string) string { return running("image: csi-provisioner}, {image: " + image) }
	for _, test := range []struct {
		name                 string
		specs, drivers, want []string
	}{
		{"by image", []string{controller("b:1"), node("a.io", "a"), node("b.io", "b:2")}, nil, []string{"b.io", "a.io", "b.io"}},
		{"by a word", []string{node("csi-nfsplugin", "x"), controller("x")}, []string{"nfs.csi.io", "b.io"}, []string{"nfs.csi.io", "nfs.csi.io"}},
		{"the sole driver", []string{controller("x")}, []string{"a.io"}, []string{"a.io"}},
		{"one of two", []string{controller("x")}, []string{"a.io", "b.io"}, []string{""}},
		{"an image that two share", []string{controller("x"), node("a.io", "x"), node("b.io", "x")}, nil, []string{"", "a.io", "b.io"}},
		{"a sole driver that has its plugin", []string{node("other", "x"), node("a.io", "a")}, []string{"a.io"}, []string{"", "a.io"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			plugins := lists.Map(test.specs, func(spec string) *cluster.Plugin { return recognize(t, candidate("a", "", spec)) })
			objects := lists.Map(test.drivers, func(name string) cluster.Object { return &cluster.CSIDriver{Name: name} })
			if got := lists.Map(NameDrivers(plugins, objects), driverOf); !reflect.DeepEqual(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if driverOf(plugins[0]) != "" {
				t.Error("the plugin that was given is changed")
			}
		})
	}
}
