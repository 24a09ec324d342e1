package rewrite

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/plugin"
	"placement.fn/set-placement/transformers/workload"
)

// An objectEdit is an object whose workloads are being placed, one after another.
type objectEdit struct {
	*Stage
	matchedObject
	root   *yaml.Node // the object with the changes so far
	record *workload.Record
	placed map[string]workload.Placed // by path, for the parts that inherit from them
}

// placeWorkloads places each workload of an object, and updates its record.
func (s *Stage) placeWorkloads(o matchedObject, workloads []workload.Workload, record *workload.Record) (*yaml.Node, Result, error) {
	e := &objectEdit{Stage: s, matchedObject: o, root: o.Node, record: record, placed: map[string]workload.Placed{}}
	var result Result
	for _, w := range workloads {
		if s.delegates(o.Object, w) {
			gap, matched, err := e.delegate(w)
			if err != nil {
				return nil, Result{}, err
			}
			result.Gaps = append(result.Gaps, gap)
			result.Rules = append(result.Rules, matched...)
			continue
		}
		move, matched, err := e.place(w)
		if unread, ok := errors.AsType[*workload.PlaceholderError](err); ok {
			result.Gaps = append(result.Gaps, e.partGap(Placeholder, w.Name, unread.Field))
			matched = o.match.Rules
		} else if err != nil {
			return nil, Result{}, err
		} else {
			result.Moves = append(result.Moves, move)
		}
		result.Rules = append(result.Rules, matched...)
	}
	if s.Plan.Mode == plan.Restore && !o.match.Skip {
		for _, orphan := range record.Orphans() {
			gap := e.gap(Vanished)
			gap.Recorded = orphan
			result.Gaps = append(result.Gaps, gap)
		}
	}
	root, err := record.Write(e.root)
	return root, result, err
}

func (e *objectEdit) partGap(kind GapKind, part, path string) *Gap {
	gap := e.gap(kind)
	gap.Part = part
	gap.Path = path
	return gap
}

// delegate returns the gap for a workload that takes its placement from its owner, and the rules that match it.
// A rule has an effect on it only if it matches the owner too.
func (e *objectEdit) delegate(w workload.Workload) (*Gap, []int, error) {
	gap := e.partGap(Delegated, w.Name, w.Owner.Path)
	gap.Heir = &Move{Subject: gap.Subject, Path: w.At.String()}
	gap.Owner = Source{Kind: w.Owner.Kind, Name: e.Labels()[w.Owner.Label]}
	owner, _ := e.ownerOf(e.matchedObject.Object, w)
	own := e.Plan.Match(e.matchedObject.Object, placement.Others, false)
	owners := e.Plan.Match(owner, placement.Others, false)
	isOnlyOwn := func(i int) bool { return e.Plan.Rules[i].Changes() && !slices.Contains(owners.Rules, i) }
	settingsDiffer := own.Skip != owners.Skip || !own.Skip && slices.ContainsFunc(own.Rules, isOnlyOwn)
	if settingsDiffer && e.Plan.Mode != plan.Restore && !e.Plan.OnlyLooks() {
		gap.Heir.LeftBecause = &Hindrance{Owner: w.Owner.Path + " of its " + w.Owner.Kind}
	}
	return gap, own.Rules, e.describe(gap.Heir, w)
}

// A part is a workload with its placement: its own fields, what it inherits, and what its pods get of the two.
type part struct {
	workload.Workload
	original       workload.Original
	edit           editState
	own, effective workload.States
	parent         workload.States
}

func (e *objectEdit) read(w workload.Workload) (p part, err error) {
	p.Workload = w
	if p.own.Current, err = w.Read(); err != nil {
		return p, err
	}
	if p.parent, err = w.Inherited(e.placed); err != nil {
		return p, err
	}
	if p.effective.Current, err = w.Effective(p.own.Current, p.parent.Current, !w.IsMissing()); err != nil {
		return p, err
	}
	original, isEdited := e.record.Original(w, p.own.Current)
	if isEdited {
		p.edit = notCarried
		if withEdit, ok := e.carryOver(p); ok {
			p.edit = carried
			original = withEdit
		}
	}
	err = p.setOriginal(original)
	return p, err
}

func (p *part) setOriginal(original workload.Original) (err error) {
	p.original = original
	p.own.Original = original.Reading
	p.effective.Original, err = p.Effective(original.Reading, p.parent.Original, original.Present)
	return err
}

// place moves one workload, and returns the rules that matched it.
func (e *objectEdit) place(w workload.Workload) (*Move, []int, error) {
	p, err := e.read(w)
	if err != nil {
		return nil, nil, err
	}
	class := p.effective.Original.Class(w.Daemon)
	match := e.Plan.Match(e.matchedObject.Object, class, w.Daemon)
	m := &Move{
		Subject:   e.subject.accepting(match),
		Path:      w.At.String(),
		Class:     class,
		Skipped:   match.Skip,
		Opaque:    w.Leave != "" && (w.IsMissing() || w.Create && w.Unchecked != ""),
		Unchecked: w.Unchecked,
		Current:   p.effective.Current.Placement,
		From:      p.effective.Current.Placement,
		Fields:    w.FieldsAt(),
		NodeRules: w.NodeRulesAt(),
	}
	m.Part = w.Name
	if _, known := e.ownerOf(e.matchedObject.Object, w); w.Owner.Kind != "" && w.IsMissing() && !known {
		m.Disowned = w.Owner.Path + " of its " + w.Owner.Kind
		m.Opaque = true
	}
	if err := e.describe(m, w); err != nil {
		return nil, nil, err
	}
	d := decider{
		Stage:        e.Stage,
		match:        match,
		workload:     w,
		nodeName:     m.Workload.Spec.NodeName,
		runtimeClass: m.Workload.Spec.RuntimeClass,
		noOwner:      m.Disowned != "",
	}
	switch {
	case match.Skip:
		p.own.Final = p.own.Current
		p.effective.Final = p.effective.Current
	case e.Plan.Mode == plan.Restore:
		p.own.Final = p.own.Original
		p.effective.Final = p.effective.Original
	default:
		err := p.findFinal(m, d)
		if errors.Is(err, errNeverSettles) {
			err = yamltree.Errorf(e.Node, "%w", err)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	conflict := e.recordConflict(p, m)
	if conflict != nil {
		m.LeftBecause = conflict
		m.From = m.Current
		p.own.Final = p.own.Current
		p.effective.Final = p.effective.Current
	}
	e.placed[m.Path] = workload.Placed{Own: p.own, Effective: p.effective}
	m.Current = w.WithOperatorsRule(m.Current)
	m.From = w.WithOperatorsRule(m.From)
	m.To = w.WithOperatorsRule(p.effective.Final.Placement)
	m.Changes = !m.To.Equal(m.From)
	if match.Skip || conflict != nil || e.Plan.Mode == plan.Extend && !m.Changes {
		return m, match.Rules, nil
	}
	if e.IsLive() {
		m.Removed = p.own.Current.Removals(p.own.Final)
	}
	m.Edited = p.edit == carried
	e.root = w.Write(e.root, p.own.Final, p.original)
	return m, match.Rules, e.remember(p, d)
}

// recordConflict returns why the record keeps the part from being given its final placement, or nil.
func (e *objectEdit) recordConflict(p part, m *Move) *Hindrance {
	changes := len(p.own.Final.Differences(p.own.Current)) > 0
	switch {
	case m.Skipped:
	case e.Plan.Mode == plan.Restore && p.edit != notEdited:
		return &Hindrance{EditedSince: new(e.record.Entry(p.Workload))}
	case e.record.IsAmbiguous(p.Workload) && changes:
		return &Hindrance{Ambiguous: new(e.record.Entry(p.Workload))}
	case p.edit == notCarried && (changes || e.Plan.Mode == plan.Respell):
		return &Hindrance{EditedSince: new(e.record.Entry(p.Workload))}
	case p.edit == carried: // an edit that keeps the workload from being placed must not send it back to its author's placement
		return m.LeftBecause
	}
	return nil
}

// describe fills in what later stages need to know of the workload's pods.
func (e *objectEdit) describe(m *Move, w workload.Workload) (err error) {
	m.Workload = w.Describe()
	if m.Workload.Spec.Plugin, err = w.ReadPlugin(); err != nil {
		return err
	}
	m.Suspects = w.Suspects()
	m.HostPaths = w.HostPaths()
	m.Workload.Namespace = e.namespace(e.matchedObject.Object)
	if m.Class.IsPinned() || e.Plan.Mode == plan.Extend {
		m.Secrets = w.Secrets()
	}
	if e.Cluster != nil {
		m.Workload.Spec.Resources, err = w.ReadResources()
		if live := e.Cluster.LiveObject(m.Workload.Key()); live != nil {
			m.Workload.Spec.Plugin = plugin.WithDriverOf(m.Workload.Spec.Plugin, live.Spec.Plugin)
			m.Workload.Digest = w.Digest(live)
		}
	}
	return err
}

// findFinal works out the part's final placement, and notes in m how it was decided.
func (p *part) findFinal(m *Move, d decider) error {
	own := p.own.Original
	from := p.effective.Original
	present := p.original.Present
	if d.Plan.Mode == plan.Extend {
		own = p.own.Current
		from = p.effective.Current
		present = !p.IsMissing()
	}
	decided, err := d.decide(from.Placement)
	if err != nil {
		return err
	}
	m.From = from.Placement
	m.Decision = decided.decision
	m.Stance = decided.stance
	m.LeftBecause = decided.hindrance
	m.KeptApart = decided.keptApart
	if withRule := p.WithOperatorsRule(from.Placement); p.HasOperatorsRule(withRule) {
		wanted, err := d.decide(withRule)
		if err != nil {
			return err
		}
		m.KeptApart = m.KeptApart || !p.HasOperatorsRule(wanted.placement)
	}
	to, err := from.Renaming(d.match.NewName, decided.placement).With(decided.placement)
	if err != nil {
		return err
	}
	final, impasse, err := p.Express(own, to, p.parent.Final, present || !decided.placement.Equal(from.Placement))
	if err != nil {
		return err
	}
	if impasse != nil {
		m.LeftBecause = cmp.Or(m.LeftBecause, &Hindrance{Impasse: impasse})
	}
	if impasse != nil || p.Leave != "" { // its own fields stay, but what it inherits may have changed
		final = own
		to, err = p.Effective(own, p.parent.Final, present)
	}
	p.own.Final = p.KeepingEmptyFields(own, final)
	p.effective.Final = to
	m.Replaced = p.Replaced(final.Differences(own))
	return err
}

// remember records the original where the user wants that, or where a second run would go on from the result: a
// workload that has lost its pin is in another class.
func (e *objectEdit) remember(p part, d decider) error {
	if len(p.own.Final.Differences(p.own.Original)) == 0 {
		e.record.Forget(p.Workload)
		return nil
	}
	if !e.Plan.Reversible && !e.record.Has(p.Workload) {
		final := p.effective.Final.Placement
		d.match = e.Plan.Match(e.matchedObject.Object, final.Class(p.Daemon), p.Daemon)
		if d.applyOnce(final).placement.Equal(final) {
			return nil
		}
	}
	return e.record.Remember(p.Workload, p.original, p.own.Current, e.root)
}
