// Package patch gives a rewrite's moves as JSON 6902 patches, and writes them into an object that applies patches.
package patch

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// mark starts the text of each patch, and tells them from the user's own.
const mark = "# set-placement"

// testPrefix starts the line of each test in that text.
const testPrefix = "- {op: test,"

// An operation is a step of a JSON patch. The value of a test for absence, and of a removal, is nil.
type operation struct {
	op, path string
	value    *yaml.Node
}

// A Change is what becomes of one object.
type Change struct {
	Subject         rewrite.Subject
	Result          *rewrite.Result
	applied         *yaml.Node // the carrier's earlier patch, if the input has it in it
	group           string
	kind            string
	namespace, name string          // as the object has them
	patchedAs       string          // its name when the patches apply, if a build has shown it
	placed          *yaml.Node      // the object after the rewrite
	fields          []yamltree.Path // the placement fields that change
	isHook          bool
	operations      []operation // none if it stays as it is
}

// Change returns what a stage makes of an object, or nil for a Helm test: its name may be random, and no host installs it.
func (c *Carrier) Change(stage *rewrite.Stage, object *yaml.Node) (*Change, error) {
	o, err := workload.ReadObject(object)
	if err != nil || o.IsHelmTest() {
		return nil, err
	}
	var applied *yaml.Node
	o.Node, applied = c.unpatched(o)
	placed, result, err := stage.Object(o.Node)
	if err != nil {
		return nil, err
	}
	var moves []*rewrite.Move
	if result != nil {
		moves = result.Moves
	}
	change := between(o, placed, moves)
	change.Result = result
	change.placed = placed
	change.applied = applied
	return change, nil
}

// between returns the change from before to after, in the workloads that moved. Whole fields are set, the one form that
// acts alike on every kind. First the patch tests what it overwrites, and the rules that gave the workload its class.
func between(before workload.Object, after *yaml.Node, moves []*rewrite.Move) *Change {
	root := before.Node
	c := &Change{
		group: before.Group, kind: before.Kind, namespace: before.Namespace, name: yamltree.Text(root, "metadata", "name"),
		isHook: before.Annotation("helm.sh/hook") != "",
	}
	differs := func(path yamltree.Path) bool { return !yamltree.Equal(path.In(root), path.In(after)) }
	var tests, edits []operation
	for _, m := range moves {
		if !slices.ContainsFunc(m.Fields, differs) {
			continue
		}
		c.Subject = m.Subject
		for _, field := range m.Fields {
			if !differs(field) {
				continue
			}
			c.fields = append(c.fields, field)
			path := reachable(field, root)
			tests = append(tests, testsOf(path, root)...)
			if value := path.In(after); value == nil {
				edits = append(edits, operation{"remove", path.Pointer(), nil})
			} else {
				edits = append(edits, operation{"add", path.Pointer(), value})
			}
		}
		for _, rule := range m.NodeRules {
			if !slices.ContainsFunc(m.Fields, func(field yamltree.Path) bool { return rule.HasPrefix(field) && differs(field) }) {
				tests = append(tests, testsOf(reachable(rule, root), root)...)
			}
		}
	}
	c.Subject.Part = ""
	c.operations = append(distinct(tests), distinct(edits)...)
	return c
}

// reachable returns the path up to its first missing key. JSON 6902 can neither test nor add below that.
func reachable(path yamltree.Path, root *yaml.Node) yamltree.Path {
	return path[:len(path.Parent().Existing(root))+1]
}

// testsOf returns the test of what is at a path, after the tests that hold the list items on the way to their places.
func testsOf(path yamltree.Path, root *yaml.Node) []operation {
	var tests []operation
	for _, item := range path.Items() {
		if key := workload.NameKey(item.In(root), item.Parent().In(root)); key != "" {
			tests = append(tests, operation{"test", item.Key(key).Pointer(), item.Key(key).In(root)})
		}
	}
	return append(tests, operation{"test", path.Pointer(), path.In(root)})
}

func distinct(operations []operation) []operation {
	seen := map[string]bool{}
	return slices.DeleteFunc(operations, func(o operation) bool {
		repeated := seen[o.path]
		seen[o.path] = true
		return repeated
	})
}

// text writes each value as JSON, on one line, so that no placeholder is folded or changes its type.
func (c *Change) text() (string, error) {
	var text strings.Builder
	text.WriteString(mark + "\n")
	for _, o := range c.operations {
		path, err := yamltree.JSON(yamltree.String(o.path))
		if err != nil {
			return "", err
		}
		value := []byte("null")
		if o.value != nil {
			if value, err = yamltree.JSON(o.value); err != nil {
				return "", err
			}
		}
		if o.op == "remove" {
			fmt.Fprintf(&text, "- {op: %s, path: %s}\n", o.op, path)
		} else {
			fmt.Fprintf(&text, "- {op: %s, path: %s, value: %s}\n", o.op, path, value)
		}
	}
	return text.String(), nil
}

// hasEditsOf reports whether the change writes just what an earlier patch does.
func (c *Change) hasEditsOf(patch *yaml.Node) bool {
	edits := func(text string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, testPrefix) })
	}
	text, err := c.text()
	return err == nil && slices.Equal(edits(text), edits(yamltree.Text(patch, "patch")))
}

// undo returns the object as it was before a patch, if it is as that patch leaves it. Else it returns it as it is.
func undo(text string, object *yaml.Node) *yaml.Node {
	operations, err := yamltree.FromYAML([]byte(text))
	if err != nil { // the build will say so
		return object
	}
	tested := map[string]*yaml.Node{}
	restored := object
	for _, o := range yamltree.Items(operations) {
		pointer := yamltree.Text(o, "path")
		value := yamltree.Get(o, "value")
		path := yamltree.FromPointer(pointer, object)
		switch op := yamltree.Text(o, "op"); {
		case op == "test" && !yamltree.IsNull(value):
			tested[pointer] = value
		case op == "test":
		case !yamltree.Equal(path.In(object), value) || !yamltree.IsMap(path.Parent().In(object)):
			return object
		default:
			restored = path.Set(restored, tested[pointer])
		}
	}
	return restored
}
