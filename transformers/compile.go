package transformers

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/profile"
	"placement.fn/set-placement/transformers/workload"
)

// Compile returns the plan that the stages below this package carry out, and the clusters that it is for. Its error joins
// one *field.Error for each mistake in the settings.
func (s Settings) Compile() (check.Destination, error) {
	var v validator
	v.real = v.realCluster(s)
	v.judged = v.real
	if s.keepsNodes() {
		v.real = v.realCluster(Settings{Nodes: s.Nodes})
	}
	return v.destination(s)
}

func (v *validator) destination(s Settings) (check.Destination, error) {
	p, samples := v.plan(s)
	p.With = func(addition finding.Addition) (*plan.Plan, error) {
		more, err := (&validator{real: v.real, judged: v.judged}).destination(s.with(addition))
		return more.Plan, err
	}
	p.OtherProfiles = sync.OnceValue(s.withOtherProfiles)
	p.Ignored = s.ignoredBy(p)
	d := check.Destination{Plan: p, Clusters: samples}
	if s.keepsNodes() {
		p.UnjudgedNodes = s.NodeNames()
	}
	if v.judged != nil {
		d.Clusters = []*cluster.Cluster{v.judged}
	}
	return d, errors.Join(v.errors...)
}

// withOtherProfiles leaves out the profiles that do not go with the settings.
func (s Settings) withOtherProfiles() []*plan.Plan {
	s.Nodes = nil
	s.Cluster = nil
	var plans []*plan.Plan
	for _, settings := range []Settings{s, {}} {
		for _, settings.Profile = range profile.Names() {
			if d, err := settings.Compile(); err == nil && d.Plan.Mode != plan.Restore {
				plans = append(plans, d.Plan)
			}
		}
	}
	return plans
}

func (s Settings) with(addition finding.Addition) Settings {
	s.Spread = cmp.Or(addition.Spread, s.Spread)
	s.Rules = slices.Clip(s.Rules)
	for _, added := range addition.Rules {
		rule := Rule{
			Classes: added.Classes, Place: added.Place, PoolSelector: added.PoolSelector, PoolTaints: added.PoolTaints,
			Tolerate: added.Tolerate, DropLabels: added.DropLabels, RenameLabels: added.RenameLabels,
		}
		rule.Target.Kind = added.Target.Kind
		rule.Target.Namespace = added.Target.Namespace
		rule.Target.Name = added.Target.Name
		s.Rules = append(s.Rules, rule)
	}
	return s
}

// plan also returns the profile's samples, with the pools that the settings name.
func (v *validator) plan(settings Settings) (*plan.Plan, []*cluster.Cluster) {
	base, known := profile.Find(settings.Profile)
	if settings.Profile == "" {
		v.add(field.Required(field.NewPath("profile"), "choose one of "+strings.Join(profile.Names(), ", ")))
	} else if !known {
		checkChoice(v, field.NewPath("profile"), settings.Profile, profile.Names())
	}
	checkChoice(v, field.NewPath("spread"), settings.Spread, []string{plan.SpreadKeep, plan.SpreadSoften})
	checkChoices(v, field.NewPath("accept"), settings.Accept, finding.Codes())
	if settings.Namespace != "" {
		v.valid(field.NewPath("namespace"), settings.Namespace, content.IsDNS1123Label)
	}
	p := &plan.Plan{
		Profile:   base.Name,
		Mode:      map[string]plan.Mode{profile.None: plan.Extend, profile.Original: plan.Restore}[base.Name],
		Tolerate:  v.taints(field.NewPath("tolerate"), settings.Tolerate),
		Namespace: settings.Namespace, ContextNamespace: settings.ContextNamespace, Accept: settings.Accept,
		Reversible: settings.Reversible, Embedded: settings.Embedded, Operators: settings.Operators,
		Kinds: workload.NewCatalog(v.rows(settings.PodSpecs)),
	}
	p.DropMaster = settings.DropMaster && p.Mode == plan.Respell

	mistakes := len(v.errors)
	site := v.site(base, settings, p)
	p.Pool = site.Pool()
	p.Soften = settings.Spread == plan.SpreadSoften || settings.Spread == "" && site.Soften
	poolless := known && len(v.errors) == mistakes && !p.Pool.Exists() && p.Mode != plan.Restore
	p.Stances = v.stances(settings, site, p.Mode, poolless)
	p.Rules = v.rules(base, settings, &site, p, poolless)
	return p, site.Samples
}

// stances returns none for a plan that doesn't respell.
func (v *validator) stances(settings Settings, site plan.Site, mode plan.Mode, poolless bool) map[placement.Class]placement.Stance {
	given := settings.stances()
	stances := map[placement.Class]placement.Stance{}
	for _, class := range slices.Sorted(maps.Keys(given)) {
		path := field.NewPath(string(class))
		checkChoice(v, path, given[class], placement.Stances())
		if mode == plan.Respell {
			stances[class] = cmp.Or(placement.Stance(given[class]), site.Stances[class], placement.Keep)
			v.needsPool(path, stances[class], poolless)
		}
	}
	return stances
}

func (v *validator) rows(specs []PodSpec) []workload.Row {
	rows := make([]workload.Row, len(specs))
	for i, spec := range specs {
		rows[i] = workload.NewRow(spec.rowSpec())
		for _, err := range rows[i].Validate(field.NewPath("podSpecs").Index(i)) {
			v.add(err)
		}
	}
	return rows
}
