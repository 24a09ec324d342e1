package workload

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/cluster"
)

// Validate returns the mistakes in the row, which is at path in the settings.
func (r Row) Validate(path *field.Path) field.ErrorList {
	v := rowValidator{Row: r, path: path}
	v.need(r.Kind != "", "kind", r.Kind, "want the kind that the row is for")
	v.need(!strings.Contains(r.Group, "/"), "group", r.Group, "want the API group without its version")
	v.checkPaths()
	v.checkRequires()
	v.checkAddedLabels()
	v.checkFieldNames("replaces", r.replacedFields)
	v.checkFieldNames("merges", r.mergedFields)
	v.checkFields()
	v.need(r.Within == "" || strings.HasPrefix(r.Path+".", r.Within+"."), "within", r.Within, "want the start of path")
	isOwnerComplete := r.Owner.Kind != "" && r.Owner.Label != "" && r.Owner.Path != ""
	v.need(r.Owner == Owner{} || isOwnerComplete, "owner", r.Owner.Kind, "want kind, label and path")
	if r.Controller != "" && !slices.Contains(cluster.Controllers(), cluster.Controller(r.Controller)) {
		v.errors = append(v.errors, field.NotSupported(path.Child("controller"), r.Controller, cluster.Controllers()))
	}
	return v.errors
}

// A rowValidator collects the mistakes in one row.
type rowValidator struct {
	Row
	path   *field.Path
	errors field.ErrorList
}

func (v *rowValidator) need(holds bool, key, value, want string) {
	if !holds {
		v.errors = append(v.errors, field.Invalid(v.path.Child(key), value, want))
	}
}

func (v *rowValidator) needPaths(key string, paths ...string) {
	for _, path := range paths {
		v.need(path == "" || isPath(path), key, path, "want keys joined by dots")
	}
}

func (v *rowValidator) checkPaths() {
	v.need(isPath(v.Path), "path", v.Path, "want keys joined by dots, such as spec.template.spec; lists on the way are walked, and * walks a map")
	v.needPaths("within", v.Within)
	v.needPaths("inherits", v.Inherits)
	for _, inherited := range v.inheritedFields {
		v.needPaths("inheritsFields."+inherited.field.path().Last(), inherited.paths...)
	}
	v.needPaths("callers", v.Callers)
	v.needPaths("labels", v.Labels)
	v.needPaths("resources", v.Resources)
	v.needPaths("owner.path", v.Owner.Path)
	for _, c := range v.conditions {
		v.need(len(c.paths) > 0, "when", v.When, "want path, !path, path=value or path!=value, with commas between them")
		for _, path := range c.paths {
			v.need(isPath(strings.ReplaceAll(path, "/", ".")), "when", path, "want keys joined by dots") // an annotation's key has a slash
		}
	}
	for _, alternative := range slices.Concat(v.replicaFactors...) {
		v.needPaths("replicas", alternative.path)
	}
	for _, alternative := range v.topologyKeys {
		v.needPaths("apart", alternative.path)
	}
}

func (v *rowValidator) checkRequires() {
	for _, required := range v.requiredFields {
		isEmptyValue := required.value == emptyList || required.value == emptyMap
		v.need(isPath(required.path) && isEmptyValue, "requires", required.text, "want path=[] or path={}")
	}
}

func (v *rowValidator) checkAddedLabels() {
	for _, label := range v.addedLabels {
		v.need(strings.Contains(label.text, "="), "addedLabels", label.text, "want key=value")
		if strings.Contains(label.text, shardNumber) {
			v.need(label.value == shardNumber && len(v.replicaFactors) > 1, "addedLabels", label.text,
				"want "+shardNumber+" as a whole value, and replicas in the form `path * path of the shards`")
		}
	}
}

func (v *rowValidator) checkFieldNames(key string, names []string) {
	for _, name := range names {
		v.need(slices.Contains(fieldNames, name), key, name, "want "+strings.Join(fieldNames, ", "))
	}
}

func (v *rowValidator) checkFields() {
	taken := map[string]bool{}
	for _, s := range v.Fields.writable() {
		key := "fields." + s.path().Last()
		v.need(!taken[s.at], key, s.at, "another field is there")
		v.need(isPath(s.at) && !strings.Contains(s.at, "*"), key, s.at, "want keys joined by dots")
		taken[s.at] = true
	}
	hasParts := v.Fields.NodeAffinity != "" || v.Fields.PodAffinity != "" || v.Fields.PodAntiAffinity != ""
	v.need(v.Fields.Affinity == "" || !hasParts, "fields.affinity", v.Fields.Affinity, "give either it, or its parts")
}

// isPath reports whether text is keys joined by dots. A key may be *.
func isPath(text string) bool {
	for key := range strings.SplitSeq(text, ".") {
		if key == "" || key != "*" && strings.ContainsAny(key, "[]*/") {
			return false
		}
	}
	return true
}
