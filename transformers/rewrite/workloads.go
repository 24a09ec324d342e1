package rewrite

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// A draft is an object on its way through its workloads.
type draft struct {
	*Stage
	specimen
	root   *yaml.Node
	record *workload.Record
	placed map[string]workload.Placed // by path, for the parts that inherit from them
}

// workloads places each, and keeps the record.
func (s *Stage) workloads(o specimen, workloads []workload.Workload, record *workload.Record) (*yaml.Node, Result, error) {
	d := &draft{Stage: s, specimen: o, root: o.Node, record: record, placed: map[string]workload.Placed{}}
	var result Result
	for _, w := range workloads {
		if s.delegates(o.Object, w) {
			gap, matched, err := d.delegate(w)
			if err != nil {
				return nil, Result{}, err
			}
			result.Gaps, result.Rules = append(result.Gaps, gap), append(result.Rules, matched...)
			continue
		}
		move, matched, err := d.place(w)
		if unread, ok := errors.AsType[*workload.PlaceholderError](err); ok {
			result.Gaps, matched = append(result.Gaps, d.partGap(Placeholder, w.Name, unread.Field)), o.brief.Matched
		} else if err != nil {
			return nil, Result{}, err
		} else {
			result.Moves = append(result.Moves, move)
		}
		result.Rules = append(result.Rules, matched...)
	}
	if s.Plan.Mode == plan.Restore && !o.brief.Skip {
		for _, orphan := range record.Orphans() {
			gap := d.gap(Vanished)
			gap.Recorded = orphan
			result.Gaps = append(result.Gaps, gap)
		}
	}
	root, err := record.Write(d.root)
	return root, result, err
}

func (d *draft) partGap(kind GapKind, part, path string) *Gap {
	gap := d.gap(kind)
	gap.Part, gap.Path = part, path
	return gap
}

// delegate describes the workload's pods, to be judged with the placement that their owner gets. It returns the
// rules that matched, of which only those have an effect that are the owner's too.
func (d *draft) delegate(w workload.Workload) (*Gap, []int, error) {
	gap := d.partGap(Delegated, w.Name, w.Owner.Path)
	gap.Heir, gap.Owner = &Move{Subject: gap.Subject, Path: w.At.String()}, Source{Kind: w.Owner.Kind, Name: d.Labels()[w.Owner.Label]}
	owner, _ := d.ownerOf(d.specimen.Object, w)
	own, owners := d.Plan.Brief(d.specimen.Object, placement.Others, false), d.Plan.Brief(owner, placement.Others, false)
	isOnlyOwn := func(i int) bool { return d.Plan.Rules[i].Changes() && !slices.Contains(owners.Matched, i) }
	if d.Plan.Mode != plan.Restore && !d.Plan.OnlyLooks() && (own.Skip != owners.Skip || !own.Skip && slices.ContainsFunc(own.Matched, isOnlyOwn)) {
		gap.Heir.LeftBecause = &Hindrance{Owner: w.Owner.Path + " of its " + w.Owner.Kind}
	}
	return gap, own.Matched, d.describe(gap.Heir, w)
}

// A part is a workload with its own fields, and what its pods get.
type part struct {
	workload.Workload
	original       workload.Original
	edited         bool
	own, effective workload.States
	parent         workload.States
}

func (d *draft) read(w workload.Workload) (p part, err error) {
	p.Workload = w
	if p.own.Current, err = w.Read(); err != nil {
		return p, err
	}
	p.original, p.edited = d.record.Original(w, p.own.Current)
	p.own.Original = p.original.Reading

	if p.parent, err = w.Inherited(d.placed); err != nil {
		return p, err
	}
	if p.effective.Current, err = w.Effective(p.own.Current, p.parent.Current, !w.IsMissing()); err != nil {
		return p, err
	}
	p.effective.Original, err = w.Effective(p.own.Original, p.parent.Original, p.original.Present)
	return p, err
}

// place moves one workload, and returns the rules that matched it.
func (d *draft) place(w workload.Workload) (*Move, []int, error) {
	p, err := d.read(w)
	if err != nil {
		return nil, nil, err
	}
	class := p.effective.Original.Class(w.Daemon)
	brief := d.Plan.Brief(d.specimen.Object, class, w.Daemon)
	m := &Move{
		Subject: d.subject.accepting(brief), Path: w.At.String(), Class: class, Skipped: brief.Skip, Opaque: w.Leave != "" && w.IsMissing(),
		Current: p.effective.Current.Placement, From: p.effective.Current.Placement, Fields: w.FieldsAt(), NodeRules: w.NodeRulesAt(),
	}
	m.Part = w.Name
	if _, known := d.ownerOf(d.specimen.Object, w); w.Owner.Kind != "" && w.IsMissing() && !known {
		m.Disowned = w.Owner.Path + " of its " + w.Owner.Kind
		m.Opaque = true
	}
	if err := d.describe(m, w); err != nil {
		return nil, nil, err
	}
	n := navigator{d.Stage, brief, w, m.Template.NodeName, m.Template.Runtime, m.Disowned != ""}
	switch {
	case brief.Skip:
		p.own.Final, p.effective.Final = p.own.Current, p.effective.Current
	case d.Plan.Mode == plan.Restore:
		p.own.Final, p.effective.Final = p.own.Original, p.effective.Original
	default:
		if err := p.steer(m, n); err != nil {
			return nil, nil, err
		}
	}
	conflict := d.recordConflict(p)
	if conflict != nil {
		m.LeftBecause = conflict
		m.From = m.Current
		p.own.Final, p.effective.Final = p.own.Current, p.effective.Current
	}
	d.placed[m.Path] = workload.Placed{Own: p.own, Effective: p.effective}
	m.Current = w.WithOperatorsRule(m.Current)
	m.From = w.WithOperatorsRule(m.From)
	m.To = w.WithOperatorsRule(p.effective.Final.Placement)
	m.Changes = !m.To.Equal(m.From)
	if brief.Skip || conflict != nil || d.Plan.Mode == plan.Extend && !m.Changes {
		return m, brief.Matched, nil
	}
	if d.IsLive() {
		m.Removed = p.own.Current.Removals(p.own.Final)
	}
	m.Edited, d.root = p.edited, w.Write(d.root, p.own.Final, p.original)
	return m, brief.Matched, d.remember(p, n)
}

// recordConflict returns why the record keeps the part from being given its final placement, or nil.
func (d *draft) recordConflict(p part) *Hindrance {
	switch {
	case d.Plan.Mode == plan.Restore && p.edited && !d.brief.Skip:
		return &Hindrance{EditedSince: new(d.record.Entry(p.Workload))}
	case d.record.IsAmbiguous(p.Workload) && len(p.own.Final.Differences(p.own.Current)) > 0:
		return &Hindrance{Ambiguous: new(d.record.Entry(p.Workload))}
	}
	return nil
}

// describe fills in what later stages need to know of the workload's pods.
func (d *draft) describe(m *Move, w workload.Workload) (err error) {
	m.Template, m.HostPaths = w.Template(), w.HostPaths()
	m.Template.Namespace = d.namespace(d.specimen.Object)
	if m.Class.IsPinned() || d.Plan.Mode == plan.Extend {
		m.Secrets = w.Secrets()
	}
	if d.Plan.Real != nil {
		m.Template.Demand, err = w.Demand()
	}
	return err
}

// steer finds the part's final placement.
func (p *part) steer(m *Move, n navigator) error {
	own, from, present := p.own.Original, p.effective.Original, p.original.Present
	if n.Plan.Mode == plan.Extend {
		own, from, present = p.own.Current, p.effective.Current, !p.IsMissing()
	}
	c := n.course(from.Placement)
	m.From, m.Decision, m.Stance, m.LeftBecause, m.KeptApart = from.Placement, c.decision, c.stance, c.hindrance, c.fixed
	if whole := p.WithOperatorsRule(from.Placement); p.HasOperatorsRule(whole) && !p.HasOperatorsRule(n.course(whole).to) {
		m.KeptApart = true
	}
	to, err := from.Renaming(n.brief.NewName, c.to).With(c.to)
	if err != nil {
		return err
	}
	final, impasse, err := p.Express(own, to, p.parent.Final, present || !c.to.Equal(from.Placement))
	if err != nil {
		return err
	}
	if impasse != nil {
		m.LeftBecause = cmp.Or(m.LeftBecause, &Hindrance{Impasse: impasse})
	}
	if impasse != nil || p.Leave != "" { // it stays as it is, below a parent that may not
		final = own
		to, err = p.Effective(own, p.parent.Final, present)
	}
	p.own.Final, p.effective.Final, m.Replaced = p.Holding(own, final), to, p.Replaced(final.Differences(own))
	return err
}

// remember records the original where the user wants that, or where a second run would go on from the result: a
// workload that has lost its pin is in another class.
func (d *draft) remember(p part, n navigator) error {
	if len(p.own.Final.Differences(p.own.Original)) == 0 {
		d.record.Forget(p.Workload)
		return nil
	}
	if !d.Plan.Reversible && !d.record.Has(p.Workload) {
		final := p.effective.Final.Placement
		n.brief = d.Plan.Brief(d.specimen.Object, final.Class(p.Daemon), p.Daemon)
		if n.step(final).to.Equal(final) {
			return nil
		}
	}
	return d.record.Remember(p.Workload, p.original, p.own.Current, d.root)
}
