package gitops_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
)

func TestNoFileOutsideTheRepositoryIsRead(t *testing.T) {
	for _, kustomization := range []string{
		"resources: [../outside/pod.yaml]",
		"resources: [../outside]",
		"resources: [PARENT/outside/pod.yaml]",
		"resources: [link/pod.yaml]",
		"resources: [link]",
		"components: [link]",
		"patches: [{path: 'PARENT/outside/pod.yaml'}]",
		"transformers: [link/pod.yaml]",
		"crds: [link/pod.yaml]",
		"configMapGenerator: [{name: a, files: [../outside/pod.yaml]}]",
		"secretGenerator: [{name: a, envs: [link/pod.yaml]}]",
		`generators: ["{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: a}, files: [link/pod.yaml]}"]`,
	} {
		t.Run(kustomization, func(t *testing.T) {
			_, err := gitopstest.Expand(t, repository{
				"kustomization.yaml":            kustomization,
				"link":                          "-> ../outside",
				"../outside/kustomization.yaml": "resources: [pod.yaml]",
				"../outside/pod.yaml":           pod("outside"),
			})
			if text := fmt.Sprint(err); !strings.Contains(text, "outside the repository") && !strings.Contains(text, "want a relative path") {
				t.Errorf("got the error %v", err)
			}
		})
	}
	t.Run("git's own folder", func(t *testing.T) {
		_, err := gitopstest.Expand(t, repository{"kustomization.yaml": "configMapGenerator: [{name: a, files: [.git/config]}]", ".git/config": "token"})
		if !strings.Contains(fmt.Sprint(err), "outside the repository") {
			t.Errorf("got the error %v", err)
		}
	})
	t.Run("the paths of Flux and Argo CD", func(t *testing.T) {
		files := repository{
			"flux.yaml":           flux("a", "path: ../outside"),
			"argo.yaml":           application("a", "source: {path: link}"),
			"link":                "-> ../outside",
			"../outside/pod.yaml": pod("outside"),
		}
		if got := gitopstest.Pods(t, files, gitopstest.DestinationAndName); got != "" {
			t.Errorf("got %s", got)
		}
	})
}

func hasUnreached(b *gitops.Destination) bool {
	return len(b.Unreached) > 0
}

func TestNoAddressIsFetched(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	fill := strings.NewReplacer("URL", server.URL+"/a/b", "BINARY", base64.StdEncoding.EncodeToString([]byte(server.URL)))
	for _, kustomization := range []string{
		"resources: ['URL']",
		"resources: ['git::URL']",
		"resources: [remote]",
		"{resources: [remote], patches: [{path: remote/kustomization.yaml}]}",
		"resources: [remote, remote/kustomization.yaml]",
		"components: ['URL']",
		"crds: ['URL']",
		"configurations: ['URL']",
		"openapi: {path: 'URL'}",
		"patches: [{path: 'URL'}]",
		"patchesStrategicMerge: ['URL']",
		"patchesJson6902: [{path: 'URL', target: {name: a}}]",
		"replacements: [{path: 'URL'}]",
		"configMapGenerator: [{name: a, files: ['key=URL']}]",
		"configMapGenerator: [{name: a, files: ['two words=URL']}]",
		"secretGenerator: [{name: a, env: 'URL'}]",
		"transformers: ['URL']",
		"generators: ['URL']",
		`transformers: ["{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: 'URL'}\n"]`,
		`transformers: ["{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: !!binary BINARY}\n"]`,
		`generators: ["{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: a}, files: ['two words=URL']}\n"]`,
	} {
		t.Run(kustomization, func(t *testing.T) {
			bundles, err := gitopstest.Expand(t, repository{
				"kustomization.yaml":        fill.Replace(kustomization),
				"remote/kustomization.yaml": fill.Replace("resources: ['URL'] # with a nodeSelector"),
			})
			if count := requests.Swap(0); count > 0 {
				t.Errorf("the server got %d requests", count)
			}
			if err == nil && !slices.ContainsFunc(bundles, hasUnreached) {
				t.Error("nothing is said to be left out")
			}
		})
	}
}

func TestNoProgramIsRun(t *testing.T) {
	for _, more := range []string{"transformers: [plugin.yaml]", "generators: [plugin.yaml]", "validators: [plugin.yaml]", "helmCharts: [{name: a}]"} {
		t.Run(more, func(t *testing.T) {
			files := repository{
				"kustomization.yaml": "resources: [pod.yaml]\n" + more,
				"pod.yaml":           pod("web"),
				"plugin.yaml":        "{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: ./helm}'}}}",
				"helm":               "#!/bin/sh\n: > PARENT/repo/ran\n",
			}
			t.Setenv("PATH", ".")
			if got := gitopstest.Pods(t, files, gitopstest.DestinationAndName); got != ".:web" {
				t.Errorf("got %q, want the rest to be built", got)
			}
			if _, err := os.Stat("ran"); err == nil {
				t.Error("the program was run")
			}
		})
	}
}

func TestBuildsThatAreRefused(t *testing.T) {
	doubling := repository{"30/kustomization.yaml": "resources: []"}
	for level := range 30 {
		doubling[fmt.Sprint(level, "/kustomization.yaml")] = fmt.Sprintf("resources: [../%d, ../%[1]d/]", level+1)
	}
	many := repository{"kustomization.yaml": "resources: [" + strings.Repeat("base, ", 101) + "]", "base/kustomization.yaml": "resources: [pods.yaml]"}
	many["base/pods.yaml"] = strings.Repeat("---\n"+pod("web"), 100)
	aliases := "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  a0: &a0 [x]\n"
	copies := "resources: [pod.yaml]\npatches:\n- target: {kind: Pod}\n  patch: |\n"
	for i := range 30 {
		aliases += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
		copies += fmt.Sprintf("    - {op: copy, from: /spec, path: /spec/a%d}\n", i)
	}
	repeated := "namespace: &a " + strings.Repeat("x", 1<<16) + "\nresources: [" + strings.Repeat("*a,", 1<<16) + "]"
	large := strings.Replace(pod("web"), "spec: {}", "spec: {text: "+strings.Repeat("x", 1<<20)+"}", 1)
	variables := repository{"10/pod.yaml": pod("web"), "0/flux.yaml": flux("top", "path: '1', postBuild: {substitute: {A: "+strings.Repeat("x", 1000)+"}}")}
	for level := 1; level < 10; level++ {
		spec := fmt.Sprintf("path: '%d', postBuild: {substitute: {A: '%s'}}", level+1, strings.Repeat("${A}", 1000))
		variables[fmt.Sprint(level, "/flux.yaml")] = flux(fmt.Sprint("level-", level), spec)
	}
	endless := repository{
		"top.yaml":                 application("top", "source: {path: chart}"),
		"chart/Chart.yaml":         chart,
		"chart/templates/app.yaml": application("'{{ .Release.Name }}x'", "source: {path: chart}"),
	}
	for name, c := range map[string]struct {
		files repository
		want  string
	}{
		"many objects":               {many, "limit of 10000 objects"},
		"aliases":                    {repository{"kustomization.yaml": "resources: [pod.yaml]", "pod.yaml": aliases}, "aliases expand"},
		"aliases in a kustomization": {repository{"kustomization.yaml": repeated}, "aliases expand"},
		"copies of copies": {repository{"kustomization.yaml": copies, "pod.yaml": large},
			"kustomization.yaml: kustomize: it needs more memory than the limit"},
		"variables that grow": {variables, "2/flux.yaml: line 1: with its variables substituted, it gives more than the limit"},
		"charts without end":  {endless, "limit of 20 times"},
		"itself":              {repository{"kustomization.yaml": "resources: [.]"}, "cycle"},
		"each other":          {repository{"a/kustomization.yaml": "resources: [../b]", "b/kustomization.yaml": "resources: [../a]"}, "cycle"},
		"through a link":      {repository{"a/kustomization.yaml": "resources: [link]", "a/link": "-> ."}, "cycle"},
		"doubling":            {doubling, "limit of 2000 kustomizations"},
		"a missing file":      {repository{"kustomization.yaml": "resources: [gone.yaml]"}, "kustomization.yaml: gone.yaml: "},
		"two files":           {repository{"kustomization.yaml": "namespace: a", "kustomization.yml": "namespace: b"}, "multiple kustomization files"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := gitopstest.Expand(t, c.files); !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got the error %v, want %q", err, c.want)
			}
		})
	}
}

func TestAFailedBuildQuotesNoValue(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: hunter2}\n"
	for kustomization, want := range map[string]string{
		"patches: [{target: {kind: Secret}, patch: '- {op: test, path: /stringData/password, value: hunter2x}'}]": "/stringData/password",
		"patches: [{patch: '{apiVersion: v1, kind: Secret, metadata: {name: gone}, stringData: {a: hunter2}}'}]":  "Secret.v1.[noGrp]/gone",
		"secretGenerator: [{name: a, literals: [hunter2]}]":                                                       "kustomize: ",
		"secretGenerator: [{name: a, files: ['=hunter2=']}, {name: b, literals: hunter2}]":                        "cannot unmarshal string",
		"replacements: [{source: {kind: Secret, fieldPath: stringData.password.a}, targets: [{select: {}}]}]":     "kustomize: ",
		"resourcez: [hunter2]": `unknown field "resourcez"`,
	} {
		_, err := gitopstest.Expand(t, repository{"kustomization.yaml": "resources: [secret.yaml]\n" + kustomization, "secret.yaml": secret})
		if said := fmt.Sprint(err); !strings.Contains(said, want) || strings.Contains(said, "hunter") {
			t.Errorf("%s: got the error %v, want %q", kustomization, err, want)
		}
	}
}
