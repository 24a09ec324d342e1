package inventorytest

import (
	"fmt"
	"strings"
)

// The pod specs of some plugins and of their users. Other fields go before them.
const (
	NetworkAgent = "hostNetwork: true, volumes: [{name: conf, hostPath: {path: /etc/cni/net.d}}], " +
		"containers: [{name: main, image: net, volumeMounts: [{name: conf, mountPath: /conf}]}]"
	CloudController = "containers: [{name: main, image: cloud-controller-manager}]"
	NodePlugin      = "containers: [{name: main, image: csi-node-driver-registrar, args: [--drivername=disk.example.com]}]"
	VolumeUser      = "volumes: [{name: v, csi: {driver: disk.example.com}}], containers: [{name: main, image: app}]"
)

// The keys of the taints that a node joins with.
const (
	NotReady      = "node.kubernetes.io/not-ready"
	Uninitialized = "node.cloudprovider.kubernetes.io/uninitialized"
)

// Taints writes the spec of a node that has a NoSchedule taint for each key.
func Taints(keys ...string) string {
	return "taints: " + listOf("{key: %s, effect: NoSchedule}", keys)
}

// Tolerates writes the tolerations of a pod spec, with a comma after them.
func Tolerates(keys ...string) string {
	return "tolerations: " + listOf("{key: %s, operator: Exists}", keys) + ", "
}

func listOf(format string, keys []string) string {
	var items []string
	for _, key := range keys {
		items = append(items, fmt.Sprintf(format, key))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// Running writes a Deployment or a DaemonSet with a pod on each of some nodes. For the node "", the pod is Pending.
func Running(kind, name, podSpec string, nodes ...string) []string {
	objects := []string{Controller(kind, name, fmt.Sprint("replicas: ", len(nodes)), podSpec)}
	for i, node := range nodes {
		objects = append(objects, PodOf(kind, name, fmt.Sprint(name, "-", i), "nodeName: '"+node+"', "+podSpec))
	}
	return objects
}

// Webhook writes a configuration that sends every new pod to a Service, given as the fields of a clientConfig.service.
func Webhook(service, fields string) string {
	return "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard}, " +
		"webhooks: [{name: guard.example.com, clientConfig: {service: {" + service + "}}, " +
		"rules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}], " + fields + "}]}"
}
