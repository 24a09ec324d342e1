package workload

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// A diskType is an in-tree type of volume that is attached to a node.
type diskType struct {
	field       string
	identity    []string // the keys that tell one disk from another
	provisioner string
	driver      string // the CSI driver that it is migrated to
	sharing     sharing
}

// sharing says when two pods of a node may name one disk.
type sharing int

const (
	sharedAlways sharing = iota
	sharedIfReadOnly
	sharedNever
)

// Source: kubernetes/kubernetes, pkg/scheduler/framework/plugins/volumerestrictions, and kubernetes/csi-translation-lib.
var diskTypes = []diskType{
	{"awsElasticBlockStore", []string{"volumeID"}, "kubernetes.io/aws-ebs", "ebs.csi.aws.com", sharedNever},
	{"gcePersistentDisk", []string{"pdName"}, "kubernetes.io/gce-pd", "pd.csi.storage.gke.io", sharedIfReadOnly},
	{"iscsi", []string{"iqn"}, "", "", sharedIfReadOnly},
	{"rbd", []string{"pool", "image"}, "", "", sharedIfReadOnly},
	{"azureDisk", []string{"diskURI"}, "kubernetes.io/azure-disk", "disk.csi.azure.com", sharedAlways},
	{"cinder", []string{"volumeID"}, "kubernetes.io/cinder", "cinder.csi.openstack.org", sharedAlways},
	{"vsphereVolume", []string{"volumePath"}, "kubernetes.io/vsphere-volume", "csi.vsphere.vmware.com", sharedAlways},
	{"portworxVolume", []string{"volumeID"}, "kubernetes.io/portworx-volume", "pxd.portworx.com", sharedAlways},
}

// ReadDisk reads the source of a pod's volume or of a PersistentVolume, if it is of such a type.
func ReadDisk(source *yaml.Node) (disk cluster.Disk, isOne bool) {
	for _, t := range diskTypes {
		settings := yamltree.Get(source, t.field)
		if yamltree.IsNull(settings) {
			continue
		}
		var parts []string
		for _, key := range t.identity {
			if part := yamltree.Text(settings, key); part != "" {
				parts = append(parts, part)
			}
		}
		exclusive := t.sharing == sharedNever || t.sharing == sharedIfReadOnly && !yamltree.IsTrue(settings, "readOnly")
		return cluster.Disk{Type: t.field, ID: strings.Join(parts, "/"), Driver: t.driver, Exclusive: exclusive}, true
	}
	return disk, false
}

// DiskKeys returns the keys that ReadDisk reads, by the field of each type.
func DiskKeys() map[string][]string {
	keys := map[string][]string{}
	for _, t := range diskTypes {
		keys[t.field] = append([]string{"readOnly"}, t.identity...)
	}
	return keys
}

// MigratedProvisioner returns the CSI driver that has replaced an in-tree provisioner, or else the name as it is.
func MigratedProvisioner(name string) string {
	for _, t := range diskTypes {
		if t.provisioner == name && name != "" {
			return t.driver
		}
	}
	return name
}

func readPodVolume(volume *yaml.Node, pod *cluster.PodSpec) {
	if name := yamltree.Text(volume, "persistentVolumeClaim", "claimName"); name != "" {
		pod.ClaimNames = append(pod.ClaimNames, name)
	} else if template := yamltree.Get(volume, "ephemeral", "volumeClaimTemplate"); template != nil {
		claim := ReadClaim(template)
		claim.Name = yamltree.Text(volume, "name")
		pod.Ephemeral = append(pod.Ephemeral, claim)
	} else if driver := yamltree.Text(volume, "csi", "driver"); driver != "" {
		pod.InlineDrivers = append(pod.InlineDrivers, driver)
	} else if disk, isOne := ReadDisk(volume); isOne {
		pod.Disks = append(pod.Disks, disk)
	}
}

// ReadClaim reads the name and the spec of a claim, or of a claim template. What cannot be read counts as not given.
func ReadClaim(claim *yaml.Node) cluster.Claim {
	spec := yamltree.Get(claim, "spec")
	read := cluster.Claim{VolumeTraits: ReadVolumeTraits(spec, yamltree.Get(spec, "resources", "requests")), Volume: yamltree.Text(spec, "volumeName")}
	read.Name = yamltree.Text(claim, "metadata", "name")
	read.Selector, _ = yamltree.Decode[*metav1.LabelSelector](yamltree.Get(spec, "selector"))
	read.Class = ReadClassName(claim)
	return read
}

// ReadClassName returns the storage class of a claim or a volume, or nil if it names none.
func ReadClassName(object *yaml.Node) *string {
	for _, class := range []*yaml.Node{
		yamltree.Get(object, "metadata", "annotations", corev1.BetaStorageClassAnnotation), yamltree.Get(object, "spec", "storageClassName"),
	} {
		if !yamltree.IsNull(class) {
			return new(class.Value)
		}
	}
	return nil
}

// ReadVolumeTraits reads the spec of a claim or a volume, whose size is in a map of quantities.
func ReadVolumeTraits(spec, quantities *yaml.Node) cluster.VolumeTraits {
	traits := cluster.VolumeTraits{
		Size:            cluster.AmountsOf(new(QuantityReader).List(quantities))[corev1.ResourceStorage],
		Block:           yamltree.Text(spec, "volumeMode") == string(corev1.PersistentVolumeBlock),
		AttributesClass: yamltree.Text(spec, "volumeAttributesClassName"),
	}
	for _, mode := range yamltree.Items(yamltree.Get(spec, "accessModes")) {
		traits.AccessModes = append(traits.AccessModes, corev1.PersistentVolumeAccessMode(mode.Value))
	}
	return traits
}
