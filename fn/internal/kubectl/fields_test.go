package kubectl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/inventory"
)

type object = map[string]any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func marshal(t *testing.T, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return text
}

// samples returns the objects of one resource in testdata.
func samples(t *testing.T, r resource) []object {
	t.Helper()
	text, err := os.ReadFile("testdata/objects.yaml")
	must(t, err)
	var all []object
	must(t, yaml.Unmarshal(text, &all))
	own := slices.DeleteFunc(all, func(o object) bool {
		return o["kind"] != r.kind || schema.FromAPIVersionAndKind(o["apiVersion"].(string), r.kind).Group != r.group
	})
	if len(own) == 0 {
		t.Fatalf("testdata/objects.yaml has no %s", r)
	}
	return own
}

func pruned(t *testing.T, r resource, whole any) []byte {
	t.Helper()
	kept, err := prune(marshal(t, whole), r.fields)
	must(t, err)
	return kept
}

// read reads an item of a list of the resource.
func read(t *testing.T, r resource, text []byte) inventory.Item {
	t.Helper()
	node, err := yaml.Parse(string(text))
	must(t, err)
	node.SetApiVersion(r.apiVersion(r.versions[0]))
	node.SetKind(r.kind)
	item, err := inventory.Read(node.YNode())
	must(t, err)
	return item
}

// takeDigest removes the digest from an item, since reflect cannot compare functions, and returns its text.
func takeDigest(t *testing.T, item inventory.Item) (text string) {
	t.Helper()
	c, err := inventory.Assemble([]inventory.Item{item})
	must(t, err)
	controllers := cluster.ObjectsOf[*cluster.Workload](c.Objects)
	for _, job := range cluster.ObjectsOf[*cluster.FinishedJob](c.Objects) {
		controllers = append(controllers, job.Workload)
	}
	for _, w := range controllers {
		text = w.Digest.Text()
		w.Digest = nil
	}
	return text
}

func assertReadsTheSame(t *testing.T, r resource, whole any) {
	t.Helper()
	kept := pruned(t, r, whole)
	// A snapshot keeps only a part of why a controller cannot create pods.
	readable := strings.ReplaceAll(string(marshal(t, whole)), `"message":"private","reason":"FailedCreate"`, `"reason":"FailedCreate"`)
	ofKept, ofWhole := read(t, r, kept), read(t, r, []byte(readable))
	if takeDigest(t, ofKept) != takeDigest(t, ofWhole) || !reflect.DeepEqual(ofKept, ofWhole) {
		t.Errorf("package inventory reads a field that the snapshot drops. It keeps\n%s\nof\n%s", kept, marshal(t, whole))
	}
}

func TestASnapshotReadsAsTheWholeObjectsDo(t *testing.T) {
	for _, r := range resources() {
		t.Run(r.String(), func(t *testing.T) {
			for _, whole := range samples(t, r) {
				assertReadsTheSame(t, r, whole)
			}
		})
	}
}

func TestASnapshotHoldsNothingPrivate(t *testing.T) {
	for _, r := range resources() {
		for _, whole := range samples(t, r) {
			if kept := pruned(t, r, whole); bytes.Contains(kept, []byte("private")) {
				t.Errorf("%s: got %s", r, kept)
			}
		}
	}
}

func TestAPodKeepsWhyItIsPendingAndThatItIsSkipped(t *testing.T) {
	const whole = `{"metadata": {"annotations": {"placement.fn/skip": "true"}}, "status": {"conditions": [
		{"type": "Initialized", "status": "True"}, {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "0/3"}]}}`
	const want = `{"metadata":{"annotations":{"placement.fn/skip":"true"}},` +
		`"status":{"conditions":[{"message":"0/3","reason":"Unschedulable","status":"False","type":"PodScheduled"}]}}`
	got, err := prune([]byte(whole), podFields())
	must(t, err)
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

// The samples have the fields that are read today. These objects have all that the API's types do.
func TestASnapshotKeepsEveryFieldOfTheAPIThatIsRead(t *testing.T) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, batchv1.AddToScheme, autoscalingv1.AddToScheme,
		policyv1.AddToScheme, nodev1.AddToScheme, schedulingv1.AddToScheme, storagev1.AddToScheme)
	must(t, builder.AddToScheme(scheme))
	for _, r := range resources() {
		if !scheme.IsGroupRegistered(r.group) {
			continue
		}
		t.Run(r.String(), func(t *testing.T) {
			whole, err := scheme.New(schema.GroupVersionKind{Group: r.group, Version: r.versions[0], Kind: r.kind})
			must(t, err)
			fill(reflect.ValueOf(whole).Elem())
			var sorted object // as a snapshot's keys are, since unchecked fields are named in that order
			must(t, json.Unmarshal(marshal(t, whole), &sorted))
			assertReadsTheSame(t, r, sorted)
		})
	}
}

// fill sets every field of a value, but for the time of its deletion.
func fill(v reflect.Value) {
	switch typed := v.Addr().Interface().(type) {
	case **metav1.Time, **metav1.FieldsV1:
		return
	case *metav1.Time:
		*typed = metav1.Unix(1, 0)
		return
	case *quantity.Quantity:
		*typed = quantity.MustParse("2")
		return
	case *intstr.IntOrString:
		*typed = intstr.FromInt32(2)
		return
	case *corev1.TaintEffect:
		*typed = corev1.TaintEffectNoSchedule
		return
	case *metav1.LabelSelectorOperator:
		*typed = metav1.LabelSelectorOpIn
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int32, reflect.Int64:
		v.SetInt(2)
	case reflect.Pointer:
		v.Set(filled(v.Type().Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.Append(v, filled(v.Type().Elem())))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(filled(v.Type().Key()), filled(v.Type().Elem()))
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field)
			}
		}
	}
}

func filled(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	fill(v)
	return v
}

// A digest is so short that it does not stand for one password, even if all the rest of the template is known.
func TestADigestFitsManyPasswords(t *testing.T) {
	const deployment = `{"spec": {"template": {"spec": {"containers": [{"name": "c", "env": [{"name": "PIN", "value": "%05d"}]}]}}}}`
	seen := map[string]bool{}
	for pin := range 2000 {
		kept, err := prune(fmt.Appendf(nil, deployment, pin), digested{controllerFields(controllerSpecFields())})
		must(t, err)
		seen[string(kept)] = true
	}
	if len(seen) == 2000 || len(seen) < 1900 {
		t.Errorf("2000 passwords give %d snapshots; want a few of them to give the same", len(seen))
	}
}
