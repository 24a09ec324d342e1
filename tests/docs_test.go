package tests

import (
	"cmp"
	"encoding/json"
	"fmt"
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

func code(texts ...string) string {
	if len(texts) == 0 || texts[0] == "" {
		return "none"
	}
	return "`" + strings.Join(texts, "`, `") + "`"
}

func TestProfilesPageIsCurrent(t *testing.T) {
	var page, samples strings.Builder
	page.WriteString("# Profiles\n\n<!-- `make generate` writes this page from transformers/profile. -->\n\n" +
		"A profile is defaults for the [settings](settings.md), and the sample clusters that it must work on. Its output is right\n" +
		"on all its samples at once. A stance that is not shown is `keep`. `set-placement profiles NAME` prints the same data.\n\n" +
		"The samples follow each distribution's source or manual. The tests run them as Node objects under a real scheduler.\n")
	seen := map[string]bool{}
	for _, p := range profiles(t) {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", p.Name, strings.TrimSpace(code(p.Name)+": "+p.Summary+". "+p.Note))
		if len(p.SampleClusters) == 0 {
			continue
		}
		var defaults, names []string
		for _, class := range classes {
			if stance := p.Stances[class]; stance != "" {
				defaults = append(defaults, class+": "+stance)
			}
		}
		if p.Spread != "" {
			defaults = append(defaults, "spread: "+p.Spread)
		}
		for _, rule := range p.Rules {
			defaults = append(defaults, fmt.Sprintf("rules: [{classes: [%s], poolSelector: %s, poolTaints: [%s]}]",
				strings.Join(rule.Classes, ", "), rule.PoolSelector, strings.Join(rule.PoolTaints, ", ")))
		}
		for _, sample := range p.SampleClusters {
			names = append(names, sample.Name)
			if seen[sample.Name] {
				continue
			}
			seen[sample.Name] = true
			for _, group := range sample.Groups {
				var labels []string
				for _, key := range slices.Sorted(maps.Keys(group.Labels)) {
					labels = append(labels, key+"="+group.Labels[key])
				}
				fmt.Fprintf(&samples, "| %s | %d %s | %s | %s |\n", sample.Name, group.Count, group.Name, code(labels...), code(group.Taints...))
			}
		}
		page.WriteString("\n")
		if len(p.Aliases) > 0 {
			fmt.Fprintf(&page, "- Also called: %s\n", code(p.Aliases...))
		}
		fmt.Fprintf(&page, "- Pool: %s\n- Taints: %s\n- Defaults: %s\n- Samples: %s\n- Source: %s\n",
			strings.ReplaceAll(code(append([]string{p.PoolSelector}, p.PoolAlternatives...)...), "`, `",
				"` or `"), code(p.PoolTaints...), code(defaults...), strings.Join(names, ", "), p.Source)
	}
	page.WriteString("\n## Sample clusters\n\nEach node also has a hostname, and the labels of Linux on amd64.\n\n" +
		"| Sample | Nodes | Labels | Taints |\n|---|---|---|---|\n" + samples.String())
	assertFile(t, "../docs/profiles.md", page.String())
}

func TestKindsPageIsCurrent(t *testing.T) {
	const mark = "<!-- `make generate` writes the rest of this page. -->\n"
	written, _, _ := strings.Cut(readFile(t, "../docs/kinds.md"), mark)
	kinds := map[string][]string{} // by the first two cells of their line
	for _, row := range kindRows(t) {
		cells, parts := "| "+row[1]+" | "+row[0]+" | ", row[3]
		kind, _, _ := strings.Cut(row[2], ".")
		if parts != "pods" {
			kind += ": " + parts
		}
		if !slices.Contains(kinds[cells], kind) {
			kinds[cells] = append(kinds[cells], kind)
		}
	}
	page := written + mark + "\n| Project | Reached | Kinds, and their parts |\n|---|---|---|\n"
	for _, cells := range slices.Sorted(maps.Keys(kinds)) {
		page += cells + strings.Join(kinds[cells], "; ") + " |\n"
	}
	assertFile(t, "../docs/kinds.md", page)
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := []string{"../README.md", "../examples/README.md"}
	for _, pattern := range []string{"../docs/*.md", "../examples/*/README.md"} {
		found, _ := filepath.Glob(pattern) // it is valid
		pages = append(pages, found...)
	}
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range pages {
		for _, m := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(m[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if heading := "# " + strings.ReplaceAll(m[2], "-", " ") + "\n"; m[2] != "" &&
				!strings.Contains(strings.ToLower(readFile(t, target)), heading) {
				t.Errorf("%s: %s has no heading %s", page, target, m[2])
			}
		}
	}
}

func TestEverySettingAndFindingIsDocumented(t *testing.T) {
	for page, names := range map[string][]string{
		"settings.md": append(keysOf[transformers.Settings](), keysOf[transformers.Rule]()...),
		"kinds.md":    keysOf[transformers.PodSpec](),
		"findings.md": choices("accept"),
	} {
		for _, name := range names {
			if !strings.Contains(readFile(t, "../docs/"+page), code(name)) {
				t.Errorf("docs/%s lacks %s", page, name)
			}
		}
	}
}

func TestTheReadmeShowsRealRuns(t *testing.T) {
	assertShowsRealRuns(t, "..")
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

// A console block in a README starts with a command, and the rest is what that prints in the README's directory.
func assertShowsRealRuns(t *testing.T, dir string) {
	t.Helper()
	t.Chdir(dir)
	blocks := regexp.MustCompile("(?s)(```console\n\\$ (?:go run ./fn/cmd/)?set-placement ([^\n]*)\n).*?```")
	page := readFile(t, "README.md")
	if !blocks.MatchString(page) {
		t.Fatal("the README shows no run")
	}
	assertFile(t, "README.md", blocks.ReplaceAllStringFunc(page, func(block string) string {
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
