package admission_test

import (
	"reflect"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func template(t *testing.T, podSpec string) cluster.PodSpec {
	t.Helper()
	return Workloads(t, Controller("Deployment", "web", "", podSpec))[0].Spec
}

func admit(t *testing.T, podSpec string, objects ...string) (*cluster.PodSpec, admission.Refusal) {
	t.Helper()
	return admission.Admit(cluster.NewSnapshot(Cluster(t, objects...)).Catalog, "default", template(t, podSpec))
}

func namespace(annotations string) string {
	return Object("Namespace", "default, annotations: {"+annotations+"}", "")
}

func limitRange(item string) string {
	return Object("LimitRange", "range", "spec: {limits: [{"+item+"}]}")
}

func resources(fields string) string {
	return "containers: [{name: main, resources: {" + fields + "}}]"
}

func TestRefusals(t *testing.T) {
	selects := namespace("scheduler.alpha.kubernetes.io/node-selector: pool=a")
	allows := namespace(`scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"key": "gpu", "operator": "Exists"}]'`)
	outOfRange := func(rule admission.RangeRule, container string, have, bound int64) admission.Refusal {
		return admission.OutOfRange{LimitRange: "range", Rule: rule, Container: container, Resource: "cpu", Have: have, Bound: bound}
	}
	for _, test := range []struct {
		name, object, spec string
		want               admission.Refusal
	}{
		{"an unknown PriorityClass", None("PriorityClass"), "priorityClassName: high",
			admission.MissingClass{Origin: cluster.Origin{Kind: "PriorityClass", Name: "high"}}},
		{"the system's classes always exist", None("PriorityClass"), "priorityClassName: system-node-critical", nil},
		{"classes that were not given are not missed", None("Pod"), "priorityClassName: high, runtimeClassName: kata", nil},
		{"an unknown RuntimeClass", None("RuntimeClass"), "runtimeClassName: kata",
			admission.MissingClass{Origin: cluster.Origin{Kind: "RuntimeClass", Name: "kata"}}},
		{"a priority that is its class's", Object("PriorityClass", "high", "value: 9"), "priorityClassName: high, priority: 9", nil},
		{"one that is not", Object("PriorityClass", "high", "value: 9"), "priorityClassName: high, priority: 5",
			admission.WrongPriority{Class: "high", Stated: 5, Want: 9}},
		{"one with no class", None("PriorityClass"), "priority: 5", admission.WrongPriority{Stated: 5}},
		{"unless a default class may have it", None("Pod"), "priority: 5", nil},
		{"a namespace that is being deleted", Object("Namespace", "default, deletionTimestamp: '2030-01-01T00:00:00Z'", ""), "",
			admission.NamespaceTerminating{Name: "default"}},
		{"a request at its own limit", None("Pod"), resources("requests: {cpu: 1}, limits: {cpu: 1000m}"), nil},
		{"and above it", None("Pod"), resources("requests: {cpu: 2}, limits: {cpu: 1}"),
			admission.InvalidField{Error: field.Invalid(field.NewPath("containers[main].resources.requests.cpu"), "2", "want at most its limit of 1")}},
		{"the namespace's key with its value", selects, "nodeSelector: {pool: a}", nil},
		{"and with another", selects, "nodeSelector: {pool: b}",
			admission.SelectorConflict{Origin: cluster.Origin{Kind: "Namespace", Name: "default"}, Key: "pool", Own: "b", Added: "a"}},
		{"a toleration that the namespace's list covers", allows, "tolerations: [{key: gpu, value: big}]", nil},
		{"and one that it does not", allows, "tolerations: [{key: spot}]", admission.TolerationNotAllowed{Toleration: corev1.Toleration{Key: "spot"}}},
		{"a limit at the max", limitRange("type: Container, max: {cpu: 2}"), resources("limits: {cpu: 2}"), nil},
		{"a limit over it", limitRange("type: Container, max: {cpu: 2}"), resources("limits: {cpu: 3}"), outOfRange(admission.RangeMax, "main", 3000, 2000)},
		{"a request under the min", limitRange("type: Container, min: {cpu: 2}"), CPU(1), outOfRange(admission.RangeMin, "main", 1000, 2000)},
		{"a request over the default limit", limitRange("type: Container, default: {cpu: 1}"), CPU(2), outOfRange(admission.RangeDefault, "main", 2000, 1000)},
		{"too high a ratio", limitRange("type: Container, maxLimitRequestRatio: {cpu: 2}"), resources("requests: {cpu: 1}, limits: {cpu: 3}"),
			outOfRange(admission.RangeRatio, "main", 3000, 2000)},
		{"a pod's max needs a limit", limitRange("type: Pod, max: {cpu: 2}"), CPU(1), outOfRange(admission.RangeMax, "", 0, 2000)},
	} {
		t.Run(test.name, func(t *testing.T) {
			if _, got := admit(t, test.spec, test.object); !reflect.DeepEqual(got, test.want) {
				t.Errorf("got %#v, want %#v", got, test.want)
			}
		})
	}
}

func TestWhatIsFilledIn(t *testing.T) {
	priority := func(s *cluster.PodSpec) any { return int(s.Priority) }
	cpu := func(s *cluster.PodSpec) any { return int(s.Requests["cpu"]) }
	pool := func(s *cluster.PodSpec) any { return s.NodeSelector["pool"] }
	tolerates := func(key string) func(*cluster.PodSpec) any {
		return func(s *cluster.PodSpec) any {
			return slices.ContainsFunc(s.Tolerations, func(t corev1.Toleration) bool { return t.Key == key })
		}
	}
	defaults := []string{Object("PriorityClass", "a", "value: 9, globalDefault: true"), Object("PriorityClass", "b", "value: 5, globalDefault: true")}
	kata := []string{Object("RuntimeClass", "kata", "overhead: {podFixed: {cpu: 1}}, scheduling: {nodeSelector: {pool: vm}, tolerations: [{key: vm}]}")}
	ranged := []string{limitRange("type: Container, defaultRequest: {cpu: 1}")}
	gke := []string{Node("a, labels: {cloud.google.com/gke-nodepool: main}", "")}
	const arm = "nodeSelector: {kubernetes.io/arch: arm64}"
	for _, test := range []struct {
		name    string
		objects []string
		spec    string
		read    func(*cluster.PodSpec) any
		want    any
	}{
		{"the priority of the class", defaults, "priorityClassName: a", priority, 9},
		{"or of the lowest default", defaults, "", priority, 5},
		{"a RuntimeClass's overhead", kata, "runtimeClassName: kata, " + CPU(2), cpu, 3000},
		{"its selector", kata, "runtimeClassName: kata", pool, "vm"},
		{"its tolerations", kata, "runtimeClassName: kata", tolerates("vm"), true},
		{"a default request", ranged, resources(""), cpu, 1000},
		{"but a container's own limit comes first", ranged, resources("limits: {cpu: 3}"), cpu, 3000},
		{"OpenShift's selector", []string{namespace("openshift.io/node-selector: pool=a")}, "", pool, "a"},
		{"unless Kubernetes' is there", []string{namespace("openshift.io/node-selector: pool=a, scheduler.alpha.kubernetes.io/node-selector: pool=b")}, "",
			pool, "b"},
		{"a namespace's tolerations", []string{namespace(`scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "infra"}]'`)}, "", tolerates("infra"),
			true},
		{"a cloud's toleration of an extended resource", gke, resources("limits: {example.com/gpu: 1}"), tolerates("example.com/gpu"), true},
		{"GKE's toleration of arm64", gke, arm, tolerates("kubernetes.io/arch"), true},
		{"which no other cluster adds", nil, arm, tolerates("kubernetes.io/arch"), false},
	} {
		t.Run(test.name, func(t *testing.T) {
			spec, refusal := admit(t, test.spec, test.objects...)
			if got := test.read(spec); got != test.want || refusal != nil {
				t.Errorf("got %v and the refusal %v, want %v", got, refusal, test.want)
			}
		})
	}
}

func TestQuotas(t *testing.T) {
	over := func(resource corev1.ResourceName, requested, used, hard int64) admission.Refusal {
		return admission.OverQuota{Quota: "q", Resource: resource, Requested: requested, Used: used, Hard: hard}
	}
	for _, test := range []struct {
		name, quota, spec string
		want              admission.Refusal
	}{
		{"a pod may fill it", "spec: {hard: {pods: 2, requests.cpu: 3}}", CPU(2), nil},
		{"running pods count", "spec: {hard: {pods: 1}}", CPU(1), over("pods", 1, 1, 1)},
		{"cpu means requests", "spec: {hard: {cpu: 2}}", CPU(2), over("cpu", 2000, 1000, 2000)},
		{"the status knows of pods that were not given", "spec: {hard: {pods: 5}}, status: {used: {pods: 5}}", CPU(1), over("pods", 1, 5, 5)},
		{"a limit that is counted must be set", "spec: {hard: {limits.cpu: 9}}", CPU(1), admission.UnspecifiedForQuota{Quota: "q", Resource: "limits.cpu"}},
		{"a pod in its scope counts", "spec: {hard: {pods: 0}, scopes: [BestEffort]}", "", over("pods", 1, 0, 0)},
		{"and one outside does not", "spec: {hard: {pods: 0}, scopes: [BestEffort]}", CPU(1), nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := cluster.NewSnapshot(Cluster(t, Node("a", ""), Pod("running", "nodeName: a, "+CPU(1)), Object("ResourceQuota", "q", test.quota)))
			spec, _ := admit(t, test.spec)
			if got := admission.CheckQuotas(s, &cluster.Pod{PodSpec: spec, Namespace: "default"}); got != test.want {
				t.Errorf("got %#v, want %#v", got, test.want)
			}
		})
	}
}

func TestValidate(t *testing.T) {
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	const terms = "affinity.nodeAffinity." + required + ".nodeSelectorTerms"
	const spread = "{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}"
	nodeTerms := func(list string) string {
		return "affinity: {nodeAffinity: {" + required + ": {nodeSelectorTerms: [" + list + "]}}}"
	}
	for _, test := range []struct{ name, spec, field string }{
		{"a valid placement", "nodeSelector: {a: b}, tolerations: [{operator: Exists}], topologySpreadConstraints: [" + spread + "]", ""},
		{"a placeholder is valid", "nodeSelector: {a: '${POOL}'}", ""},
		{"a label's value has no space", "nodeSelector: {a: b c}", "nodeSelector"},
		{"no key needs Exists", "tolerations: [{effect: NoSchedule}]", "tolerations[0].operator"},
		{"Exists takes no value", "tolerations: [{key: a, operator: Exists, value: b}]", "tolerations[0].value"},
		{"seconds need NoExecute", "tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 5}]", "tolerations[0].effect"},
		{"node affinity needs a term", nodeTerms(""), terms},
		{"In needs values", nodeTerms("{matchExpressions: [{key: a, operator: In}]}"), terms + "[0].matchExpressions[0].operator"},
		{"the only field is the name", nodeTerms("{matchFields: [{key: a, operator: In, values: [b]}]}"), terms + "[0].matchFields[0].key"},
		{"pod affinity needs a topology key", PodAffinity("podAffinity", "db", "''"), "affinity.podAffinity." + required + "[0].topologyKey"},
		{"a key is spread over once", "topologySpreadConstraints: [" + spread + ", " + spread + "]", "topologySpreadConstraints[1].topologyKey"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := ""
			if invalid, isInvalid := admission.Validate(template(t, test.spec).PodPlacement).(admission.InvalidField); isInvalid {
				got = invalid.Field
			}
			if got != test.field {
				t.Errorf("got the field %q, want %q", got, test.field)
			}
		})
	}
}
