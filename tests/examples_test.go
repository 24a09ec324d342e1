package tests

import (
	"path/filepath"
	"strings"
	"testing"

	kpt "github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/manifest"
)

func TestExamples(t *testing.T) {
	for _, e := range example.All(t, "..") {
		t.Run(e.Name(), func(t *testing.T) {
			config, report := e.Path("placement.yaml"), filepath.Join(t.TempDir(), "report")
			once := output(t, e.Read(t, "input.yaml"), "--config", config, "--report", report)
			assertFile(t, e.Path("expected.yaml"), once)
			assertFile(t, e.Path("findings.txt"), readFile(t, report))
			assertSame(t, output(t, once, "--config", config), once)
			output(t, once, "check", "--config", config, "--nodes", e.Path("nodes.yaml"))

			switch e.Host() {
			case example.Kustomize:
				underKustomize(t, e.Copy(t))
			case example.Kpt:
				underKptSDK(t, e)
			}
		})
	}
}

func underKustomize(t *testing.T, e example.Example) {
	t.Helper()
	options := krusty.MakeDefaultOptions()
	options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
	options.PluginConfig.FnpLoadingOptions.EnableExec = true
	build := func() string {
		resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), string(e))
		if err != nil {
			t.Fatal(err)
		}
		text, err := resources.AsYaml()
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	once := build()
	manifest.AssertSamePods(t, once, e.Read(t, "expected.yaml"))
	e.Write(t, "input.yaml", once)
	assertSame(t, build(), once)
}

// underKptSDK stands for the functions before and after set-placement in a pipeline.
func underKptSDK(t *testing.T, e example.Example) {
	t.Helper()
	config, err := kpt.ParseKubeObject([]byte(e.Read(t, "placement.yaml")))
	must(t, err)
	items, err := kpt.ParseKubeObjects([]byte(e.Read(t, "input.yaml")))
	must(t, err)
	for _, item := range items {
		must(t, item.SetAnnotation(kpt.PathAnnotation, "input.yaml"))
	}
	render := func(items kpt.KubeObjects) *kpt.ResourceList {
		text, err := (&kpt.ResourceList{Items: items, FunctionConfig: config}).ToYAML()
		must(t, err)
		list, err := kpt.ParseResourceList([]byte(output(t, string(text))))
		must(t, err)
		return list
	}
	once := render(items)
	manifest.AssertSamePods(t, once.Items.String(), e.Read(t, "expected.yaml"))
	if got, want := len(once.Results), strings.Count(e.Read(t, "findings.txt"), "\n"); got != want {
		t.Errorf("got %d results, want %d", got, want)
	}
	for _, result := range once.Results {
		if result.File == nil || result.File.Path != "input.yaml" || result.ResourceRef.Name == "" {
			t.Errorf("the result does not name its file and resource: %v", result)
		}
	}
	twice := render(once.Items)
	assertSame(t, twice.Items.String(), once.Items.String())
	assertSame(t, twice.Results.String(), once.Results.String())
}
