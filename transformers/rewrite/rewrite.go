// Package rewrite carries a plan out on one object, and says what it did as data. It judges nothing and words nothing.
package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/transformers/inventory"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// An Editor passes each object in text to visit, and returns the text edited to match, with the results in order.
type Editor func(text []byte, firstLine int, visit func(*yaml.Node) (*yaml.Node, Result, error)) ([]byte, []Result, error)

// A Stage rewrites objects. It is safe for concurrent use.
type Stage struct {
	Plan         *plan.Plan
	Cluster      *cluster.Cluster // the real cluster, for its RuntimeClasses; may be nil
	Edit         Editor           // nil passes embedded manifests over
	Surroundings Surroundings
}

// Object returns the object as it should be, which is node itself if nothing changes. The result is nil if nothing was
// learned, as of most objects.
func (s *Stage) Object(node *yaml.Node) (*yaml.Node, *Result, error) {
	placed, result, err := s.object(node, nil)
	if result.IsEmpty() {
		return placed, nil, err
	}
	return placed, new(result), err
}

// AlsoAccept adds what another plan accepts for the result's object, as a SetPlacement that a build has carried out.
// The result may be nil.
func (r *Result) AlsoAccept(node *yaml.Node, other *plan.Plan) {
	if r == nil {
		return
	}
	object, _ := workload.ReadObject(node) // it has been read once without an error
	for _, m := range r.Moves {
		m.Accept = slices.Concat(m.Accept, other.Match(object, m.Class, m.Workload.Daemon).Accept)
	}
	for _, g := range r.Gaps {
		g.Accept = slices.Concat(g.Accept, other.Match(object, "", false).Accept)
	}
}

// A matchedObject is an object, with the rules that match it as a whole.
type matchedObject struct {
	workload.Object
	subject Subject
	match   plan.Match
}

func (s *Stage) object(node *yaml.Node, in *Holder) (*yaml.Node, Result, error) {
	object, err := workload.ReadObject(node)
	if err != nil {
		return node, Result{}, err
	}
	if k, isOne := object.Kustomization(); isOne && k.HidesWorkloads() && in == nil {
		return node, Result{Gaps: []*Gap{s.built(object, k)}}, nil
	}
	if object.IsLocal() {
		return node, Result{}, nil
	}
	o := matchedObject{Object: object, match: s.Plan.Match(object, "", false)}
	o.subject = Subject{Source: s.source(object), Holder: in}.accepting(o.match)
	root, result, err := s.visit(o)
	switch {
	case err != nil && o.match.Skip: // skipping an object also gets past a fault in it
		return node, Result{Rules: o.match.Rules, Gaps: []*Gap{o.gap(Skipped)}}, nil
	case err != nil:
		return nil, Result{}, fmt.Errorf("%w (%s)", err, o.subject.Source)
	}
	if len(result.Gaps) > 0 {
		result.Rules = append(result.Rules, s.skipOrAcceptRules(o.match)...)
	}
	return root, result, nil
}

// built returns the gap for a kustomization, which may have neither kind nor name.
func (s *Stage) built(o workload.Object, k kustomization.Kustomization) *Gap {
	source := s.source(o)
	source.Kind = cmp.Or(o.Kind, "Kustomization")
	source.Namespace = o.Namespace
	return &Gap{
		Subject: Subject{Source: source, Accept: s.Plan.Match(o, "", false).Accept},
		Why:     Built,
		Places:  slices.ContainsFunc(k.InlinePatches(), workload.NamesPlacement),
	}
}

func (s *Stage) source(o workload.Object) Source {
	file, index := o.HostsFile()
	return Source{
		APIVersion: o.APIVersion,
		Kind:       o.Kind,
		Namespace:  cmp.Or(o.Namespace, s.Plan.Namespace),
		Name:       o.Name,
		File:       file,
		Index:      index,
		Line:       o.Node.Line,
	}
}

func (s Subject) accepting(match plan.Match) Subject {
	s.Accept = match.Accept
	if s.Holder != nil {
		s.Accept = slices.Concat(s.Accept, s.Holder.Accept)
	}
	return s
}

func (o matchedObject) gap(kind GapKind) *Gap {
	places := kind == Fragment && workload.SetsPlacement(workload.Text(o.Node))
	return &Gap{Subject: o.subject, Why: kind, Skipped: o.match.Skip, Places: places}
}

// skipOrAcceptRules returns the matched rules that skip or accept. Only such rules have an effect on an object that is no workload.
func (s *Stage) skipOrAcceptRules(match plan.Match) []int {
	return slices.DeleteFunc(slices.Clone(match.Rules), func(i int) bool {
		return !s.Plan.Rules[i].Skip && len(s.Plan.Rules[i].Accept) == 0
	})
}

func (s *Stage) visit(o matchedObject) (*yaml.Node, Result, error) {
	if gaps, found := s.sealedOrPatch(o); found {
		return o.Node, Result{Gaps: gaps}, nil
	}
	record, err := workload.ReadRecord(o.Object)
	if err != nil {
		return nil, Result{}, err
	}
	found, err := s.find(o, record)
	if err != nil {
		return nil, Result{}, err
	}
	var manifests []workload.Manifest
	if s.Edit != nil {
		manifests = o.Manifests()
	}
	if s.Plan.Embedded && o.subject.Holder == nil {
		return s.onlyManifests(o, found, manifests)
	}
	if len(found.Workloads) > 0 && o.HasPatchDirective() {
		return o.Node, Result{Gaps: []*Gap{o.gap(Fragment)}}, nil
	}

	root, result, err := s.placeWorkloads(o, found.Workloads, record)
	if err != nil {
		return nil, Result{}, err
	}
	result.RowsMet = s.Plan.Kinds.Covering(o.Object)
	result.RowsUsed = found.OwnRows
	result.Gaps = append(result.Gaps, s.unreached(o, found, manifests)...)
	object, err := inventory.ReadObject(o.Object, s.namespace(o.Object))
	if err == nil && object != nil {
		result.Objects = []cluster.Object{object}
	}
	if err != nil && s.Cluster != nil { // without a cluster, no answer depends on it
		return nil, Result{}, err
	}
	if result.IsEmpty() && !o.match.Skip && s.Plan.Kinds.IsUnlisted(o.Object) {
		result.UnlistedKinds = []string{o.Kind}
	}
	if o.subject.Holder == nil {
		result.Gaps = append(result.Gaps, s.reportManifests(o, manifests)...)
		return root, result, nil
	}
	root, held, err := s.placeManifests(o, root, manifests)
	result.Add(held)
	return root, result, err
}

// namespace returns the object's namespace, or the namespace that it will be applied to.
func (s *Stage) namespace(o workload.Object) string {
	return cmp.Or(o.Namespace, s.Plan.Namespace, s.Plan.ContextNamespace, resid.DefaultNamespace)
}

// sealedOrPatch reports whether the object is encrypted or a kustomize patch, and so must not be edited. It is a gap if it
// may have pods.
func (s *Stage) sealedOrPatch(o matchedObject) ([]*Gap, bool) {
	kind := Sealed
	switch {
	case o.IsSealed():
	case s.Surroundings.isPatch(o.subject.File):
		kind = Fragment
	default:
		return nil, false
	}
	if s.hasPods(o.Object) || o.IsRendered() || len(o.Manifests()) > 0 || strings.HasPrefix(o.Kind, "ENC[") || strings.HasSuffix(o.Kind, "List") {
		return []*Gap{o.gap(kind)}, true
	}
	return nil, true
}

func (s *Stage) hasPods(o workload.Object) bool {
	found, err := s.Plan.Kinds.Find(o, true)
	return err != nil || len(found.Workloads) > 0 || len(s.Plan.Kinds.Strays(found, nil)) > 0
}

// find returns the object's workloads. A restore also finds the workloads that only the record names, so it needs no rows.
func (s *Stage) find(o matchedObject, record *workload.Record) (workload.Search, error) {
	found, err := s.Plan.Kinds.Find(o.Object, s.Plan.Operators)
	if err != nil || s.Plan.Mode != plan.Restore {
		record.Match(found.Workloads)
		return found, err
	}
	err = found.Extend(record.Rows(o.Object))
	record.Match(found.Workloads)
	for i, w := range found.Workloads {
		found.Workloads[i] = record.AsRecorded(w)
	}
	return found, err
}

// unreached returns the gaps that are left in an object when its workloads are placed.
func (s *Stage) unreached(o matchedObject, found workload.Search, manifests []workload.Manifest) []*Gap {
	switch borrowed := s.borrowed(o); {
	case s.Plan.Mode == plan.Restore:
		return nil
	case o.IsRendered() && len(found.Workloads) == 0:
		return []*Gap{o.gap(Rendered)}
	case o.IsRendered():
		return nil
	case borrowed != nil && len(found.Workloads) == 0:
		return []*Gap{borrowed}
	case !s.Plan.Operators:
		if part, needed := s.Plan.Kinds.NeedsOperators(&found); needed {
			gap := o.gap(Operated)
			gap.Part = part
			return []*Gap{gap}
		}
	}
	strays := s.Plan.Kinds.Strays(found, manifests)
	if len(strays) == 0 {
		return nil
	}
	gap := o.gap(Unknown)
	gap.Strays = strays
	gap.Group = o.Group
	return []*Gap{gap}
}
