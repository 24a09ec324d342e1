package workload

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// In a workflow, one template runs others as its steps or tasks, and they take from it the fields that they lack.

const callersDiffer = "it inherits from the steps or DAGs that run it, and their placements differ; " +
	"give it its own value of the field that differs, or give them the same"

// withCaller returns the workload with the template that it inherits from, if any. It is left alone if several differ.
func (w Workload) withCaller() Workload {
	callers := w.callers()
	if len(callers) == 0 {
		return w
	}
	for _, s := range w.Fields.writable() {
		valueAt := func(at yamltree.Path) *yaml.Node { return at.Join(s.at).In(w.object.Node) }
		first := valueAt(callers[0])
		differs := func(at yamltree.Path) bool { return !yamltree.Equal(valueAt(at), first) }
		if yamltree.IsHollow(valueAt(w.At)) && slices.ContainsFunc(callers, differs) {
			w.Leave = cmp.Or(w.Leave, callersDiffer)
		}
		if !yamltree.IsHollow(first) {
			w.caller = callers[0]
		}
	}
	return w
}

// callers returns the templates that name the workload in a step, or hold it inline. Only the nearest counts for a pod, so a
// template that has steps itself has none.
func (w Workload) callers() []yamltree.Path {
	if w.Callers == "" || len(steps(w.spec())) > 0 {
		return nil
	}
	list := w.At.Along(w.Callers)
	name := yamltree.Text(w.spec(), "name")
	if len(list) > 0 && list.Last() == "" { // Along has gone on into the workload's own item
		list = list.Parent()
	}
	runsIt := func(step *yaml.Node) bool {
		return yamltree.Get(step, "inline") == w.spec() || name != "" && yamltree.Text(step, "template") == name
	}
	var callers []yamltree.Path
	for i, template := range yamltree.Items(list.In(w.object.Node)) {
		if slices.ContainsFunc(steps(template), runsIt) {
			callers = append(callers, list.Item(i))
		}
	}
	return callers
}

// steps returns a template's steps, or the tasks of its DAG.
func steps(template *yaml.Node) []*yaml.Node {
	all := slices.Clone(yamltree.Items(yamltree.Get(template, "dag", "tasks")))
	for _, parallel := range yamltree.Items(yamltree.Get(template, "steps")) {
		all = append(all, yamltree.Items(parallel)...)
	}
	return all
}
