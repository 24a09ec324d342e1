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

// LearnNames gives each change the name that its object has when the patches apply, unless it has one already.
// It reports whether each change that needs a patch has one now.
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

// A Failure is a patch that does not place its object.
type Failure struct {
	Subject   rewrite.Subject
	IsMissing bool // the build has no such object
}

// Failures compares the builds without and with the new patches.
func (w Written) Failures(stage *rewrite.Stage, before, after []Built) []Failure {
	var failures []Failure
	for _, change := range w.patched {
		isIt := func(b Built) bool { return b.PatchedAs == change.patchedAs }
		unpatched, _ := change.find(before, isIt)
		patched, isDeployed := change.find(after, isIt)
		switch {
		case change.patchedAs == "":
			failures = append(failures, Failure{change.Subject, true})
		case !isDeployed || unpatched.Node == nil: // a patch of the user's own deletes it
		case !w.isPlaced(stage, change, unpatched.Node, patched.Node):
			failures = append(failures, Failure{change.Subject, false})
		}
	}
	return failures
}

func (w Written) isPlaced(stage *rewrite.Stage, change *Change, unpatched, patched *yaml.Node) bool {
	agreesWith := func(other *yaml.Node) bool {
		return !slices.ContainsFunc(change.fields, func(field yamltree.Path) bool { return !yamltree.Equal(field.In(other), field.In(patched)) })
	}
	if rewritten, _, err := stage.Object(unpatched); err == nil && agreesWith(rewritten) {
		return true
	}
	if slices.ContainsFunc(w.Problems, func(p Problem) bool { return p.Reason == Overridden && p.Subject.Source == change.Subject.Source }) {
		return !agreesWith(unpatched) // the user's patch may add to ours, and has its warning
	}
	// Under another release name, the labels that the input's selectors have are not those of the release.
	return change.patchedAs == change.name && agreesWith(change.placed)
}

// Patched returns the changes that have a patch.
func (w Written) Patched() []*Change {
	return w.patched
}
