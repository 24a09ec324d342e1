package libraries

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/profile"
)

const (
	infra  = "node-role.kubernetes.io/infra"
	worker = "node-role.kubernetes.io/worker"
)

// labelValues has every label that the settings and the pods below name, with the values that a node may give it.
var labelValues = map[string][]string{
	generate.ControlPlane: {"", "true"}, generate.Master: {"", "true"}, worker: {""}, infra: {""},
	"node-role.kubernetes.io/controlplane": {"true"}, "node-role.kubernetes.io/node": {"true"},
	"node.kubernetes.io/microk8s-controlplane": {"microk8s-controlplane"}, "node.k0sproject.io/role": {"control-plane"},
	"kubernetes.io/role": {"master", "node", "edge"}, "kubernetes.azure.com/mode": {"system", "user"}, corev1.LabelOSStable: {"linux"},
	"dedicated": {"controllers", "other"}, "disk": {"ssd", "hdd", "nvme"}, "storage": {"ssd", "hdd"}, "cores": {"2", "8", "32"},
}

func sometimes[T any](t *rapid.T, choices ...T) T {
	var none T
	return generate.OneOf(t, none, none, generate.OneOf(t, choices...))
}

func drawLabel(t *rapid.T) (key, value string) {
	key = generate.OneOf(t, slices.Sorted(maps.Keys(labelValues))...)
	return key, generate.OneOf(t, labelValues[key]...)
}

func drawNodes(t *rapid.T) []corev1.Node {
	nodes := make([]corev1.Node, 300)
	for i := range nodes {
		nodes[i].Name, nodes[i].Labels = generate.OneOf(t, "one", "another"), map[string]string{}
		for range generate.OneOf(t, 1, 4, 8, 16) {
			key, value := drawLabel(t)
			nodes[i].Labels[key] = generate.OneOf(t, value, value, value, "false")
		}
	}
	return nodes
}

// drawSettings returns some that may be wrong, such as a stance that needs a pool where there is none.
func drawSettings(t *rapid.T) transformers.Settings {
	profiles := slices.DeleteFunc(profile.Names(), func(name string) bool { return name == profile.Original || name == profile.Portable })
	stances := generate.Texts(placement.Stances())
	s := transformers.Settings{Profile: generate.OneOf(t, profiles...)}
	if s.Profile == "auto" {
		s.Nodes = []transformers.Node{
			{Name: "old", Labels: map[string]string{generate.Master: "", "disk": "ssd"}, Taints: []string{generate.Master + ":NoSchedule"}},
			{Name: "new", Labels: map[string]string{generate.Master: "true", generate.ControlPlane: "true"}, Taints: []string{"gpu=true:NoExecute"}},
			{Name: "worker", Labels: map[string]string{worker: "", infra: "", "dedicated": "controllers"}, Taints: sometimes(t, []string{"spot:NoSchedule"})},
		}
	}
	for _, stance := range []*string{&s.Pinned, &s.PinnedDaemons, &s.WorkerOnly, &s.Agents, &s.Others} {
		*stance = sometimes(t, stances...)
	}
	s.PoolSelector = sometimes(t, "", "disk in (ssd,nvme)", "dedicated", worker, generate.ControlPlane+"=true")
	s.PoolTaints = sometimes(t, nil, []string{"dedicated=controllers"}, []string{"gpu:NoExecute", "spot="})
	s.Tolerate = sometimes(t, []string{"gpu", "spot:PreferNoSchedule"}, []string{generate.Master}, []string{"dedicated=controllers:NoSchedule"})
	s.Spread, s.DropMaster = sometimes(t, "soften", "keep"), sometimes(t, true)
	for range generate.OneOf(t, 0, 1, 2, 3) {
		s.Rules = append(s.Rules, drawRule(t))
	}
	if s.Profile == "none" {
		calm(&s)
	}
	return s
}

// calm takes out the settings that act on each other's results. Under the profile none, which never starts from a record,
// a rewrite goes round until they rest. A policy places once, and remembers that it has.
func calm(s *transformers.Settings) {
	s.PoolSelector, s.PoolTaints, s.Rules = "", nil, s.Rules[:min(len(s.Rules), 1)]
	for i, r := range s.Rules {
		if r.Place == "forbid" { // it makes a pod worker-only
			s.Rules[i].Place = "allow"
		}
		if r.Place != "" || r.PoolSelector != "" {
			s.Rules[i].NodeSelector, s.Rules[i].DropLabels, s.Rules[i].RenameLabels, s.Rules[i].Tolerate, s.Tolerate = "", nil, nil, nil, nil
		} else if r.DropLabels != nil || r.RenameLabels != nil {
			s.Rules[i].NodeSelector = ""
		}
	}
}

func drawRule(t *rapid.T) transformers.Rule {
	r := transformers.Rule{
		Target: sometimes(t,
			types.Selector{ResId: resid.ResId{Namespace: "apps|web"}}, types.Selector{LabelSelector: "tier in (a,b)"},
			types.Selector{LabelSelector: "tier!=a,!canary"}, types.Selector{LabelSelector: "rank>3"}, types.Selector{AnnotationSelector: "team"}),
		Classes:    sometimes(t, nil, []string{"others", "pinned"}, []string{"pinnedDaemons", "agents", "workerOnly"}),
		Place:      sometimes(t, generate.Texts(placement.Stances())...),
		Tolerate:   sometimes(t, []string{"gpu=true"}, []string{generate.ControlPlane + ":NoSchedule"}),
		DropLabels: sometimes(t, []string{"cores"}, []string{"dedicated", generate.Master, corev1.LabelHostname}),
		RenameLabels: sometimes(t,
			map[string]string{"disk": "storage"}, map[string]string{"storage": "disk", "disk": "storage"},
			map[string]string{corev1.LabelTopologyZone: "rack", "row": "rack"}, map[string]string{infra: generate.ControlPlane}),
		Narrow: sometimes(t, true),
		Skip:   sometimes(t, true, false, false, false),
	}
	r.NodeSelector = sometimes(t, "disk=ssd,storage notin (hdd)", "cores>8", "dedicated=other", generate.Master, "!"+generate.ControlPlane)
	if r.PoolSelector = sometimes(t, "disk=ssd", "dedicated", infra); r.PoolSelector != "" {
		r.PoolTaints = generate.OneOf(t, nil, []string{"pool=data:NoSchedule"}, []string{infra})
	}
	return r
}

func drawObject(t *rapid.T) object {
	metadata := metav1.ObjectMeta{
		Namespace:   generate.OneOf(t, "apps", "apps", "webs"),
		Labels:      generate.OneOf(t, nil, map[string]string{"tier": "a", "rank": "4"}, map[string]string{"tier": "b", "rank": "x", "canary": ""}),
		Annotations: generate.OneOf(t, nil, map[string]string{"team": "a b"}),
	}
	spec := generate.Placement(t, "app")
	for range generate.OneOf(t, 0, 0, 1, 2, 3) {
		embellish(t, &spec)
	}
	if generate.OneOf(t, true, false, false, false, false, false, false, false) {
		spec.NodeSelector = map[string]string{generate.OneOf(t, generate.ControlPlane, generate.Master, worker): "false"} // which is no role
	}
	return newObject(generate.OneOf(t, "Pod", "DaemonSet"), metadata, spec)
}

// embellish adds one of the rarer things that a pod may have.
func embellish(t *rapid.T, spec *corev1.PodSpec) {
	key, value := drawLabel(t)
	expression := corev1.NodeSelectorRequirement{Key: key, Values: []string{value},
		Operator: generate.OneOf(t, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn)}
	term := generate.OneOf(t,
		corev1.NodeSelectorTerm{},
		corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{expression}},
		corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpExists}}},
		corev1.NodeSelectorTerm{
			MatchExpressions: []corev1.NodeSelectorRequirement{expression},
			MatchFields:      []corev1.NodeSelectorRequirement{{Key: "metadata.name", Operator: corev1.NodeSelectorOpIn, Values: []string{"one"}}},
		})
	topology := generate.OneOf(t, corev1.LabelHostname, corev1.LabelTopologyZone, "rack", "row")
	affinity := func() *corev1.Affinity {
		spec.Affinity = cmp.Or(spec.Affinity, &corev1.Affinity{})
		return spec.Affinity
	}
	nodeAffinity := func() *corev1.NodeAffinity {
		affinity().NodeAffinity = cmp.Or(affinity().NodeAffinity, &corev1.NodeAffinity{})
		return affinity().NodeAffinity
	}
	generate.OneOf(t,
		func() {
			selector := map[string]string{key: value}
			maps.Copy(selector, spec.NodeSelector)
			spec.NodeSelector = selector
		},
		func() {
			required := cmp.Or(nodeAffinity().RequiredDuringSchedulingIgnoredDuringExecution, &corev1.NodeSelector{})
			required.NodeSelectorTerms = append(required.NodeSelectorTerms, term)
			nodeAffinity().RequiredDuringSchedulingIgnoredDuringExecution = required
		},
		func() {
			preferred := &nodeAffinity().PreferredDuringSchedulingIgnoredDuringExecution
			*preferred = append(*preferred, corev1.PreferredSchedulingTerm{Weight: 50, Preference: term})
		},
		func() {
			spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Operator: corev1.TolerationOpExists})
		},
		func() {
			affinity().PodAffinity = &corev1.PodAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
				{Weight: 7, PodAffinityTerm: corev1.PodAffinityTerm{TopologyKey: topology}},
			}}
		},
		func() {
			c := corev1.TopologySpreadConstraint{TopologyKey: topology, MaxSkew: 3, WhenUnsatisfiable: corev1.ScheduleAnyway}
			if !slices.ContainsFunc(spec.TopologySpreadConstraints, func(other corev1.TopologySpreadConstraint) bool { return other.String() == c.String() }) {
				spec.TopologySpreadConstraints = append(spec.TopologySpreadConstraints, c)
			}
		},
	)()
}
