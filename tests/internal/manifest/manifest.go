// Package manifest reads and writes manifests for tests, with none of the product's own code.
package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// A Workload is a Deployment, or enough of another kind with a pod template.
type Workload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas *int                   `json:"replicas,omitempty"`
		Selector *metav1.LabelSelector  `json:"selector,omitempty"`
		Template corev1.PodTemplateSpec `json:"template"`

		PodManagementPolicy  string                         `json:"podManagementPolicy,omitempty"`
		VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates,omitempty"`
	} `json:"spec"`
}

// NewWorkload returns a workload of a kind in the group apps, whose pods have the label app with its name.
func NewWorkload(kind, name string, replicas int, spec corev1.PodSpec) Workload {
	w := Workload{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: kind}, ObjectMeta: metav1.ObjectMeta{Name: name}}
	if kind != "DaemonSet" {
		w.Spec.Replicas = &replicas
	}
	if spec.Containers == nil {
		spec.Containers = []corev1.Container{{Name: "main", Image: "main"}}
	}
	w.Spec.Template.Labels, w.Spec.Template.Spec = map[string]string{"app": name}, spec
	w.Spec.Selector = &metav1.LabelSelector{MatchLabels: w.Spec.Template.Labels}
	return w
}

// Decode returns the documents of a YAML or JSON stream.
func Decode[T any](text string) ([]T, error) {
	var list []T
	for decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); ; {
		var value *T
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return list, nil
		} else if err != nil {
			return nil, fmt.Errorf("%w in:\n%s", err, text)
		}
		if value != nil {
			list = append(list, *value)
		}
	}
}

// Read is Decode that fails the test.
func Read[T any](tb testing.TB, text string) []T {
	tb.Helper()
	list, err := Decode[T](text)
	if err != nil {
		tb.Fatal(err)
	}
	return list
}

// JSON returns the values as concatenated JSON.
func JSON[T any](values ...T) string {
	var text strings.Builder
	for _, value := range values {
		if err := json.NewEncoder(&text).Encode(value); err != nil {
			panic(err) // the tests' own types all have a JSON form
		}
	}
	return text.String()
}

// Workloads returns the workloads in text, by name. It opens ConfigMaps, and makes Deployments of the examples' custom
// resources, with the placement that their operators would give the pods.
func Workloads(tb testing.TB, text string) []Workload {
	tb.Helper()
	type holder struct {
		metav1.PartialObjectMetadata
		Data map[string]string
		Spec struct {
			Affinity corev1.PodSpec // CloudNativePG's
			Template struct{ Pod corev1.PodSpec }

			Shards []struct {
				Name     string
				Template corev1.PodTemplateSpec
			}
		}
	}
	found := slices.DeleteFunc(Read[Workload](tb, text), func(w Workload) bool { return w.Spec.Template.Spec.Containers == nil })
	for _, h := range Read[holder](tb, text) {
		for held := range maps.Values(h.Data) {
			found = append(found, Workloads(tb, held)...)
		}
		if spec, makesPods := map[string]corev1.PodSpec{
			"Cluster.postgresql.cnpg.io": h.Spec.Affinity, "KafkaNodePool.kafka.strimzi.io": h.Spec.Template.Pod,
		}[h.GroupVersionKind().GroupKind().String()]; makesPods {
			found = append(found, NewWorkload("Deployment", h.Name, 3, spec))
		}
		for _, shard := range h.Spec.Shards {
			found = append(found, NewWorkload("Deployment", shard.Name, 1, shard.Template.Spec))
		}
	}
	slices.SortFunc(found, func(a, b Workload) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// AssertSamePods fails unless the two texts have workloads, and the same pod specs in them.
func AssertSamePods(tb testing.TB, got, want string) {
	tb.Helper()
	specs := func(text string) (all string) {
		for _, w := range Workloads(tb, text) {
			all += w.Name + ": " + JSON(w.Spec.Template.Spec)
		}
		return all
	}
	if got, want := specs(got), specs(want); got != want || want == "" {
		tb.Errorf("got\n%swant\n%s", got, want)
	}
}

// AssertSameObjects fails unless the two texts hold objects, and the same objects but for the record of the original.
func AssertSameObjects(tb testing.TB, got, want string) {
	tb.Helper()
	objects := func(text string) (all []string) {
		for _, o := range Read[unstructured.Unstructured](tb, text) {
			annotations := o.GetAnnotations()
			delete(annotations, "placement.fn/original")
			if len(annotations) == 0 {
				o.SetAnnotations(nil)
			} else {
				o.SetAnnotations(annotations)
			}
			all = append(all, JSON(o.Object))
		}
		slices.Sort(all)
		return all
	}
	if got, want := objects(got), objects(want); !slices.Equal(got, want) || len(want) == 0 {
		tb.Errorf("the objects differ:\n%s", udiff.Unified("want", "got", strings.Join(want, ""), strings.Join(got, "")))
	}
}
