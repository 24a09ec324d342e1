package kubectl

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/transformers/plugin"
	"placement.fn/set-placement/transformers/workload"
)

// These are the fields that a snapshot keeps: the fields that package inventory reads. A test holds the two together.

// metadata returns what is kept of every object's, and these annotations.
func metadata(annotations ...string) fields {
	f := only("name", "namespace", "deletionTimestamp")
	if len(annotations) > 0 {
		f["annotations"] = only(annotations...)
	}
	return f
}

func nodeFields() fields {
	return fields{
		"metadata": metadata().and(only("labels")),
		"spec":     fields{"unschedulable": nil, "taints": only("key", "value", "effect")},
		"status": only("allocatable", "capacity").and(fields{
			"nodeInfo":   only("kubeletVersion"),
			"conditions": conditions{"Ready": only("lastHeartbeatTime", "lastTransitionTime").and(fields{"message": readyMessage{}})},
		}),
	}
}

func nodePoolFields() fields {
	template := fields{"metadata": only("labels"), "spec": only("taints", "startupTaints", "requirements", "nodeClassRef")}
	return fields{
		"metadata": metadata(),
		"spec":     fields{"limits": nil, "replicas": nil, "template": template},
		"status":   fields{"resources": nil, "conditions": conditions{"Ready": nil}},
	}
}

// workloadMetadata is the metadata of a pod or a controller.
func workloadMetadata() fields {
	annotations := podAnnotations{workload.SkipKey, plugin.ProvidesKey, corev1.MirrorPodAnnotationKey, appsv1.DeprecatedTemplateGeneration}
	annotations = append(annotations, workload.RecreationKeys()...)
	return metadata().and(ownerFields()).and(fields{"annotations": annotations})
}

func ownerFields() fields {
	return fields{"ownerReferences": only("apiVersion", "kind", "name", "controller")}
}

func podFields() fields {
	containerStatus := only("name", "allocatedResources", "resources").and(fields{"state": fields{"waiting": only("reason")}})
	podConditions := conditions{
		string(corev1.PodReady):         only("lastTransitionTime"),
		string(corev1.PodResizePending): only("lastTransitionTime"),
		string(corev1.PodScheduled):     only("lastTransitionTime", "message"), // the scheduler's words, which name only taints, claims and resources
	}
	return fields{
		"metadata": workloadMetadata().and(only("labels", "creationTimestamp")),
		"spec":     podSpecFields(),
		"status": fields{
			"phase":                 nil,
			"nominatedNodeName":     nil,
			"conditions":            podConditions,
			"containerStatuses":     containerStatus,
			"initContainerStatuses": containerStatus,
		},
	}
}

func podSpecFields() filter {
	container := only("name", "resources", "restartPolicy", "imagePullPolicy").and(fields{
		"image": isSet{},
		"ports": only("containerPort", "hostPort", "hostIP", "protocol"),
	})
	placement := only("nodeName", "nodeSelector", "affinity", "tolerations", "topologySpreadConstraints")
	modelled := only("activeDeadlineSeconds", "dnsPolicy", "hostNetwork", "os", "overhead", "preemptionPolicy",
		"priority", "priorityClassName", "resources", "runtimeClassName")
	unchecked := only("hostUsers", "resourceClaims", "schedulerName", "schedulingGates", "schedulingGroup", "workloadRef")
	parts := fields{"containers": container, "initContainers": container, "volumes": podVolumeFields()}
	all := placement.and(modelled).and(unchecked).and(parts).withSets(workload.SecurityFields())
	return secured{openFields{all, workload.IsIrrelevantPodField}}
}

func podVolumeFields() filter {
	f := fields{
		"name":                  nil,
		"persistentVolumeClaim": only("claimName"),
		"ephemeral":             fields{"volumeClaimTemplate": claimTemplateFields()},
	}
	for _, volumeType := range workload.RestrictedVolumeTypes() {
		f[volumeType] = fields{}
	}
	f["hostPath"] = only("type")
	f["csi"] = only("driver")
	for diskType, keys := range workload.DiskKeys() {
		f[diskType] = only(keys...)
	}
	return volumes{f, workload.IsIrrelevantVolumeField}
}

func controllerFields(spec fields) fields {
	return fields{
		"metadata": workloadMetadata(),
		"spec":     spec,
		"status": only("failed", "succeeded", "startTime", "desiredNumberScheduled", "updateRevision", "currentPodHash").and(fields{
			"conditions": conditions{"Complete": nil, "Failed": nil, "ReplicaFailure": fields{"message": refusalWords{}}, "Progressing": nil},
		}),
	}
}

// controllerSpecFields is for the map that holds a pod template, in a controller of any kind.
func controllerSpecFields() fields {
	strategy := fields{
		"type":          nil,
		"rollingUpdate": only("maxSurge", "maxUnavailable", "partition"),
		"canary":        fields{"maxSurge": nil, "maxUnavailable": nil, "trafficRouting": fields{}},
		"blueGreen":     fields{},
	}
	template := fields{
		"metadata": fields{"labels": nil, "annotations": podAnnotations{workload.SkipKey, plugin.ProvidesKey, workload.RestartedAtKey}},
		"spec":     podSpecFields(),
	}
	return only("replicas", "parallelism", "completions", "suspend", "paused", "ordinals", "podManagementPolicy", "selector", "serviceName").and(fields{
		"template":             template,
		"backoffLimit":         nil,
		"backoffLimitPerIndex": nil,
		"podFailurePolicy":     fields{"rules": fields{"action": nil, "onPodConditions": only("type", "status"), "onExitCodes": only("operator", "values")}},
		"podReplacementPolicy": nil,
		"strategy":             strategy,
		"updateStrategy":       strategy,
		"volumeClaimTemplates": claimTemplateFields(),
	})
}

func autoscalerFields() fields {
	return fields{
		"metadata": metadata(),
		"spec": only("minReplicas", "minReplicaCount", "maxReplicas", "maxReplicaCount").and(fields{
			"scaleTargetRef": only("kind", "name"),
			"triggers":       only("type"),
		}),
	}
}

func budgetFields() fields {
	return fields{
		"metadata": metadata().and(only("generation")).and(ownerFields()),
		"spec":     only("selector", "minAvailable", "maxUnavailable", "unhealthyPodEvictionPolicy"),
		"status":   only("observedGeneration", "disruptionsAllowed").and(fields{"conditions": conditions{"DisruptionAllowed": nil}}),
	}
}

func namespaceFields() fields {
	f := metadata(
		"scheduler.alpha.kubernetes.io/node-selector",
		"scheduler.alpha.kubernetes.io/defaultTolerations",
		"scheduler.alpha.kubernetes.io/tolerationsWhitelist",
		"openshift.io/node-selector",
	)
	return fields{"metadata": f.and(only("labels"))}
}

func limitRangeFields() fields {
	return fields{"metadata": metadata(), "spec": only("limits")}
}

func quotaFields() fields {
	return fields{"metadata": metadata(), "spec": only("hard", "scopes", "scopeSelector"), "status": only("used")}
}

func runtimeClassFields() fields {
	return fields{"metadata": metadata(), "overhead": nil, "scheduling": nil}
}

func priorityClassFields() fields {
	return fields{"metadata": metadata(), "value": nil, "globalDefault": nil, "preemptionPolicy": nil}
}

// volumeTraitFields are the fields that the specs of a claim and a volume share.
func volumeTraitFields() fields {
	return only("accessModes", "storageClassName", "volumeAttributesClassName", "volumeMode")
}

func claimTemplateFields() fields {
	return fields{
		"metadata": metadata(corev1.BetaStorageClassAnnotation),
		"spec":     volumeTraitFields().and(fields{"selector": nil, "volumeName": nil, "resources": only("requests")}),
	}
}

func claimFields() fields {
	f := metadata(corev1.BetaStorageClassAnnotation, "pv.kubernetes.io/bind-completed", "volume.kubernetes.io/selected-node")
	return claimTemplateFields().and(fields{"metadata": f.and(only("uid")), "status": only("phase")})
}

func volumeFields() fields {
	spec := volumeTraitFields().and(fields{
		"capacity":     nil,
		"nodeAffinity": nil,
		"claimRef":     only("namespace", "name", "uid"),
		"csi":          only("driver"),
	})
	for diskType := range workload.DiskKeys() {
		spec[diskType] = fields{} // the type says which driver attaches it
	}
	return fields{"metadata": metadata(corev1.BetaStorageClassAnnotation).and(only("labels")), "spec": spec, "status": only("phase")}
}

func storageClassFields() fields {
	f := metadata("storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class")
	return fields{"metadata": f.and(only("creationTimestamp")), "provisioner": nil, "volumeBindingMode": nil, "allowedTopologies": nil}
}

func csiDriverFields() fields {
	return fields{"metadata": metadata(), "spec": only("attachRequired", "storageCapacity", "preventPodSchedulingIfMissing")}
}

func csiNodeFields() fields {
	return fields{"metadata": metadata(), "spec": fields{"drivers": only("name", "topologyKeys", "allocatable")}}
}

func storageCapacityFields() fields {
	return fields{"metadata": metadata(), "storageClassName": nil, "nodeTopology": nil, "capacity": nil, "maximumVolumeSize": nil}
}

func attachmentFields() fields {
	return fields{"metadata": metadata(), "spec": fields{"attacher": nil, "nodeName": nil, "source": only("persistentVolumeName")}}
}
