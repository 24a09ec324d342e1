package workload

import (
	"slices"
	"strings"
	"unique"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// A FieldSet names a field of a map, or of each map in a list. A field with no children counts whole.
type FieldSet struct {
	Key      string
	Children []FieldSet
}

func fieldSet(key string, children ...[]FieldSet) []FieldSet {
	return []FieldSet{{key, slices.Concat(children...)}}
}

func wholeFields(keys ...string) []FieldSet {
	fields := make([]FieldSet, len(keys))
	for i, key := range keys {
		fields[i].Key = key
	}
	return fields
}

var securityFields = SecurityFields()

// SecurityFields returns the fields of a pod spec that Pod Security reads, but for its volumes.
func SecurityFields() []FieldSet {
	context := fieldSet("securityContext",
		wholeFields("allowPrivilegeEscalation", "privileged", "procMount", "runAsNonRoot", "runAsUser"),
		fieldSet("appArmorProfile", wholeFields("type")),
		fieldSet("capabilities", wholeFields("add", "drop")),
		fieldSet("seLinuxOptions", wholeFields("role", "type", "user")),
		fieldSet("seccompProfile", wholeFields("type")),
		fieldSet("sysctls", wholeFields("name")),
		fieldSet("windowsOptions", wholeFields("hostProcess")),
	)
	handler := slices.Concat(fieldSet("httpGet", wholeFields("host")), fieldSet("tcpSocket", wholeFields("host")))
	container := slices.Concat(
		wholeFields("name"),
		context,
		fieldSet("ports", wholeFields("hostPort")),
		fieldSet("livenessProbe", handler),
		fieldSet("readinessProbe", handler),
		fieldSet("startupProbe", handler),
		fieldSet("lifecycle", fieldSet("postStart", handler), fieldSet("preStop", handler)),
	)
	return slices.Concat(
		wholeFields("hostIPC", "hostNetwork", "hostPID", "hostUsers", "os"),
		context,
		fieldSet("containers", container),
		fieldSet("initContainers", container),
	)
}

// RestrictedVolumeTypes returns the types of volume that some level of Pod Security forbids.
func RestrictedVolumeTypes() []string {
	var types []string
	for key := range volumeFields {
		if isRestrictedVolumeType(key) {
			types = append(types, key)
		}
	}
	return types
}

func isRestrictedVolumeType(key string) bool {
	switch key {
	case "name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected", "secret":
		return false
	}
	return volumeFields[key] != unknownField
}

// IsSecurityAnnotation reports whether Pod Security reads this annotation of a pod.
func IsSecurityAnnotation(key string) bool {
	return key == corev1.SeccompPodAnnotationKey ||
		strings.HasPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix) ||
		strings.HasPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix)
}

// ReadSecurity returns what Pod Security reads of a pod or a pod template. It is not known of an older snapshot, which is
// told by its lack of a securityContext.
func ReadSecurity(pod *yaml.Node) cluster.Security {
	spec := yamltree.Get(pod, "spec")
	if isFromSnapshot(spec) && yamltree.Get(spec, "securityContext") == nil {
		return ""
	}
	kept := yamltree.With(selectFields(spec, securityFields), "volumes", restrictedVolumes(spec))
	reduced := yamltree.With(yamltree.Map(), "spec", kept)
	if annotations := securityAnnotations(pod); annotations != nil {
		reduced = yamltree.With(reduced, "metadata", yamltree.With(nil, "annotations", annotations))
	}
	text, err := yamltree.JSON(reduced)
	if err != nil {
		return ""
	}
	return unique.Make(cluster.Security(text)).Value() // the pods of a workload share the text
}

// selectFields returns nil if n has none of the fields.
func selectFields(n *yaml.Node, fields []FieldSet) *yaml.Node {
	switch {
	case yamltree.IsNull(n):
		return nil
	case len(fields) == 0 || n.Kind == yaml.ScalarNode:
		return n
	}
	var content []*yaml.Node
	for _, item := range yamltree.Items(n) {
		if kept := selectFields(item, fields); kept != nil {
			content = append(content, kept)
		}
	}
	for _, field := range fields {
		if kept := selectFields(yamltree.Get(n, field.Key), field.Children); kept != nil {
			content = append(content, yamltree.KeyNode(n, field.Key), kept)
		}
	}
	if content == nil {
		return nil
	}
	return &yaml.Node{Kind: n.Kind, Content: content}
}

// restrictedVolumes returns the name and the type of each such volume, or nil.
func restrictedVolumes(spec *yaml.Node) *yaml.Node {
	var volumes *yaml.Node
	for _, volume := range yamltree.Items(yamltree.Get(spec, "volumes")) {
		var kept *yaml.Node
		for _, key := range slices.Sorted(slices.Values(yamltree.Keys(volume))) {
			if isRestrictedVolumeType(key) && !yamltree.IsNull(yamltree.Get(volume, key)) {
				kept = yamltree.With(kept, key, yamltree.Map())
			}
		}
		if kept != nil {
			kept = yamltree.With(kept, "name", yamltree.Get(volume, "name"))
			volumes = yamltree.WithItems(nil, append(yamltree.Items(volumes), kept))
		}
	}
	return volumes
}

func securityAnnotations(pod *yaml.Node) *yaml.Node {
	var kept *yaml.Node
	for key, value := range yamltree.Entries(yamltree.Get(pod, "metadata", "annotations")) {
		if IsSecurityAnnotation(key) {
			kept = yamltree.With(kept, key, value)
		}
	}
	return kept
}
