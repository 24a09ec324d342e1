package kubectl

import (
	"net/url"
	"path"
)

// A resource is a kind that a snapshot holds.
type resource struct {
	group    string
	versions []string // the first that is served counts
	kind     string
	plural   string
	fields   filter
}

// resources returns the resources that a snapshot lists, in its order, which starts with the nodes.
func resources() []resource {
	v1 := []string{"v1"}
	v1alpha1 := []string{"v1alpha1"}
	v1OrBeta := []string{"v1", "v1beta1"}
	v1OrBetas := []string{"v1", "v1beta2", "v1beta1"}
	betaOrAlpha := []string{"v1beta1", "v1alpha1"}
	controller := digested{controllerFields(controllerSpecFields())}
	return []resource{
		{"", v1, "Node", "nodes", nodeFields()},
		{"", v1, "Pod", "pods", podFields()},
		{"", v1, "Namespace", "namespaces", namespaceFields()},
		{"", v1, "Service", "services", serviceFields()},
		{"", v1, "LimitRange", "limitranges", limitRangeFields()},
		{"", v1, "ResourceQuota", "resourcequotas", quotaFields()},
		{"", v1, "PersistentVolumeClaim", "persistentvolumeclaims", claimFields()},
		{"", v1, "PersistentVolume", "persistentvolumes", volumeFields()},
		{"", v1, "ReplicationController", "replicationcontrollers", controller},
		{"apps", v1, "Deployment", "deployments", controller},
		{"apps", v1, "ReplicaSet", "replicasets", controller},
		{"apps", v1, "StatefulSet", "statefulsets", controller},
		{"apps", v1, "DaemonSet", "daemonsets", controller},
		{"batch", v1, "Job", "jobs", controller},
		{"batch", v1OrBeta, "CronJob", "cronjobs", controllerFields(fields{"suspend": nil, "jobTemplate": fields{"spec": controllerSpecFields()}})},
		{"autoscaling", v1, "HorizontalPodAutoscaler", "horizontalpodautoscalers", autoscalerFields()},
		{"policy", v1, "PodDisruptionBudget", "poddisruptionbudgets", budgetFields()},
		{"node.k8s.io", v1OrBeta, "RuntimeClass", "runtimeclasses", runtimeClassFields()},
		{"scheduling.k8s.io", v1, "PriorityClass", "priorityclasses", priorityClassFields()},
		{"storage.k8s.io", v1, "StorageClass", "storageclasses", storageClassFields()},
		{"storage.k8s.io", v1, "CSIDriver", "csidrivers", csiDriverFields()},
		{"storage.k8s.io", v1, "CSINode", "csinodes", csiNodeFields()},
		{"storage.k8s.io", v1OrBeta, "CSIStorageCapacity", "csistoragecapacities", storageCapacityFields()},
		{"storage.k8s.io", v1, "VolumeAttachment", "volumeattachments", attachmentFields()},
		{"resource.k8s.io", v1OrBetas, "ResourceSlice", "resourceslices", resourceSliceFields()},
		{"resource.k8s.io", v1OrBetas, "DeviceClass", "deviceclasses", deviceClassFields()},
		{"resource.k8s.io", v1OrBetas, "ResourceClaim", "resourceclaims", resourceClaimFields()},
		{"resource.k8s.io", v1OrBetas, "ResourceClaimTemplate", "resourceclaimtemplates", resourceClaimTemplateFields()},
		{"admissionregistration.k8s.io", v1, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", webhookFields()},
		{"admissionregistration.k8s.io", v1, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", webhookFields()},
		{"admissionregistration.k8s.io", v1OrBeta, "MutatingAdmissionPolicy", "mutatingadmissionpolicies", admissionPolicyFields()},
		{"admissionregistration.k8s.io", v1OrBeta, "ValidatingAdmissionPolicy", "validatingadmissionpolicies", admissionPolicyFields()},
		{"karpenter.sh", v1OrBeta, "NodePool", "nodepools", nodePoolFields()},
		{"keda.sh", v1alpha1, "ScaledObject", "scaledobjects", autoscalerFields()},
		{"keda.sh", v1alpha1, "ScaledJob", "scaledjobs", controllerFields(fields{"jobTargetRef": controllerSpecFields()})},
		{"argoproj.io", v1alpha1, "Rollout", "rollouts", controller},
		{"apps.openshift.io", v1, "DeploymentConfig", "deploymentconfigs", controller},
		{"apps.kruise.io", betaOrAlpha, "CloneSet", "clonesets", controller},
		{"apps.kruise.io", betaOrAlpha, "StatefulSet", "statefulsets", controller},
		{"apps.kruise.io", betaOrAlpha, "DaemonSet", "daemonsets", controller},
	}
}

// String returns the name that kubectl takes.
func (r resource) String() string {
	if r.group == "" {
		return r.plural
	}
	return r.plural + "." + r.group
}

func (r resource) apiVersion(version string) string {
	return path.Join(r.group, version)
}

// isNamespaced reports whether the objects of one namespace are all that the pods there depend on.
func (r resource) isNamespaced() bool {
	switch r.group {
	case "":
		return r.kind != "Node" && r.kind != "Namespace" && r.kind != "PersistentVolume" && r.kind != "Service" // a webhook's is anywhere
	case "resource.k8s.io":
		return r.kind == "ResourceClaim" || r.kind == "ResourceClaimTemplate"
	case "node.k8s.io", "scheduling.k8s.io", "storage.k8s.io", "admissionregistration.k8s.io", "karpenter.sh":
		return false // CSIStorageCapacities are in their driver's namespace, so those of another namespace say nothing
	}
	return true
}

// path is for the objects of all namespaces if the namespace is empty.
func (r resource) path(version, namespace string) string {
	prefix := path.Join("/apis", r.group, version)
	if r.group == "" {
		prefix = path.Join("/api", version)
	}
	if namespace != "" {
		prefix += "/namespaces/" + url.PathEscape(namespace)
	}
	return prefix + "/" + r.plural
}
