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

var securityFields = SecurityFields()

// SecurityFields returns the fields of a pod spec that Pod Security reads, except the volumes.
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
// told by its lack of a securityContext. It runs for every pod of a dump, so it writes the JSON without building nodes.
func ReadSecurity(pod *yaml.Node) cluster.Security {
	spec := yamltree.Get(pod, "spec")
	if isFromSnapshot(spec) && yamltree.Get(spec, "securityContext") == nil {
		return ""
	}
	s := selection{text: append(make([]byte, 0, 256), `{"spec":{`...)}
	s.addFields(spec, securityFields)
	s.addField(FieldSet{Key: "volumes"}, restrictedVolumes(spec))
	s.text = append(s.text, '}')
	if annotations := securityAnnotations(pod); annotations != nil {
		s.addField(FieldSet{Key: "metadata"}, yamltree.With(nil, "annotations", annotations))
	}
	s.text = append(s.text, '}')
	if s.err != nil {
		return ""
	}
	return unique.Make(cluster.Security(s.text)).Value() // the pods of a workload share the text
}

// restrictedVolumes returns the name and the type of each volume that some level forbids, or nil.
func restrictedVolumes(spec *yaml.Node) *yaml.Node {
	var volumes *yaml.Node
	for _, volume := range yamltree.Items(yamltree.Get(spec, "volumes")) {
		var kept *yaml.Node
		for key, source := range yamltree.Entries(volume) {
			if isRestrictedVolumeType(key) && !yamltree.IsNull(source) {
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
