package generate

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
)

// A Scene is a cluster that is in use. Its cluster-wide objects are named after its namespace.
type Scene struct {
	Namespace string
	Nodes     []corev1.Node
	Pods      []corev1.Pod
	Volumes   []corev1.PersistentVolume
	Claims    []corev1.PersistentVolumeClaim // data-w0-0, data-w0-1 and so on
	Runtime   nodev1.RuntimeClass
}

// MaxReplicas is how many claims a scene has.
const MaxReplicas = 6

const gpu = "example.com/gpu"

// NewScene draws a scene.
func NewScene(t *rapid.T, namespace string) Scene {
	s := Scene{Namespace: namespace, Runtime: nodev1.RuntimeClass{
		ObjectMeta: metav1.ObjectMeta{Name: namespace}, Handler: "sandbox",
		Overhead: &nodev1.Overhead{PodFixed: amounts("cpu", "500m")},
		Scheduling: &nodev1.Scheduling{
			NodeSelector: map[string]string{"disk": "ssd"}, Tolerations: []corev1.Toleration{{Key: "sandbox", Operator: corev1.TolerationOpExists}},
		},
	}}
	for i := range OneOf(t, 2, 3, 4) {
		node := usedNode(t, fmt.Sprint("node-", i))
		s.Nodes = append(s.Nodes, node)
		for j := range OneOf(t, 0, 1, 2) {
			s.Pods = append(s.Pods, runningPod(t, fmt.Sprintf("running-%d-%d", i, j), node.Name))
		}
	}
	for i := range MaxReplicas {
		s.addVolume(fmt.Sprint("data-w0-", i), OneOf(t, "a", "a", "b", "c"))
	}
	return s
}

func amounts(pairs ...string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for i := 0; i < len(pairs); i += 2 {
		list[corev1.ResourceName(pairs[i])] = resource.MustParse(pairs[i+1])
	}
	return list
}

func usedNode(t *rapid.T, name string) corev1.Node {
	var node corev1.Node
	node.Name = name
	node.Labels = map[string]string{corev1.LabelHostname: name, corev1.LabelTopologyZone: OneOf(t, "a", "a", "b"), "disk": OneOf(t, "ssd", "ssd", "hdd")}
	node.Spec.Taints = OneOf(t, nil, nil, nil, nil, []corev1.Taint{{Key: "sandbox", Effect: corev1.TaintEffectNoSchedule}})
	node.Status.Allocatable = amounts("cpu", OneOf(t, "2", "4", "8"), "memory", OneOf(t, "4Gi", "16Gi"), "pods", OneOf(t, "4", "110"), gpu, OneOf(t, "0", "2"))
	return node
}

func byApp(app, key string) []corev1.PodAffinityTerm {
	return []corev1.PodAffinityTerm{{TopologyKey: key, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}}}
}

func container(t *rapid.T, name string) corev1.Container {
	size := amounts("cpu", OneOf(t, "0", "250m", "1"), "memory", OneOf(t, "100M", "1Gi", "3Gi"))
	return corev1.Container{Name: name, Image: name, Resources: OneOf(t,
		corev1.ResourceRequirements{Requests: size}, corev1.ResourceRequirements{Requests: size}, corev1.ResourceRequirements{Limits: size})}
}

func hostPorts(t *rapid.T) []corev1.ContainerPort {
	port := corev1.ContainerPort{
		ContainerPort: 80, HostPort: 80, Protocol: OneOf(t, corev1.ProtocolTCP, corev1.ProtocolTCP, corev1.ProtocolUDP),
		HostIP: OneOf(t, "", "", "10.0.0.1", "10.0.0.2"),
	}
	return OneOf(t, nil, nil, []corev1.ContainerPort{port})
}

func runningPod(t *rapid.T, name, node string) corev1.Pod {
	var pod corev1.Pod
	pod.Name, pod.Labels = name, map[string]string{"app": OneOf(t, "database", "cache", "w0")}
	pod.Spec = corev1.PodSpec{NodeName: node, Containers: []corev1.Container{container(t, "main")}}
	pod.Spec.Containers[0].Ports, pod.Status.Phase = hostPorts(t), OneOf(t, corev1.PodRunning, corev1.PodRunning, corev1.PodRunning, corev1.PodSucceeded)
	if pod.Labels["app"] == "w0" { // it is counted by a spread, but is no pod of the workload
		pod.Labels["another"] = "owner"
	}
	if OneOf(t, true, false, false, false, false, false) {
		terms := byApp("w0", OneOf(t, corev1.LabelHostname, corev1.LabelTopologyZone))
		pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}}
	}
	return pod
}

func (s *Scene) addVolume(claim, zone string) {
	name, modes, size := s.Namespace+"-"+claim, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, amounts("storage", "1Gi")
	inZone := corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{zone}}
	s.Volumes = append(s.Volumes, corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeSpec{
		AccessModes: modes, Capacity: size, PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/data"}},
		NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{inZone}}},
		}},
	}})
	s.Claims = append(s.Claims, corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: claim, Annotations: map[string]string{"pv.kubernetes.io/bind-completed": "yes"}},
		Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: modes, VolumeName: name, Resources: corev1.VolumeResourceRequirements{Requests: size}},
	})
}

// Demanding draws a pod spec that wants something of the scene, for pods that have the label app with this value.
func (s Scene) Demanding(t *rapid.T, app string) corev1.PodSpec {
	spec := corev1.PodSpec{Containers: []corev1.Container{container(t, "main")}}
	spec.Containers[0].Ports = OneOf(t, nil, hostPorts(t))
	for i := range OneOf(t, 0, 0, 1, 2) {
		c := container(t, fmt.Sprint("init", i))
		c.RestartPolicy = OneOf(t, nil, new(corev1.ContainerRestartPolicyAlways))
		spec.InitContainers = append(spec.InitContainers, c)
	}
	switch OneOf(t, "", "", "gpu", "runtime", "claim") {
	case "gpu":
		spec.Containers = append(spec.Containers, corev1.Container{
			Name: "gpu", Image: "gpu", Resources: corev1.ResourceRequirements{Limits: amounts(gpu, "1")},
		})
	case "runtime":
		spec.RuntimeClassName = &s.Runtime.Name
	case "claim":
		spec.Volumes = []corev1.Volume{{Name: "shared", VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: s.Claims[0].Name},
		}}}
	}

	// One rule about other pods at most: where two cut across each other, the scheduler's own answer varies.
	key := OneOf(t, corev1.LabelHostname, corev1.LabelTopologyZone)
	switch OneOf(t, "", "", "beside", "apart", "spread") {
	case "beside":
		spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: byApp("database", key)}}
	case "apart":
		terms := byApp(OneOf(t, "cache", app), key)
		spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}}
	case "spread":
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			TopologyKey: key, MaxSkew: 1, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: byApp(app, key)[0].LabelSelector,
			MatchLabelKeys: OneOf(t, nil, []string{"pod-template-hash"}),
		}}
	}
	return spec
}

// Greedy draws a pod spec of which a node holds few.
func Greedy(t *rapid.T) corev1.PodSpec {
	c := corev1.Container{Name: "main", Image: "main"}
	c.Resources.Requests = amounts("cpu", OneOf(t, "1", "1500m", "2"), "memory", OneOf(t, "1Gi", "3Gi"))
	c.Ports = OneOf(t, nil, []corev1.ContainerPort{{ContainerPort: 443, HostPort: 443}})
	return corev1.PodSpec{Containers: []corev1.Container{c}}
}
