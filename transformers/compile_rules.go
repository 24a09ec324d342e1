package transformers

import (
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/kustomize/api/types"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/profile"
)

// rules returns the profile's rules and then the user's. The site's samples gain the pools that they name.
func (v *validator) rules(base profile.Profile, settings Settings, site *plan.Site, p *plan.Plan, poolless bool) []plan.Rule {
	var rules []plan.Rule
	for _, rule := range profileRules(base, settings.stances()) {
		rules = append(rules, v.rule(field.NewPath("profile"), rule, site, p))
	}
	if slices.ContainsFunc(settings.Rules, func(r Rule) bool { return r.PoolSelector != "" }) {
		poolless = false
	}
	for i, rule := range settings.Rules {
		path := field.NewPath("rules").Index(i)
		compiled := v.rule(path, rule, site, p)
		compiled.Setting = path.String()
		v.needsPool(path.Child("place"), compiled.Place, poolless)
		rules = append(rules, compiled)
	}
	return rules
}

// profileRules lets the user's stance for a class beat the profile's: it then holds toward the rule's pool.
func profileRules(base profile.Profile, given map[placement.Class]string) []Rule {
	var rules []Rule
	for _, side := range base.Rules {
		for _, class := range side.Classes {
			place := placement.Stance(given[placement.Class(class)])
			if place == "" || place != placement.Keep && slices.Contains(placement.Stances(), place) {
				rules = append(rules, Rule{Classes: []string{class}, PoolSelector: side.PoolSelector, PoolTaints: side.PoolTaints, Place: string(place)})
			}
		}
	}
	return rules
}

func (v *validator) rule(path *field.Path, rule Rule, site *plan.Site, p *plan.Plan) plan.Rule {
	compiled := plan.Rule{
		Place: placement.Stance(rule.Place), Tolerate: v.taints(path.Child("tolerate"), rule.Tolerate),
		Narrow: rule.Narrow, Accept: rule.Accept, Skip: rule.Skip,
	}
	checkChoice(v, path.Child("place"), rule.Place, placement.Stances())
	checkChoices(v, path.Child("accept"), rule.Accept, finding.Codes())
	checkChoices(v, path.Child("classes"), rule.Classes, placement.Classes())
	for _, class := range rule.Classes {
		compiled.Classes = append(compiled.Classes, placement.Class(class))
	}
	compiled.Target = v.target(path.Child("target"), rule.Target)
	compiled.Relabeling = v.relabeling(path, rule, p.Mode)
	compiled.Pool = v.sidePool(path, rule, site, p)
	var err error
	compiled.Select, err = labelexpr.Parse(rule.NodeSelector)
	v.check(path.Child("nodeSelector"), rule.NodeSelector, err)
	return compiled
}

func (v *validator) target(path *field.Path, given types.Selector) plan.Target {
	t := plan.Target{Selector: given}
	t.HasPlainName = given.Name != "" && regexp.QuoteMeta(given.Name) == given.Name
	var err error
	t.Identity, err = types.NewSelectorRegex(&given)
	v.check(path, t.String(), err)
	t.Labels, err = labels.Parse(given.LabelSelector)
	v.check(path.Child("labelSelector"), given.LabelSelector, err)
	t.Annotations, err = labels.Parse(given.AnnotationSelector)
	v.check(path.Child("annotationSelector"), given.AnnotationSelector, err)
	return t
}

func (v *validator) sidePool(path *field.Path, rule Rule, site *plan.Site, p *plan.Plan) *placement.Pool {
	selector := v.poolSelector(path.Child("poolSelector"), rule.PoolSelector)
	taints := v.taints(path.Child("poolTaints"), rule.PoolTaints)
	switch {
	case rule.PoolSelector == "" && len(rule.PoolTaints) > 0:
		v.add(field.Required(path.Child("poolSelector"), "the rule has `poolTaints`; name their pool, or give them as `tolerate`"))
	case selector != nil && v.real != nil && p.Mode != plan.Restore && !v.real.Has(*selector):
		v.add(field.Invalid(path.Child("poolSelector"), rule.PoolSelector, noSuchNode))
	case selector != nil && p.DropMaster && selector.Key == placement.MasterKey:
		v.add(field.Invalid(path.Child("poolSelector"), rule.PoolSelector, "`dropMaster` removes that label"))
	}
	if selector == nil {
		return nil
	}
	if p.DropMaster {
		taints = plan.WithoutMaster(taints)
	}
	return new(site.SidePool(*selector, taints))
}

func (v *validator) relabeling(path *field.Path, rule Rule, mode plan.Mode) placement.Relabeling {
	for i, key := range rule.DropLabels {
		v.valid(path.Child("dropLabels").Index(i), key, content.IsLabelKey)
	}
	for _, old := range slices.Sorted(maps.Keys(rule.RenameLabels)) {
		entry := path.Child("renameLabels", old)
		name := rule.RenameLabels[old]
		v.valid(entry, old, content.IsLabelKey)
		v.valid(entry, name, content.IsLabelKey)
		switch _, renamedToo := rule.RenameLabels[name]; {
		case slices.Contains(rule.DropLabels, old) || slices.Contains(rule.DropLabels, name):
			v.add(field.Invalid(entry, name, "the same label is in `dropLabels`"))
		case renamedToo && name != old && mode == plan.Extend:
			v.add(field.Invalid(entry, name, "that label is renamed too, and under the profile `none` a second run would go on from the result"))
		}
	}
	return placement.Relabeling{Drop: rule.DropLabels, Rename: rule.RenameLabels}
}
