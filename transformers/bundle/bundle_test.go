package bundle_test

import (
	"slices"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/bundle"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
	"placement.fn/set-placement/transformers/rewrite"
)

var web = Controller("Deployment", "web", "", CPU(1))

// input gives each workload one toleration.
func input(t *testing.T, objects ...string) bundle.Input {
	t.Helper()
	d, err := transformers.Settings{Profile: "none", Tolerate: []string{"gpu"}}.Compile()
	if err != nil {
		t.Fatal(err)
	}
	in := bundle.Input{File: "app.yaml"}
	for _, object := range objects {
		_, result, err := (&rewrite.Stage{Plan: d.Plan}).Object(yaml.MustParse(object).YNode())
		if err != nil {
			t.Fatal(err)
		}
		in.Results = append(in.Results, result)
	}
	return in
}

func TestWhichObjectsAreWorkloads(t *testing.T) {
	replicaSet := Object("ReplicaSet", "web-abc, ownerReferences: [{kind: Deployment, name: web, controller: true}]", "spec: {template: {spec: {"+CPU(1)+"}}}")
	pod := PodOf("Deployment", "web", "web-abc-1", CPU(1))
	for _, test := range []struct {
		name          string
		objects, want []string
	}{
		{"those with pods, in order", []string{web, Object("Service", "web", ""), Pod("debug", CPU(1))}, []string{"Deployment/web", "Pod/debug"}},
		{"an owner stands for what it owns", []string{pod, replicaSet, web}, []string{"Deployment/web"}},
		{"even with no ReplicaSet between", []string{pod, web}, []string{"Deployment/web"}},
		{"an owner that is absent does not", []string{pod, replicaSet}, []string{"ReplicaSet/web-abc"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, w := range bundle.New(input(t, test.objects...)).ToApply(bundle.After).Workloads {
				got = append(got, w.ID)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestItIsAppliedAsItCameOrAsItIsPlaced(t *testing.T) {
	b := bundle.New(input(t, web, Object("PriorityClass", "high", "value: 1")))
	before, after := b.ToApply(bundle.Before), b.ToApply(bundle.After)
	if was, is := before.Workloads[0].Spec.Tolerations, after.Workloads[0].Spec.Tolerations; len(was) != 0 || len(is) != 1 {
		t.Errorf("got the tolerations %v before and %v after", was, is)
	}
	if len(after.Objects) != 1 {
		t.Errorf("got the objects %v, want the PriorityClass", after.Objects)
	}
}

func TestAPatchIsPassedOverAndNotJudged(t *testing.T) {
	patch := input(t, web)
	patch.PassedOver = bundle.Patches
	b := bundle.New(patch)
	if len(b.Workloads) != 0 || len(b.Gaps) != 1 || !slices.Equal(b.PassedOver, []bundle.PassedFile{{Name: "app.yaml", Reason: bundle.Patches}}) {
		t.Errorf("got %+v", b)
	}
}
