package helm

import (
	"maps"
	"slices"
	"strings"
)

// apisAndKinds returns what a chart finds in .Capabilities.APIVersions. A cluster lists each kind there too, and `helm template` does not.
func (s Server) apisAndKinds() []string {
	builtIn := map[string]string{
		"v1": "ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim Pod PodTemplate " +
			"ReplicationController ResourceQuota Secret Service ServiceAccount",
		"admissionregistration.k8s.io/v1": "MutatingWebhookConfiguration ValidatingAdmissionPolicy " +
			"ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration",
		"apiextensions.k8s.io/v1":         "CustomResourceDefinition",
		"apiregistration.k8s.io/v1":       "APIService",
		"apps/v1":                         "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
		"autoscaling/v1":                  "HorizontalPodAutoscaler",
		"autoscaling/v2":                  "HorizontalPodAutoscaler",
		"batch/v1":                        "CronJob Job",
		"certificates.k8s.io/v1":          "CertificateSigningRequest",
		"coordination.k8s.io/v1":          "Lease",
		"discovery.k8s.io/v1":             "EndpointSlice",
		"events.k8s.io/v1":                "Event",
		"flowcontrol.apiserver.k8s.io/v1": "FlowSchema PriorityLevelConfiguration",
		"networking.k8s.io/v1":            "Ingress IngressClass NetworkPolicy",
		"node.k8s.io/v1":                  "RuntimeClass",
		"policy/v1":                       "PodDisruptionBudget",
		"rbac.authorization.k8s.io/v1":    "ClusterRole ClusterRoleBinding Role RoleBinding",
		"scheduling.k8s.io/v1":            "PriorityClass",
		"storage.k8s.io/v1":               "CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment",
	}
	all := slices.Clone(s.APIs)
	for _, api := range slices.Sorted(maps.Keys(builtIn)) {
		if len(s.APIs) == 0 || slices.Contains(s.APIs, api) {
			for kind := range strings.FieldsSeq(builtIn[api]) {
				all = append(all, api+"/"+kind)
			}
		}
	}
	return all
}
