package kustomize

import (
	"runtime"
	"strconv"
	"testing"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func TestAPanicWhilePrintingIsAnErrorOfTheBuild(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	built := resmap.New()
	for i := range 8 {
		object := &resource.Resource{RNode: *yaml.MustParse("{apiVersion: v1, kind: Pod, metadata: {name: p" + strconv.Itoa(i) + "}, spec: [a]}")}
		if err := built.Append(object); err != nil {
			t.Fatal(err)
		}
		object.Field("spec").Value.YNode().Content[0] = nil
	}
	printBuilt := func() (err error) {
		defer recoverInto(&err)
		_, err = new(printer).print(built)
		return err
	}
	for range 100 {
		if printBuilt() == nil {
			t.Fatal("got no error")
		}
	}
}
