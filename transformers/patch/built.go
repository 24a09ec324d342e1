package patch

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// A Built is an object from a build of the carrier.
type Built struct {
	Node      *yaml.Node
	PatchedAs string // its name when the patches apply
}

// Node returns the carrier's object as its file has it.
func (c *Carrier) Node() *yaml.Node {
	return c.node
}

// find returns the object with the change's kind that a function accepts. Of several, it prefers that in its namespace.
func (c *Change) find(objects []Built, accepts func(Built) bool) (found Built, isFound bool) {
	for _, b := range objects {
		if yamltree.Text(b.Node, "kind") != c.kind || !accepts(b) {
			continue
		}
		o, err := workload.ReadObject(b.Node)
		if err == nil && o.Group == c.group && (!isFound || c.hasIdentityOf(&Change{group: o.Group, namespace: o.Namespace})) {
			found = b
			isFound = true
		}
	}
	return found, isFound
}

// LearnNames gives each change the name that its object has when the patches apply, unless it has that name already. It
// reports whether each change that needs a patch has the name now.
func LearnNames(changes []*Change, objects []Built) bool {
	byName := map[string][]Built{}
	for _, b := range objects {
		name := yamltree.Text(b.Node, "metadata", "name")
		byName[name] = append(byName[name], b)
	}
	for _, change := range changes {
		if b, isFound := change.find(byName[change.name], func(Built) bool { return true }); isFound && change.patchedAs == "" {
			change.patchedAs = b.PatchedAs
		}
	}
	return !slices.ContainsFunc(changes, func(c *Change) bool { return len(c.operations) > 0 && c.name != "" && c.patchedAs == "" })
}

// A Mismatch is a way in which the build with the new patches is not what a rewrite would give.
type Mismatch struct {
	Subject rewrite.Subject
	Kind    MismatchKind
}

// A MismatchKind says what became of a Mismatch's object.
type MismatchKind int

// The kinds.
const (
	NotBuilt  MismatchKind = iota // it has a patch, and is not in the build
	NotPlaced                     // its patch takes no effect
	Unasked                       // it has no patch, and another's changes it
)

// Verify compares the builds without and with the new patches. It drops the Overridden problems that they disprove.
func (w *Written) Verify(stage *rewrite.Stage, before, after []Built) []Mismatch {
	var mismatches []Mismatch
	placed := map[*yaml.Node]bool{}
	for _, change := range w.patched {
		isIt := func(b Built) bool { return b.PatchedAs == change.patchedAs }
		unpatched, _ := change.find(before, isIt)
		patched, isDeployed := change.find(after, isIt)
		placed[patched.Node] = true
		isWarning := func(p Problem) bool { return p.Reason == Overridden && p.Subject.Source == change.Subject.Source }
		switch {
		case change.patchedAs == "":
			mismatches = append(mismatches, Mismatch{change.Subject, NotBuilt})
		case !isDeployed || unpatched.Node == nil: // a patch of the user's own deletes it
		case isPlaced(stage, change, unpatched.Node, patched.Node):
			w.Problems = slices.DeleteFunc(slices.Clone(w.Problems), isWarning)
		case !slices.ContainsFunc(w.Problems, isWarning) || change.agree(unpatched.Node, patched.Node): // else the user's patch adds to ours
			mismatches = append(mismatches, Mismatch{change.Subject, NotPlaced})
		}
	}
	for i, b := range after {
		if len(before) == len(after) && !placed[b.Node] && !yamltree.Equal(before[i].Node, b.Node) {
			if subject, isUnasked := unasked(stage, before[i].Node, b.Node); isUnasked {
				mismatches = append(mismatches, Mismatch{subject, Unasked})
			}
		}
	}
	return mismatches
}

// unasked reports whether an object's placement has changed, and not as a rewrite would change it.
func unasked(stage *rewrite.Stage, unpatched, patched *yaml.Node) (rewrite.Subject, bool) {
	rewritten, result, err := stage.Object(unpatched)
	if err != nil || result == nil {
		return rewrite.Subject{}, false
	}
	for _, m := range result.Moves {
		fields := &Change{fields: m.Fields}
		if !fields.agree(unpatched, patched) && !fields.agree(rewritten, patched) {
			return m.Subject, true
		}
	}
	return rewrite.Subject{}, false
}

// agree reports whether two objects have the same in the fields that change.
func (c *Change) agree(a, b *yaml.Node) bool {
	return !slices.ContainsFunc(c.fields, func(field yamltree.Path) bool { return !yamltree.Equal(field.In(a), field.In(b)) })
}

func isPlaced(stage *rewrite.Stage, change *Change, unpatched, patched *yaml.Node) bool {
	if rewritten, _, err := stage.Object(unpatched); err == nil && change.agree(rewritten, patched) {
		return true
	}
	// Under another release name, the labels that the input's selectors have are not the labels of the release.
	return change.patchedAs == change.name && change.agree(change.placed, patched)
}

// Patched returns the changes that have a patch.
func (w *Written) Patched() []*Change {
	return w.patched
}

// Targets names the objects that have a patch.
func (w *Written) Targets() []string {
	names := make([]string, len(w.patched))
	for i, change := range w.patched {
		names[i] = change.Subject.String()
	}
	return names
}
