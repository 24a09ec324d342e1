// Package rewrite carries a plan out on one object, and says what it did as data. It judges nothing and words nothing.
package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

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
	Edit         Editor // nil passes embedded manifests over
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

// A specimen is an object, and what the plan makes of it as a whole.
type specimen struct {
	workload.Object
	subject Subject
	brief   plan.Brief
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
	o := specimen{Object: object, brief: s.Plan.Brief(object, "", false)}
	o.subject = Subject{Source: s.source(object), Holder: in}.accepting(o.brief)
	root, result, err := s.visit(o)
	switch {
	case err != nil && o.brief.Skip: // which is also the way past an object that cannot be read
		return node, Result{Rules: o.brief.Matched, Gaps: []*Gap{o.gap(Skipped)}}, nil
	case err != nil:
		return nil, Result{}, fmt.Errorf("%w (%s)", err, o.subject.Source)
	}
	if len(result.Gaps) > 0 {
		result.Rules = append(result.Rules, s.quieting(o.brief)...)
	}
	return root, result, nil
}

// built returns the gap for a kustomization, which may have neither kind nor name.
func (s *Stage) built(o workload.Object, k kustomization.Kustomization) *Gap {
	source := s.source(o)
	source.Kind, source.Namespace = cmp.Or(o.Kind, "Kustomization"), o.Namespace
	return &Gap{Subject: Subject{Source: source, Accept: s.Plan.Brief(o, "", false).Accept}, Why: Built, Places: slices.ContainsFunc(k.InlinePatches(), workload.NamesPlacement)}
}

func (s *Stage) source(o workload.Object) Source {
	file, index := o.HostsFile()
	return Source{o.APIVersion, o.Kind, cmp.Or(o.Namespace, s.Plan.Namespace), o.Name, file, index, o.Node.Line}
}

func (s Subject) accepting(brief plan.Brief) Subject {
	s.Accept = brief.Accept
	if s.Holder != nil {
		s.Accept = slices.Concat(s.Accept, s.Holder.Accept)
	}
	return s
}

func (o specimen) gap(kind GapKind) *Gap {
	places := kind == Fragment && workload.SetsPlacement(workload.Text(o.Node))
	return &Gap{Subject: o.subject, Why: kind, Skipped: o.brief.Skip, Places: places}
}

// quieting returns those of the brief's rules that can act on an object which is not itself a workload.
func (s *Stage) quieting(brief plan.Brief) []int {
	return slices.DeleteFunc(slices.Clone(brief.Matched), func(i int) bool {
		return !s.Plan.Rules[i].Skip && len(s.Plan.Rules[i].Accept) == 0
	})
}

func (s *Stage) visit(o specimen) (*yaml.Node, Result, error) {
	if gaps, untouchable := s.untouchable(o); untouchable {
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

	root, result, err := s.workloads(o, found.Workloads, record)
	if err != nil {
		return nil, Result{}, err
	}
	result.RowsMet, result.RowsUsed = s.Plan.Kinds.Covering(o.Object), found.OwnRows
	result.Gaps = append(result.Gaps, s.unreached(o, found, manifests)...)
	result.Objects, err = inventory.ReadObjects(o.Object, s.namespace(o.Object))
	if err != nil && s.Plan.Real != nil { // without a cluster, no answer depends on it
		return nil, Result{}, err
	}
	if result.IsEmpty() && !o.brief.Skip && s.Plan.Kinds.IsUnlisted(o.Object) {
		result.UnlistedKinds = []string{o.Kind}
	}
	if o.subject.Holder == nil {
		result.Gaps = append(result.Gaps, s.surveyManifests(o, manifests)...)
		return root, result, nil
	}
	root, held, err := s.placeManifests(o, root, manifests)
	result.Add(held)
	return root, result, err
}

// namespace returns the one that the object is taken to be in when it meets others.
func (s *Stage) namespace(o workload.Object) string {
	return cmp.Or(o.Namespace, s.Plan.Namespace, resid.DefaultNamespace)
}

// untouchable reports whether the object is no plain manifest. It is a gap if it may have pods.
func (s *Stage) untouchable(o specimen) ([]*Gap, bool) {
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

// find needs no settings to reach what the record speaks of, if it is to be restored.
func (s *Stage) find(o specimen, record *workload.Record) (workload.Search, error) {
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
func (s *Stage) unreached(o specimen, found workload.Search, manifests []workload.Manifest) []*Gap {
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
		if part, awaits := s.Plan.Kinds.Awaits(&found); awaits {
			gap := o.gap(Operated)
			gap.Part = part
			return []*Gap{gap}
		}
	}
	gap := o.gap(Unknown)
	gap.Strays, gap.Group = s.Plan.Kinds.Strays(found, manifests), o.Group
	if len(gap.Strays) == 0 {
		return nil
	}
	return []*Gap{gap}
}
