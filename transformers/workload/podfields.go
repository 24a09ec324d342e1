package workload

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// No field of a pod spec passes in silence. A test holds these tables to the API's types, and a field that they lack
// makes a workload unchecked.

// A fieldRole is what a field has to do with whether a pod gets a node.
type fieldRole int

const (
	unknownField fieldRole = iota
	modelled
	irrelevant
	unchecked
)

var podSpecFields = rolesOf(map[fieldRole]string{
	modelled: `volumes initContainers containers activeDeadlineSeconds nodeSelector nodeName hostNetwork affinity tolerations
		priorityClassName priority preemptionPolicy runtimeClassName overhead topologySpreadConstraints os resources`,
	irrelevant: `ephemeralContainers restartPolicy terminationGracePeriodSeconds dnsPolicy serviceAccountName serviceAccount
		automountServiceAccountToken hostPID hostIPC shareProcessNamespace securityContext imagePullSecrets hostname subdomain
		hostAliases dnsConfig readinessGates enableServiceLinks setHostnameAsFQDN hostnameOverride evictionResponders`,
	unchecked: `schedulerName schedulingGates resourceClaims workloadRef schedulingGroup hostUsers`,
})

var volumeFields = rolesOf(map[fieldRole]string{
	modelled: `name persistentVolumeClaim ephemeral awsElasticBlockStore gcePersistentDisk iscsi rbd azureDisk cinder vsphereVolume portworxVolume`,
	irrelevant: `hostPath emptyDir gitRepo secret nfs glusterfs flexVolume cephfs flocker downwardAPI fc azureFile configMap quobyte
		photonPersistentDisk projected scaleIO storageos csi image`,
})

func rolesOf(lists map[fieldRole]string) map[string]fieldRole {
	roles := map[string]fieldRole{}
	for role, names := range lists {
		for name := range strings.FieldsSeq(names) {
			roles[name] = role
		}
	}
	return roles
}

// IsIrrelevantPodField reports whether a field of a pod spec is known to have no say in whether the pod gets a node.
func IsIrrelevantPodField(name string) bool {
	return podSpecFields[name] == irrelevant
}

// IsIrrelevantVolumeField is IsIrrelevantPodField for a field of a pod's volume.
func IsIrrelevantVolumeField(name string) bool {
	return volumeFields[name] == irrelevant
}

// uncheckedFields returns the fields that are set so that they matter.
func uncheckedFields(spec *yaml.Node) []cluster.Unmodelled {
	var fields []cluster.Unmodelled
	for key, value := range yamltree.Entries(spec) {
		switch {
		case podSpecFields[key] != unchecked || yamltree.IsHollow(value):
		case key == "schedulerName" && (value.Value == "" || value.Value == corev1.DefaultSchedulerName):
		case key == "hostUsers" && (yamltree.IsTrue(value) || !yamltree.IsTrue(spec, "hostNetwork")): // only the two together need a node's feature
		default:
			fields = append(fields, cluster.Unmodelled{Field: key, Value: yamltree.Text(value)})
		}
	}
	// Such a container starts only on a node that has its image already.
	neverPulls := func(container *yaml.Node) bool {
		return yamltree.Text(container, "imagePullPolicy") == string(corev1.PullNever)
	}
	if slices.ContainsFunc(slices.Concat(yamltree.Items(yamltree.Get(spec, "containers")), yamltree.Items(yamltree.Get(spec, "initContainers"))), neverPulls) {
		fields = append(fields, cluster.Unmodelled{Field: "imagePullPolicy", Value: string(corev1.PullNever)})
	}
	return fields
}

// unknownFields returns the fields of a pod spec and its volumes that the tables lack, without their values.
func unknownFields(spec *yaml.Node) []cluster.Unmodelled {
	var fields []cluster.Unmodelled
	for key := range yamltree.Entries(spec) {
		if podSpecFields[key] == unknownField {
			fields = append(fields, cluster.Unmodelled{Field: key})
		}
	}
	for _, volume := range yamltree.Items(yamltree.Get(spec, "volumes")) {
		for key := range yamltree.Entries(volume) {
			if volumeFields[key] == unknownField {
				fields = append(fields, cluster.Unmodelled{Field: "volumes." + key})
			}
		}
	}
	return fields
}
