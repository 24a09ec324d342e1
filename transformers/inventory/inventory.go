// Package inventory reads the objects that say what a cluster has: nodes, pods, storage, controllers and the like.
// Of each it keeps names, labels, placement and figures, and its errors quote no value.
package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/workload"
)

// An Item is what one object, or the head of one list, says of a cluster.
type Item struct {
	kind   cluster.Kind
	isList bool
	object cluster.Object // nil if it has no say
	time   time.Time      // the newest that the object tells of
	dump   int            // the items of one dump have one number

	hidesPlugin bool
}

// Append adds the items of another dump to the items of the earlier dumps.
func Append(earlier, dump []Item) []Item {
	if len(dump) == 0 {
		return earlier
	}
	number := len(earlier)
	all := slices.Concat(earlier, dump)
	for i := number; i < len(all); i++ {
		all[i].dump = number
	}
	return all
}

// A reader returns nil for an object that has no say.
type reader func(workload.Object) (cluster.Object, error)

// readers are for the kinds that count in a bundle as well as in a cluster, by group and kind.
var readers = map[string]reader{
	"/Node":                               readNode,
	"karpenter.sh/NodePool":               readNodePool,
	"/Service":                            readService,
	"/Namespace":                          readNamespace,
	"/LimitRange":                         readLimitRange,
	"/ResourceQuota":                      readQuota,
	"node.k8s.io/RuntimeClass":            readRuntimeClass,
	"scheduling.k8s.io/PriorityClass":     readPriorityClass,
	"policy/PodDisruptionBudget":          readBudget,
	"autoscaling/HorizontalPodAutoscaler": readAutoscaler,
	"keda.sh/ScaledObject":                readAutoscaler,
	"/PersistentVolumeClaim":              readClaim,
	"/PersistentVolume":                   readVolume,
	"storage.k8s.io/StorageClass":         readStorageClass,
	"storage.k8s.io/CSIDriver":            readCSIDriver,
	"storage.k8s.io/CSINode":              readCSINode,
	"storage.k8s.io/CSIStorageCapacity":   readStorageCapacity,
	"storage.k8s.io/VolumeAttachment":     readAttachment,

	"resource.k8s.io/ResourceSlice":         readResourceSlice,
	"resource.k8s.io/DeviceClass":           readDeviceClass,
	"resource.k8s.io/ResourceClaim":         readResourceClaim,
	"resource.k8s.io/ResourceClaimTemplate": readResourceClaim,

	"admissionregistration.k8s.io/MutatingWebhookConfiguration":   readInterceptor,
	"admissionregistration.k8s.io/ValidatingWebhookConfiguration": readInterceptor,
	"admissionregistration.k8s.io/MutatingAdmissionPolicy":        readInterceptor,
	"admissionregistration.k8s.io/ValidatingAdmissionPolicy":      readInterceptor,
}

// ReadObject reads an object of a bundle, and returns nil for a kind that has no say. The namespace is for an object that names none.
func ReadObject(o workload.Object, namespace string) (cluster.Object, error) {
	read := readers[o.Group+"/"+o.Kind]
	if read == nil {
		return nil, nil
	}
	o.Namespace = cmp.Or(o.Namespace, namespace)
	return read(o)
}

// Read reads one object of a cluster, which must hold no aliases or merge keys.
func Read(object *yaml.Node) (Item, error) {
	o, err := workload.ReadObject(object)
	if err != nil {
		return Item{}, err
	}
	o.Namespace = cmp.Or(o.Namespace, metav1.NamespaceDefault)
	kind, isList := strings.CutSuffix(o.Kind, "List")
	item := Item{isList: isList && kind != "", time: newestTime(o), hidesPlugin: o.HidesPlugin()}
	if readers[o.Group+"/"+kind] != nil || o.IsNative() {
		item.kind = cluster.Kind(kind)
	}
	switch {
	case isList:
	case o.Group == "" && o.Kind == "Pod":
		item.object, err = readPod(o)
	case readers[o.Group+"/"+o.Kind] != nil:
		item.object, err = ReadObject(o, o.Namespace)
	default:
		item.object, err = readController(o)
	}
	if err != nil {
		return Item{}, fmt.Errorf("%w (%s/%s)", err, o.Kind, o.Name)
	}
	return item, nil
}

// Assemble returns the cluster that the items describe. Of two objects with one name, the later counts.
func Assemble(items []Item) (*cluster.Cluster, error) {
	c := &cluster.Cluster{Given: sets.New[cluster.Kind]()}
	isPlanned := plannedDumps(items)
	for _, item := range items {
		c.Given.Insert(item.kind)
		c.Time = later(c.Time, item.time)
		c.IsListed = c.IsListed || item.isList
		c.HidesPlugins = c.HidesPlugins || item.hidesPlugin
		switch object := item.object.(type) {
		case nil:
		case *cluster.Node:
			node := *object
			node.IsPlanned = isPlanned(item.dump) && !node.IsTemplate
			c.Nodes = append(c.Nodes, node)
		case *cluster.Pod:
			c.Pods = append(c.Pods, object)
		default:
			c.Objects = append(c.Objects, object)
		}
	}
	c.Nodes = lastOfEach(c.Nodes, func(node cluster.Node) string { return fmt.Sprint(node.IsTemplate, node.Name) })
	c.Pods = lastOfEach(c.Pods, func(pod *cluster.Pod) [2]string { return [2]string{pod.Namespace, pod.Name} })
	if len(c.Nodes) > cluster.MaxNodes {
		return nil, fmt.Errorf("it holds more than the limit of %d nodes", cluster.MaxNodes)
	}
	completePlugins(c)
	return c, nil
}

// plannedDumps returns a test for a dump whose nodes are yet to join the cluster: it has no pod, and no pod is on its nodes,
// although pods are on the nodes of another dump.
func plannedDumps(items []Item) func(dump int) bool {
	inUse, hasPods, runsPods := map[int]bool{}, map[string]bool{}, false
	for _, item := range items {
		if pod, isPod := item.object.(*cluster.Pod); isPod {
			inUse[item.dump] = true
			hasPods[pod.Node] = true
		}
	}
	for _, item := range items {
		if node, isNode := item.object.(*cluster.Node); isNode && hasPods[node.Name] {
			inUse[item.dump] = true
			runsPods = true
		}
	}
	return func(dump int) bool { return runsPods && !inUse[dump] }
}

func lastOfEach[T any, K comparable](list []T, key func(T) K) []T {
	left := make(map[K]int, len(list))
	for _, item := range list {
		left[key(item)]++
	}
	return slices.DeleteFunc(list, func(item T) bool {
		left[key(item)]--
		return left[key(item)] > 0
	})
}
