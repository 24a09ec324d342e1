package admission

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// The plugins Priority and RuntimeClass.

func priority(c *cluster.Catalog, _ string, spec *cluster.PodSpec) Refusal {
	class := c.PriorityClasses[spec.PriorityClass]
	if spec.PriorityClass == "" {
		class = defaultPriorityClass(c)
	}
	switch {
	case class != nil:
	case spec.PriorityClass != "":
		refusal := missing(c, cluster.KindPriorityClass, spec.PriorityClass)
		spec.PriorityUnknown = refusal == nil
		return refusal
	case c.Given.Has(cluster.KindPriorityClass):
		class = &cluster.PriorityClass{}
	default:
		return nil
	}
	spec.PriorityClass = class.Name
	spec.Priority = class.Value
	spec.NeverPreempts = class.NeverPreempts
	if spec.StatedPriority != nil && *spec.StatedPriority != class.Value {
		return WrongPriority{class.Name, *spec.StatedPriority, class.Value}
	}
	return nil
}

// defaultPriorityClass returns the lowest of those that are marked so, or nil.
func defaultPriorityClass(c *cluster.Catalog) *cluster.PriorityClass {
	var lowest *cluster.PriorityClass
	for _, class := range c.PriorityClasses {
		if class.IsDefault && (lowest == nil || class.Value < lowest.Value || class.Value == lowest.Value && class.Name < lowest.Name) {
			lowest = class
		}
	}
	return lowest
}

func runtimeClass(c *cluster.Catalog, _ string, spec *cluster.PodSpec) Refusal {
	class := c.RuntimeClasses[spec.RuntimeClass]
	if class == nil {
		return missing(c, cluster.KindRuntimeClass, spec.RuntimeClass)
	}
	spec.Resources.Overhead = cluster.FirstOf(class.Overhead, spec.Resources.Overhead)
	addTolerations(spec, class.Tolerations...)
	return addSelector(spec, class.NodeSelector, cluster.Origin{Kind: cluster.KindRuntimeClass, Name: class.Name})
}

// missing refuses a class only if the cluster's are known.
func missing(c *cluster.Catalog, kind cluster.Kind, name string) Refusal {
	if name == "" || labelexpr.IsPlaceholder(name) || !c.Given.Has(kind) {
		return nil
	}
	return MissingClass{cluster.Origin{Kind: kind, Name: name}}
}
