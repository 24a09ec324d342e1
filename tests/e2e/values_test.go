//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// workloadTemplate returns one whose pod spec has these lines.
func workloadTemplate(kind, name string, lines ...string) string {
	const form = "---\napiVersion: apps/v1\nkind: %s\nmetadata: {name: %s}\nspec:\n  template:\n    spec:\n      containers: [{name: c, image: i}]\n      %s\n"
	return fmt.Sprintf(form, kind, name, strings.Join(lines, "\n      "))
}

// fromValues returns the lines that take these fields from the values below a path.
func fromValues(path string, fields ...string) string {
	var lines []string
	for _, field := range fields {
		lines = append(lines, fmt.Sprintf("{{ with .Values%s.%s }}%[2]s: {{ toJson . }}{{ end }}", path, field))
	}
	return strings.Join(lines, "\n      ")
}

// library returns the files of a library chart that defines the template lib.web.
func library(defaults, template string) map[string]string {
	return map[string]string{
		"charts/lib/Chart.yaml": chartHeader + "lib\ntype: library\n", "charts/lib/values.yaml": defaults,
		"charts/lib/templates/_web.tpl": `{{ define "lib.web" }}` + "\n" + template + "{{ end }}",
	}
}

func poolNode(name, version string) string {
	const form = "---\napiVersion: v1\nkind: Node\nmetadata: {name: %s, labels: {dedicated: controllers}}\nstatus:\n  nodeInfo:\n    kubeletVersion: %q\n"
	return fmt.Sprintf(form, name, version)
}

const (
	masterPin   = `{node-role.kubernetes.io/master: ""}`
	dedicated   = "--profile=dedicated-controller-pool"
	required    = "requiredDuringSchedulingIgnoredDuringExecution"
	chartHeader = "apiVersion: v2\nversion: 1.0.0\nname: "
)

type chartCase struct {
	template, defaults, own string
	earlier                 string // the values of a file before the one to edit
	files                   map[string]string
	flags                   string // the default is dedicated
	has, lacks              string // patterns for the values
	says                    string // a pattern for stderr
	isShort                 bool   // a rewrite of the render would still change something
}

func chartCases() map[string]chartCase {
	both := fromValues("", "nodeSelector", "tolerations")
	web := workloadTemplate("Deployment", "web", both)
	ofPart := strings.ReplaceAll(both, ".Values", "$part")
	const orGlobal = "nodeSelector: {{ .Values.web.nodeSelector | default .Values.global.nodeSelector | toJson }}"
	return map[string]chartCase{
		"the user's comments stay": {template: web, own: "# top\ntolerations:\n- {key: a, operator: Exists}  # mine\n",
			has: `(?s)^# top\n.*\}  # mine\n`},
		"a default key needs null":        {template: web, defaults: "nodeSelector: " + masterPin, has: `master: null`, says: "delete a default with null"},
		"a default list is written whole": {template: web, defaults: "tolerations: [{key: a, operator: Exists}]", has: `key: a\n`},
		"there is only an affinity": {template: workloadTemplate("Deployment", "web", fromValues("", "affinity", "tolerations")),
			has: "nodeSelectorTerms"},
		"there is no affinity": {
			template: web, own: "nodeSelector: " + masterPin, flags: "--profile=k0s", lacks: "master: ", says: "web gets the right nodes, but no preference",
		},
		"no key reaches it": {template: workloadTemplate("Deployment", "web"), says: "web is left alone: no value", isShort: true},
		"an agent shares the key": {
			template: web + workloadTemplate("DaemonSet", "agent", both), has: "tolerations", lacks: "nodeSelector:",
			says: "web is left alone, but for its tolerations: it shares .* with DaemonSet/.*agent", isShort: true,
		},
		"a hard-coded entry is not repeated": {
			template: workloadTemplate("Deployment", "web", fromValues("", "tolerations"), "nodeSelector:", "  kubernetes.io/os: linux",
				"{{- with .Values.nodeSelector }}{{ toYaml . | nindent 8 }}{{ end }}"),
			lacks: "linux",
		},
		"a switch pins it": {
			template: workloadTemplate("Deployment", "web",
				"{{ if .Values.runOnMaster }}affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "+
					"{nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}]}}}{{ end }}", both),
			own: "runOnMaster: true\n", has: "runOnMaster: false",
		},
		"a specific key hides a global one": {
			template: workloadTemplate("Deployment", "web", "nodeSelector: {{ .Values.web.nodeSelector | default .Values.global.nodeSelector | toJson }}",
				fromValues(".web", "tolerations")) +
				workloadTemplate("DaemonSet", "agent", fromValues(".global", "nodeSelector"), fromValues(".agent", "tolerations")),
			defaults: "{web: {}, agent: {}, global: {}}", lacks: "global",
		},
		"a template in a string stays one": {
			template: workloadTemplate("Deployment", "web", "affinity: {{ tpl .Values.affinity . | nindent 8 }}", fromValues("", "tolerations")),
			defaults: "affinity: |\n  podAntiAffinity:\n    preferredDuringSchedulingIgnoredDuringExecution:\n    - {weight: 1, " +
				"podAffinityTerm: {topologyKey: {{ .Release.Name }}}}\n",
			has: `(?s)Release.Name.*nodeAffinity`,
		},
		"a subchart has an alias": {
			files: map[string]string{
				"Chart.yaml":           chartHeader + "app\ndependencies: [{name: db, version: 1.0.0, alias: store}]\n",
				"charts/db/Chart.yaml": chartHeader + "db\n", "charts/db/templates/db.yaml": web,
			},
			has: "^store:",
		},
		"the schema refuses a marker": {
			template: workloadTemplate("Deployment", "web", both), defaults: "other: {nodeSelector: {}}",
			files: map[string]string{"values.schema.json": `{"properties": {"other": {"properties": {"nodeSelector": {"additionalProperties": false}}}}}`},
		},
		"a map is passed into a custom resource": {
			template: "apiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: p}\nspec: {{ toJson .Values.server }}\n",
			own:      "server: {replicas: 1}\n", flags: dedicated + " --operators", has: "dedicated: controllers",
		},
		"a map of defaults is passed into a custom resource": {
			template: "apiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: p}\nspec: {{ toJson .Values.server }}\n",
			defaults: "{server: {retention: 1d}, other: {size: 1}}", flags: dedicated + " --operators", has: "^server:", lacks: "other|retention",
		},
		"a key is read through a variable": {
			template: "{{ range $name, $part := .Values.parts }}\n" + workloadTemplate("Deployment", "{{ $name }}", ofPart) + "{{ end }}",
			defaults: "parts: {api: {replicas: 1}, web: {image: i}}", has: `(?s)api:.*web:`,
		},
		"a key is in an item of the user's list": {
			template: "{{ range $part := .Values.parts }}\n" + workloadTemplate("Deployment", "{{ $part.name }}", ofPart) + "{{ end }}",
			own:      "parts:\n- name: api # first\n- name: web\n  nodeSelector: " + masterPin + "\n", has: "^parts:\n- name: api # first\n", lacks: "master: ",
		},
		"a key is in an item of the chart's list": {
			template: "{{ range $part := .Values.parts }}\n" + workloadTemplate("Deployment", "{{ $part.name }}", ofPart) + "{{ end }}",
			defaults: "parts: [{name: web, tls: yes, nodeSelector: {}}]\nports: [{name: http}]", has: "tls: " +
				"true", lacks: "ports", says: "repeat all of the chart's parts,",
		},
		"a list of an earlier file is not copied": {
			template: "{{ range $part := .Values.parts }}\n" + workloadTemplate("Deployment", "{{ $part.name }}", ofPart) + "{{ end }}",
			earlier:  "parts: [{name: web, password: hunter, nodeSelector: {}}]", says: "web is left alone", isShort: true,
		},
		"the file has two documents": {
			template: web, own: "# a\nnodeSelector: " + masterPin + "\n---\n# b\nnodeSelector: {kubernetes.io/os: linux}\n",
			has: "(?s)^# a\n.*controllers.*---\n# b\n.*linux", lacks: "master: ",
		},
		"JSON that a second run would take for another class": {
			template: workloadTemplate("Deployment", "web", both, fromValues("", "affinity")), own: `{"nodeSelector": {"node-role.kubernetes.io/master": ""}}`,
			flags: dedicated + " --pinned=prefer", has: "preferred", isShort: true,
		},
		"an item of the chart's list is passed into a custom resource": {
			template: "{{ range .Values.servers }}\n---\napiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: {{ .name " +
				"}}}\nspec: {{ toJson .spec }}\n{{ end }}",
			defaults: "servers: [{name: a, spec: {retention: 1d}}]", flags: dedicated + " --operators", has: "retention: .?1d",
		},
		"the chart makes an affinity of the nodeSelector": {
			template: workloadTemplate("Deployment", "web", fromValues("", "tolerations"),
				"affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "+
					"{nodeSelectorTerms: [{matchExpressions: [{{ range $k, $v := .Values.nodeSelector }}{key: {{ $k }}, operator: In, values: "+
					"[{{ $v }}]},{{ end }}]}]}}}"),
			own: "nodeSelector: {kubernetes.io/os: linux}\n", has: "linux.*controllers",
		},
		"the keys have other spellings": {
			template: workloadTemplate("Deployment", "web", "nodeSelector: {{ toJson .Values.node_selectors }}",
				"tolerations: {{ toJson .Values.toleration }}"),
			has: "node_selectors",
		},
		"the most specific key is shared and hides another": {
			template: workloadTemplate("Deployment", "web", "nodeSelector: {{ .Values.agent.nodeSelector | default .Values.nodeSelector | toJson }}",
				fromValues("", "tolerations")) +
				workloadTemplate("DaemonSet", "agent", fromValues(".agent", "nodeSelector"), fromValues("", "tolerations")),
			defaults: "agent: {}", has: "(?m)^nodeSelector", lacks: "agent",
		},
		"the schema refuses the most specific key's value alone": {
			template: workloadTemplate("Deployment", "web", "nodeSelector: {{ merge dict .Values.web.nodeSelector .Values.nodeSelector | toJson }}",
				fromValues("", "tolerations")) +
				workloadTemplate("Deployment", "api", fromValues(".api", "nodeSelector", "tolerations")),
			defaults: "{nodeSelector: {}, web: {nodeSelector: {}}, api: {}}", has: "(?m)^nodeSelector", lacks: "web",
			files: map[string]string{"values.schema.json": `{"properties": {"web": {"properties": {"nodeSelector": {"properties": {"dedicated": false}}}}}}`},
		},
		"a template in a map stays one": {
			template: workloadTemplate("Deployment", "web", "affinity: {{ tpl (toYaml .Values.affinity) . | nindent 8 }}"), flags: "--profile=kind",
			defaults: "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, " +
				"labelSelector: {matchLabels: {app: '{{ .Release.Name }}'}}}]}}",
			has: `(?s)preferred.*Release.Name`,
		},
		"a template in a string is spelt out and that is said": {
			template: workloadTemplate("Deployment", "web", "nodeSelector: {{ tpl .Values.nodeSelector . | nindent 8 }}", fromValues("", "tolerations")),
			own:      "nodeSelector: 'kubernetes.io/os: {{ print \"linux\" }}'\n", says: "now spell out nodeSelector",
		},
		"the schema refuses every guess": {
			template: "{{ $part := dict }}\n" + workloadTemplate("Deployment", "web", ofPart), own: "parts:\n" + strings.Repeat("- {name: a}\n", 50),
			files: map[string]string{"values.schema.json": `{"properties": {"parts": {"items": {"maxProperties": 1}}}}`},
			says:  "web is left alone", isShort: true,
		},
		"an earlier file pins it": {
			template: workloadTemplate("Deployment", "web", both, fromValues("", "affinity")), earlier: "nodeSelector: " + masterPin,
			flags: "--profile=k0s", has: "nodeSelector: null",
		},
		"an earlier file's label cannot be replaced": {
			template: web, earlier: "nodeSelector: " + masterPin, says: "an earlier values file sets `nodeSelector`.* Run this on that file", isShort: true,
		},
		"output is random and the values are echoed": {
			template: web + "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter{{ randNumeric 9 }}}}\n" +
				"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: echo}, data: {all: {{ toJson .Values | quote }}}}\n",
			says: `more than placement in ConfigMap/echo\.`,
		},
		"a dump gives the version": {
			template: web + `{{ if eq .Capabilities.KubeVersion.Minor "10" }}` +
				workloadTemplate("Deployment", "old", fromValues(".old", "nodeSelector", "tolerations")) + "{{ end }}",
			defaults: "old: {}", flags: dedicated + " --nodes=chart/nodes.yaml", has: "old:",
			files: map[string]string{"nodes.yaml": poolNode("a", "v1.9.0") + poolNode("b", "v1.10.2+k0s") + poolNode("c", "")},
		},
		"a component that is off keeps its pin": {
			template: workloadTemplate("Deployment", "web", orGlobal,
				fromValues(".web", "tolerations", "affinity")), defaults: "{web: {}, global: {}}", flags: "--profile=k0s",
			own: "web: {nodeSelector: " + masterPin + "}\nglobal: {nodeSelector: " + masterPin + "}\nidle: {nodeSelector: " + masterPin + "}\n",
			has: `idle: \{nodeSelector: \{node-role`, lacks: "global",
		},
		"a component that is off keeps its switch": {
			template: workloadTemplate("Deployment", "web", "{{ if .Values.runOnMaster }}nodeSelector: "+masterPin+"{{ else }}", both, "{{ end }}"),
			own:      "runOnMaster: true\nidle: {runOnMaster: true}\n", has: "runOnMaster: false\n(?s:.*)idle: .runOnMaster: true",
		},
		"the chart's own selector comes back": {
			template: workloadTemplate("Deployment", "web", orGlobal, fromValues(".web", "tolerations", "affinity")), flags: "--profile=k0s",
			defaults: "{web: {}, global: {nodeSelector: {kubernetes.io/os: linux}}}", own: "web: {nodeSelector: " + masterPin +
				"}", lacks: "nodeSelector:|left-alone",
		},
		"the chart's own selector would exclude nodes": {
			template: workloadTemplate("Deployment", "web", orGlobal, fromValues(".web", "tolerations", "affinity")), flags: "--profile=k0s",
			defaults: "{web: {}, global: {nodeSelector: {tier: infra}}}", own: "web: {nodeSelector: " + masterPin + "}", has: "tier: null",
		},
		"a map is laid over the pod template": {
			template: `{{ $pod := dict "spec" (dict "containers" (list (dict "name" "c"))) }}` +
				"\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n" +
				"spec: {template: {{ mergeOverwrite $pod .Values.pod.merge | toJson }}}\n",
			defaults: "{pod: {merge: {}}, service: {merge: {}}}", has: `merge:\s+spec:\s+nodeSelector`, lacks: "service",
		},
		"a key that held only the pin keeps its place": {
			template: web, own: "nodeSelector: # mine\n  # why\n  node-role.kubernetes.io/master: ''\nz: 1\n",
			has: "^nodeSelector: # mine\n.*(# why\n.*controllers|controllers\n.*# why)\n",
		},
		"a merge key passes on nothing new": {
			template: workloadTemplate("Deployment", "web", fromValues(".web", "nodeSelector", "tolerations")),
			own:      "web: &web\n  size: 1\nidle:\n  <<: *web\n", has: "idle:\n  size: 1\n$", lacks: "null",
		},
		"a key with no default wants text": {
			template: workloadTemplate("Deployment", "web", `nodeSelector: {{ tpl (default "" .Values.nodeSelector) . | nindent 8 }}`,
				fromValues("", "tolerations")),
			defaults: "{nodeSelector: null, tolerations: null}", has: `nodeSelector: \|\n(?s:.*)tolerations:\n`,
		},
		"a pin that must stay leaves room for tolerations": {
			template: workloadTemplate("Deployment", "web", fromValues(".web", "nodeSelector", "tolerations", "affinity")) +
				workloadTemplate("DaemonSet", "agent", both) +
				workloadTemplate("Deployment", "api", fromValues("", "nodeSelector"), fromValues(".api", "tolerations")),
			defaults: "{api: {}, web: {}}", own: "web: {nodeSelector: " + masterPin + "}\nnodeSelector: " + masterPin +
				"\n", flags: "--profile=k0s", isShort: true,
			has: "(?m)^tolerations:", says: "left alone, but for its tolerations",
		},
		"no key is rendered twice": {
			template: workloadTemplate("Deployment", "web", both, fromValues(".extraPodSpec", "nodeSelector")) +
				workloadTemplate("Deployment", "api", both),
			defaults: "extraPodSpec: {}", lacks: "extraPodSpec",
		},
		"a library's values are defaults for the chart's own": {
			template: `{{ include "lib.web" (dict "Values" (mergeOverwrite (deepCopy .Values.lib) (omit .Values "lib"))) }}`, has: "^pods:", lacks: "lib",
			files: library("pods: {nodeSelector: {}, tolerations: []}",
				workloadTemplate("Deployment", "web", fromValues(".pods", "nodeSelector", "tolerations"))),
		},
		"only a library's template names the key": {template: `{{ include "lib.web" . }}`, files: library("", web), has: "^nodeSelector:"},
		"a required term is hard-coded": {
			template: workloadTemplate("DaemonSet", "agent", both, "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "+
				"{nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: NotIn, values: [none]}]}]}}}"),
			own: "nodeSelector: " + masterPin, flags: "--profile=k0s", has: `control-plane: "true"`, lacks: "master: |left-alone",
		},
		"there is no affinity and an agent shares the nodeSelector": {
			template: web + workloadTemplate("DaemonSet", "agent", both), own: "nodeSelector: " + masterPin, flags: "--profile=k0s",
			says: "web is left alone.*: it shares the value `nodeSelector` with DaemonSet", isShort: true,
		},
		"the required part is a bare list of terms": {
			template: workloadTemplate("Deployment", "web", fromValues("", "tolerations"), "{{ with concat list .Values.nodeAffinity."+required+" }}",
				"affinity: {nodeAffinity: {"+required+": {nodeSelectorTerms: {{ toJson . }}}}}{{ end }}"),
			defaults: "nodeAffinity: {" + required + ": []}", has: "Execution:\\s+- matchExpressions", lacks: "nodeSelectorTerms|left-alone",
		},
		"a component that is off keeps its pin beside a switch": {
			template: workloadTemplate("Deployment", "web", "{{ if .Values.runOnMaster }}nodeSelector: "+masterPin+"{{ else }}", both, "{{ end }}"),
			own:      "runOnMaster: true\nidle: {nodeSelector: " + masterPin + "}\n", has: `idle: \{nodeSelector: \{node-role`,
		},
		"only an upgrade renders a hook": {
			template: web + "{{ if .Release.IsUpgrade }}\n" + workloadTemplate("Job", "migrate", fromValues(".hook", "nodeSelector", "tolerations")) +
				"{{ end }}",
			defaults: "hook: {}", has: `hook:\s+nodeSelector`,
		},
		"an upgrade does not render here": {template: web + `{{ if .Release.IsUpgrade }}{{ fail "give the old key" }}{{ end }}`,
			says: "only an upgrade renders.*old key"},
		"an earlier file's list is hidden": {template: web, earlier: "tolerations: [{key: spot}]", has: "spot",
			says: "set tolerations, which hides the list in .*earlier.yaml"},
		"a name holds a hash": {template: workloadTemplate("Job", "run-{{ toJson .Values | sha256sum | trunc 8 }}", both), lacks: "left-alone"},
		"a second run would take it for another class": {
			template: workloadTemplate("Deployment", "web", both, fromValues("", "affinity")), own: "nodeSelector: " + masterPin,
			flags: dedicated + " --pinned=prefer", has: "preferred", isShort: true,
		},
	}
}

func TestValues(t *testing.T) {
	for _, helm := range []string{"helm3", "helm4"} {
		t.Run(helm, func(t *testing.T) {
			useHelm(t, helm)
			for name, c := range chartCases() {
				t.Run(name, c.run)
			}
		})
	}
}

var markLine = regexp.MustCompile(`(?m)^# placement.fn/undo: .*\n`)

func (c chartCase) run(t *testing.T) {
	t.Parallel()
	sh := shell{TB: t, dir: t.TempDir()}
	writeFile(t, sh.dir, "chart/Chart.yaml", chartHeader+"app\n")
	writeFile(t, sh.dir, "chart/values.yaml", c.defaults)
	writeFile(t, sh.dir, "chart/templates/all.yaml", strings.Replace(c.template, "apps/v1\nkind: Job", "batch/v1\nkind: Job", 1))
	for name, text := range c.files {
		writeFile(t, sh.dir, "chart/"+name, text)
	}
	own := writeFile(t, sh.dir, "own.yaml", c.own)
	settings := strings.Fields(cmp.Or(c.flags, dedicated))
	earlier := writeFile(t, sh.dir, "earlier.yaml", c.earlier)
	command := append([]string{"set-placement", "values", "--chart", "chart", "-f", earlier, "-f", own}, settings...)

	_, stderr, ok := sh.try(append(command, "--in-place")...)
	marked := readFile(t, own)
	values := markLine.ReplaceAllString(marked, "")
	matches := func(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
	if !ok || !matches(c.has, values) || !matches(c.says, stderr) || matches(cmp.Or(c.lacks, "hunter")+"|hunter", values+stderr) {
		t.Fatalf("it wrote\n%s\nand said\n%s", values, stderr)
	}
	sh.stdin = sh.run("helm", "template", "release", "chart", "-f", earlier, "-f", own)
	if diff, _, same := sh.try(append([]string{"set-placement", "--diff", "--exit-code"}, settings...)...); same == c.isShort {
		t.Errorf("with\n%s\na rewrite of the render changes\n%s", values, diff)
	}
	if again := sh.run(command...); again != cmp.Or(marked, "{}\n") {
		t.Errorf("a second run turns\n%s\ninto\n%s", marked, again)
	}
	if sh.run("set-placement", "values", "--profile=original", "-f", own, "--in-place"); readFile(t, own) != c.own {
		t.Errorf("the profile original turns\n%s\ninto\n%s", marked, readFile(t, own))
	}
}

func TestValuesUseTheNetworkOnlyWithPull(t *testing.T) {
	useHelm(t, "helm4")
	sh := shell{TB: t, dir: t.TempDir()}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.FileServer(http.Dir(sh.dir)).ServeHTTP(w, r)
	}))
	defer server.Close()
	writeFile(t, sh.dir, "schema.json", "{}")
	writeFile(t, sh.dir, "chart/Chart.yaml", chartHeader+"app\n")
	writeFile(t, sh.dir, "chart/values.schema.json", `{"$ref": "`+server.URL+`/schema.json"}`)
	writeFile(t, sh.dir, "chart/templates/web.yaml", workloadTemplate("Deployment", "web", fromValues("", "nodeSelector", "tolerations")))
	sh.run("helm", "package", "chart")

	local, address := sh.run("set-placement", "values", dedicated, "--chart", "app-1.0.0.tgz"), server.URL+"/app-1.0.0.tgz"
	if _, stderr, ok := sh.try("set-placement", "values", dedicated, "--chart", address); ok || !strings.Contains(stderr, "--pull") || requests.Load() > 0 {
		t.Fatalf("it made %d requests, and said %s", requests.Load(), stderr)
	}
	if pulled := sh.run("set-placement", "values", dedicated, "--pull", "--chart", address); pulled != local || !strings.Contains(local, "controllers") {
		t.Errorf("got\n%s\nand with --pull\n%s", local, pulled)
	}
}

func TestValuesRenderWithPipesAndNeverPrintThem(t *testing.T) {
	useHelm(t, "helm4")
	sh := shell{TB: t, dir: t.TempDir()}
	writeFile(t, sh.dir, "chart/Chart.yaml", chartHeader+"app\n")
	writeFile(t, sh.dir, "chart/templates/web.yaml",
		"{{ if and .Values.a .Values.b }}"+workloadTemplate("Deployment", "web", fromValues("", "nodeSelector", "tolerations"))+"{{ end }}")
	writeFile(t, sh.dir, "own.yaml", "c: 1\n")
	sh.stdin = "b: hunter\n"
	for _, files := range []string{
		"-f <(echo 'a: hunter') -f -", "-f own.yaml -f <(echo 'a: hunter') -f /dev/stdin",
		"-f - -f own.yaml -f <(echo 'a: hunter') --diff",
	} {
		got := sh.run("bash", "-c", "set-placement values "+dedicated+" --chart chart "+files+" 2>&1")
		if !strings.Contains(got, "controllers") || strings.Contains(got, "hunter") {
			t.Errorf("%s gives\n%s", files, got)
		}
	}
}

func TestValuesCopyNoPlacementFromAPipe(t *testing.T) {
	useHelm(t, "helm4")
	sh := repositoryWithAChart(t, "")
	got := sh.run("bash", "-c", "set-placement values "+dedicated+" --chart charts/app -f <(echo 'tolerations: [{key: hunter}]') 2>&1")
	if !strings.Contains(got, "placement from a pipe") || strings.Contains(got, "hunter") {
		t.Errorf("got\n%s", got)
	}
}

func TestValuesFailWithHelmsReasonAndChangeNothing(t *testing.T) {
	program, err := exec.LookPath("set-placement")
	must(t, err)
	useHelm(t, "helm3")
	sh := shell{TB: t, dir: t.TempDir()}
	writeFile(t, sh.dir, "chart/Chart.yaml", chartHeader+"app\n")
	writeFile(t, sh.dir, "chart/templates/a.yaml", `{{ required "give a region" .Values.region }}`)
	own := writeFile(t, sh.dir, "own.yaml", "a: b\n")
	for _, reason := range []string{"give a region", "install Helm"} {
		_, stderr, ok := sh.try(program, "values", dedicated, "--chart", "chart", "-f", own, "--in-place")
		if ok || !strings.Contains(stderr, reason) || readFile(t, own) != "a: b\n" {
			t.Errorf("want %q, got %s", reason, stderr)
		}
		t.Setenv("PATH", "")
	}
}
