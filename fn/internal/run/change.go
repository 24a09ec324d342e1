package run

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/placement"
)

// A ChangeRequest has the flags that say what is done to some nodes. Its texts are in kubectl's syntax.
type ChangeRequest struct {
	Drain, Lose, Down, Replace, Shrink bool
	Add, Surge                         *int // nil unless given
	Taints, Labels                     []string
	Allocatable                        map[string]string
}

func (r ChangeRequest) change() (check.NodeChange, error) {
	change := check.NodeChange{Add: *cmp.Or(r.Add, new(0)), Surge: *cmp.Or(r.Surge, new(1))}
	var actionErr, editErr, allocatableErr error
	change.Action, actionErr = r.action()
	change.Edit, editErr = r.edit()
	change.Allocatable, allocatableErr = r.allocatable()
	return change, errors.Join(actionErr, editErr, allocatableErr, r.validateNewNodes(change))
}

func (r ChangeRequest) action() (check.Action, error) {
	type flag struct {
		name            string
		isGiven         bool
		action          check.Action
		takesOtherFlags bool
	}
	given := lists.Keep([]flag{
		{"--lose", r.Lose, check.Lose, false}, {"--down", r.Down, check.Down, false}, {"--shrink", r.Shrink, check.Drain, false},
		{"--drain", r.Drain, check.Drain, true}, {"--replace", r.Replace, check.Replace, true},
	}, func(f flag) bool { return f.isGiven })
	hasOtherFlags := len(r.Taints)+len(r.Labels) > 0 || r.Add != nil
	switch {
	case len(given) == 0 && !hasOtherFlags:
		return 0, errors.New("there is no change to try: give --drain, --down, --lose, --replace, --add, --shrink, --taint or --label")
	case len(given) == 0:
		return check.Keep, nil
	case !given[0].takesOtherFlags && (hasOtherFlags || len(given) > 1):
		return 0, fmt.Errorf("%s: it takes no other change", given[0].name)
	case r.Replace && (r.Drain || r.Add != nil):
		return 0, errors.New("--replace: it drains and adds the nodes by itself; for more nodes at a time, give --surge")
	}
	return given[0].action, nil
}

func (r ChangeRequest) validateNewNodes(change check.NodeChange) error {
	switch {
	case r.Add != nil && (change.Add < 1 || change.Add > cluster.MostNodes):
		return fmt.Errorf("--add: want a number from 1 to %d, found %d", cluster.MostNodes, change.Add)
	case change.AddsNodes() && change.Edit.SetLabels[corev1.LabelHostname] != "":
		return fmt.Errorf("--label: each new node has a %s of its own", corev1.LabelHostname)
	case r.Surge != nil && !r.Replace:
		return errors.New("--surge needs --replace")
	case change.Surge < 0:
		return fmt.Errorf("--surge: want 0 or more, found %d", change.Surge)
	case len(r.Allocatable) > 0 && r.Add == nil && !r.Replace:
		return errors.New("--allocatable describes new nodes, and needs --add or --replace")
	}
	return nil
}

func (r ChangeRequest) allocatable() (cluster.Amounts, error) {
	list := corev1.ResourceList{}
	for _, name := range slices.Sorted(maps.Keys(r.Allocatable)) {
		quantity, err := resource.ParseQuantity(r.Allocatable[name])
		if err != nil || quantity.Sign() < 0 || !isNodeResource(corev1.ResourceName(name)) {
			return nil, fmt.Errorf("--allocatable: want resources with their quantities, as in cpu=8,memory=32Gi; found %q", name+"="+r.Allocatable[name])
		}
		list[corev1.ResourceName(name)] = quantity
	}
	return cluster.AmountsOf(list), nil
}

func isNodeResource(name corev1.ResourceName) bool {
	builtIn := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods, corev1.ResourceEphemeralStorage}
	return slices.Contains(builtIn, name) || cluster.IsExtended(name) || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

func (r ChangeRequest) edit() (simulation.NodeEdit, error) {
	edit := simulation.NodeEdit{SetLabels: map[string]string{}}
	var errs []error
	for _, text := range r.Taints {
		rest, removes := strings.CutSuffix(text, "-")
		taint, err := placement.ParseTaint(rest)
		switch {
		case err != nil || !removes && taint.Effect == "":
			errs = append(errs, fmt.Errorf("--taint: want key[=value]:effect or key-, "+
				"with the effect NoSchedule, PreferNoSchedule or NoExecute; found %q", text))
		case removes:
			edit.RemoveTaints = append(edit.RemoveTaints, taint.Taint)
		default:
			edit.AddTaints = append(edit.AddTaints, taint.Taint)
		}
	}
	for _, text := range r.Labels {
		key, value, sets := strings.Cut(text, "=")
		removed, removes := strings.CutSuffix(text, "-")
		switch {
		case sets && len(content.IsLabelKey(key))+len(content.IsLabelValue(value)) == 0:
			edit.SetLabels[key] = value
		case removes && len(content.IsLabelKey(removed)) == 0:
			edit.RemoveLabels = append(edit.RemoveLabels, removed)
		default:
			errs = append(errs, fmt.Errorf("--label: want a valid label as key=value or key-, found %q", text))
		}
	}
	for _, key := range edit.RemoveLabels {
		if _, isSet := edit.SetLabels[key]; isSet {
			errs = append(errs, fmt.Errorf("--label: %q is both set and removed", key))
		}
	}
	return edit, errors.Join(errs...)
}
