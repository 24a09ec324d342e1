package kubectl

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// digested is for a controller. It adds the digest of the pod template, as an annotation.
type digested struct {
	fields
}

func (d digested) keep(value any) any {
	kept, isMap := d.fields.keep(value).(map[string]any)
	if !isMap {
		return nil
	}
	controller, err := yamltree.Encode(value)
	if err != nil {
		return kept
	}
	if digest := workload.LiveDigest(controller).Text(); digest != "" {
		mapAt(mapAt(kept, "metadata"), "annotations")[workload.DigestKey] = digest
	}
	return kept
}

// mapAt returns the map at a key, which it adds if there is none.
func mapAt(parent map[string]any, key string) map[string]any {
	child, isMap := parent[key].(map[string]any)
	if !isMap {
		child = map[string]any{}
		parent[key] = child
	}
	return child
}

// secured is for a pod spec. It always has a securityContext and a dnsPolicy, which tell it from the specs in older snapshots.
type secured struct {
	openFields
}

func (s secured) keep(value any) any {
	kept, isMap := s.openFields.keep(value).(map[string]any)
	if !isMap {
		return nil
	}
	mapAt(kept, "securityContext")
	if kept["dnsPolicy"] == nil {
		kept["dnsPolicy"] = corev1.DNSClusterFirst
	}
	return kept
}

// podAnnotations keeps the annotations that it names, and the annotations that Pod Security reads.
type podAnnotations []string

func (p podAnnotations) keep(value any) any {
	given, isMap := value.(map[string]any)
	if !isMap {
		return nil
	}
	kept := maps.Clone(given)
	maps.DeleteFunc(kept, func(key string, _ any) bool { return !slices.Contains(p, key) && !workload.IsSecurityAnnotation(key) })
	return kept
}

// withSets returns the fields with these too, at every depth.
func (f fields) withSets(sets []workload.FieldSet) fields {
	all := fields{}.and(f)
	for _, set := range sets {
		if len(set.Children) == 0 {
			all[set.Key] = nil
			continue
		}
		inner, _ := all[set.Key].(fields)
		all[set.Key] = inner.withSets(set.Children)
	}
	return all
}
