package tests

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/profile"
)

// manual returns the paths of the README and of the pages under docs.
func manual() []string {
	pages, _ := filepath.Glob("../docs/*.md") // it is valid
	return append(pages, "../README.md")
}

func TestTheManualIsShort(t *testing.T) {
	const most = 13_000
	words := 0
	for _, page := range manual() {
		words += len(strings.Fields(readFile(t, page)))
	}
	if words > most {
		t.Errorf("the manual has %d words, and may have %d", words, most)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	examples, _ := filepath.Glob("../examples/*/README.md") // it is valid
	pages := slices.Concat(manual(), examples, []string{"../examples/README.md"})
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	inAnchor := strings.NewReplacer("-", " ", ",", "")
	for _, page := range pages {
		for _, m := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(m[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if heading := "# " + strings.ReplaceAll(m[2], "-", " ") + "\n"; m[2] != "" &&
				!strings.Contains(inAnchor.Replace(strings.ToLower(readFile(t, target))), heading) {
				t.Errorf("%s: %s has no heading %s", page, target, m[2])
			}
		}
	}
}

func TestEverySettingAndFindingIsDocumented(t *testing.T) {
	for page, names := range map[string][]string{
		"settings.md":  append(keysOf[transformers.Settings](), keysOf[transformers.Rule]()...),
		"reference.md": keysOf[transformers.PodSpec](),
		"findings.md":  choices("accept"),
	} {
		for _, name := range names {
			if !strings.Contains(readFile(t, "../docs/"+page), "`"+name+"`") {
				t.Errorf("docs/%s lacks %s", page, name)
			}
		}
	}
}

func TestTheManualShowsRealRuns(t *testing.T) {
	t.Chdir("..")
	assertPageShowsRealRuns(t, "README.md")
	assertPageShowsRealRuns(t, "docs/check.md")
}

func TestExamplesOfARunningClusterShowRealRuns(t *testing.T) {
	for _, name := range []string{"kubeadm-upgrade", "retire-a-pool"} {
		t.Run(name, func(t *testing.T) { assertShowsRealRuns(t, "../examples/"+name) })
	}
}

func TestExamplesOfPluginsShowRealRuns(t *testing.T) {
	for _, name := range []string{"driver-on-a-tainted-node", "cluster-that-cannot-start"} {
		t.Run(name, func(t *testing.T) { assertShowsRealRuns(t, "../examples/"+name) })
	}
}

func TestTheExampleOfAnAuthorsJobShowsRealRuns(t *testing.T) {
	assertShowsRealRuns(t, "../examples/portable-bundle")
}

func assertShowsRealRuns(t *testing.T, dir string) {
	t.Helper()
	t.Chdir(dir)
	assertPageShowsRealRuns(t, "README.md")
}

// A console block starts with a command, and the rest is what that prints in the current directory.
func assertPageShowsRealRuns(t *testing.T, path string) {
	t.Helper()
	blocks := regexp.MustCompile("(?s)(```console\n\\$ (?:go run ./fn/cmd/)?set-placement ([^\n]*)\n).*?```")
	page := readFile(t, path)
	if !blocks.MatchString(page) {
		t.Fatalf("%s shows no run", path)
	}
	assertFile(t, path, blocks.ReplaceAllStringFunc(page, func(block string) string {
		shown := blocks.FindStringSubmatch(block)
		r := run("", strings.Fields(shown[2])...)
		return shown[1] + r.stderr + r.stdout + "```"
	}))
}

func keysOf[T any]() []string {
	return slices.Sorted(maps.Keys(jsonFields(reflect.TypeFor[T]())))
}

// jsonFields returns the types of a struct's fields by their names in a config.
func jsonFields(of reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(of) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && !field.Anonymous && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

type schema struct {
	Type       string
	Ref        string `json:"$ref"`
	Enum       []string
	Items      *schema
	Properties map[string]schema
	Defs       map[string]schema `json:"$defs"`
}

func TestSchemaFollowsTheTypes(t *testing.T) {
	var root schema
	if err := json.Unmarshal([]byte(readFile(t, "../fn/schema.json")), &root); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"apiVersion", "kind", "metadata", "destination"} { // which are not the library's
		delete(root.Properties, key)
	}
	var compare func(name string, s schema, goType reflect.Type)
	compare = func(name string, s schema, goType reflect.Type) {
		if s.Ref != "" {
			s = root.Defs[filepath.Base(s.Ref)]
		}
		want := map[reflect.Kind]string{
			reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Slice: "array", reflect.Map: "object", reflect.Struct: "object",
			reflect.Pointer: "object",
		}[goType.Kind()]
		switch choices := choices(name); {
		case want == "string" && (choices != nil || s.Enum != nil):
			if !slices.Equal(s.Enum, choices) {
				t.Errorf("%s: the schema has %q, and the code %q", name, s.Enum, choices)
			}
		case s.Type != want:
			t.Errorf("%s: the schema has the type %q, and the code %q", name, s.Type, want)
		case goType.Kind() == reflect.Slice:
			compare(name, *s.Items, goType.Elem())
		case goType.Kind() == reflect.Struct:
			fields := jsonFields(goType)
			if have, want := slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(maps.Keys(fields)); !slices.Equal(have, want) {
				t.Errorf("%s: the schema has %q, and the code %q", name, have, want)
			}
			for key, field := range fields {
				compare(key, s.Properties[key], field)
			}
		}
	}
	compare("", root, reflect.TypeFor[transformers.Settings]())
}

func TestSchemaAndProgramTakeTheSameConfigs(t *testing.T) {
	compiled, err := jsonschema.NewCompiler().Compile("../fn/schema.json")
	if err != nil {
		t.Fatal(err)
	}
	documented := regexp.MustCompile("(?s)```yaml\n(apiVersion: placement.fn/v1.*?)```").FindStringSubmatch(readFile(t, "../docs/settings.md"))[1]
	const head = "apiVersion: placement.fn/v1\nkind: SetPlacement\nprofile: none\n"
	valid := map[string]bool{
		documented: true, output(t, "", "init", "--nodes", "../examples/csi-on-k0s/nodes.yaml"): true,
		documented + "unknown: 1\n": false, documented + "others: always\n": false,
		head + "nodes: [{count: 0}]": false, head + "nodes: [{count: 0, scales: true, allocatable: {cpu: 4, memory: 1Gi}}]": true,
		head + "podSpecs: [{kind: A, path: spec, fields: {}}]": false, head + "podSpecs: [{kind: A, path: spec, defaults: {containers: []}}]": false,
	}
	for _, e := range example.All(t, "..") {
		valid[e.Read(t, "placement.yaml")] = true
	}
	for config, want := range valid {
		if err := compiled.Validate(manifest.Read[any](t, config)[0]); (err == nil) != want {
			t.Errorf("the schema says %v of\n%s", err, config)
		}
		if r := run(config, "--config", "-", "../examples/csi-on-k0s/input.yaml"); (r.status != 2) != want {
			t.Errorf("the program says %q of\n%s", r.stderr, config)
		}
	}
}

// choices returns the values that a key of the settings takes, or nil if it is not one of a few.
func choices(key string) []string {
	switch {
	case key == "profile":
		return profile.Names()
	case key == "spread":
		return []string{plan.SpreadKeep, plan.SpreadSoften}
	case key == "accept":
		return generate.Texts(finding.Codes())
	case key == "operator":
		return []string{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"}
	case key == "classes":
		return generate.Texts(placement.Classes())
	case key == "controller":
		return generate.Texts(cluster.Controllers())
	case key == "place" || slices.Contains(placement.Classes(), placement.Class(key)):
		return generate.Texts(placement.Stances())
	}
	return nil
}
