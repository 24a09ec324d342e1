package workload

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

const (
	// DigestKey is the annotation in which a snapshot keeps the digest of a controller's pod template.
	DigestKey = "placement.fn/template-digest"
	// RestartedAtKey is the annotation that `kubectl rollout restart` sets on a pod template.
	RestartedAtKey = "kubectl.kubernetes.io/restartedAt"
	// Omitted stands in a snapshot for the value of a field of which it only matters that it is set.
	Omitted = "omitted"

	// digestBytes is small on purpose, so that many values of a password give the same digest.
	digestBytes = 2
)

// LiveDigest returns the digest of the pod template of a controller in a cluster, or nil if it is not known. An object that
// only holds an old revision, or one run of a CronJob, has none.
func LiveDigest(controller *yaml.Node) cluster.Digest {
	o := Object{Node: controller}
	template := yamltree.Get(controller, "spec", "template")
	switch owner, stored := o.Owner().Kind, strings.Clone(o.Annotation(DigestKey)); {
	case stored != "":
		return func() string { return stored }
	case isFromSnapshot(yamltree.Get(template, "spec")), owner == "CronJob", owner != "" && yamltree.Text(controller, "spec", "replicas") == "0":
		return nil
	}
	return deferredDigest(template, o.IsUnstartedJob())
}

// Digest returns the digest of the workload's pod template, to be compared with the digest of its object in the cluster.
func (w Workload) Digest(live *cluster.Workload) cluster.Digest {
	return deferredDigest(yamltree.Get(w.controllerSpec(), "template"), live.IsUnstartedJob)
}

// IsUnstartedJob reports whether the object is a Job that is suspended, and has not run.
func (o Object) IsUnstartedJob() bool {
	return yamltree.IsTrue(o.Node, "spec", "suspend") && yamltree.Text(o.Node, "status", "startTime") == ""
}

func isFromSnapshot(podSpec *yaml.Node) bool {
	containers := yamltree.Items(yamltree.Get(podSpec, "containers"))
	return len(containers) > 0 && yamltree.Text(containers[0], "image") == Omitted
}

// deferredDigest keeps the template as JSON, which is far smaller than its nodes, until the digest is asked for.
func deferredDigest(template *yaml.Node, isUnstartedJob bool) cluster.Digest {
	if yamltree.IsNull(template) {
		return nil
	}
	text, err := yamltree.JSON(template)
	if err != nil {
		return nil
	}
	return sync.OnceValue(func() string { return digestOf(text, isUnstartedJob) })
}

// digestOf gives a manifest's template the same digest as what the API server stores of it. It leaves out the labels, the placement,
// the requests and the limits, which are compared as they are. Of an unstarted Job it leaves out what may still be changed.
func digestOf(templateJSON []byte, isUnstartedJob bool) string {
	var template corev1.PodTemplateSpec
	if strictjson.UnmarshalCaseSensitivePreserveInts(templateJSON, &template) != nil { // a placeholder stands for a number, most likely
		return ""
	}
	template.Labels = nil
	delete(template.Annotations, RestartedAtKey)
	if isUnstartedJob {
		template.Annotations = nil
		template.Spec.SchedulingGates = nil
	}
	normalizePodSpec(&template.Spec)
	normalized, err := yamltree.Encode(&template)
	if err != nil {
		return ""
	}
	sum := sha256.Sum256([]byte(canonicalText("", normalized)))
	return hex.EncodeToString(sum[:digestBytes])
}

// normalizePodSpec clears what is compared elsewhere, and fills in the defaults that depend on other fields.
func normalizePodSpec(spec *corev1.PodSpec) {
	spec.NodeSelector, spec.Affinity, spec.Tolerations, spec.TopologySpreadConstraints = nil, nil, nil, nil
	spec.Resources, spec.Overhead = nil, nil
	spec.ServiceAccountName = cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount)
	spec.DeprecatedServiceAccount = ""
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			c := &containers[i]
			c.Resources.Requests, c.Resources.Limits = nil, nil
			c.ImagePullPolicy = cmp.Or(c.ImagePullPolicy, defaultPullPolicy(c.Image))
			for j, port := range c.Ports {
				if spec.HostNetwork {
					c.Ports[j].HostPort = cmp.Or(port.HostPort, port.ContainerPort)
				}
			}
		}
	}
	for _, volume := range spec.Volumes {
		if image := volume.Image; image != nil {
			image.PullPolicy = cmp.Or(image.PullPolicy, defaultPullPolicy(image.Reference))
		}
	}
}

func defaultPullPolicy(image string) corev1.PullPolicy {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ":")
	if tag == "latest" || tag == "" && !hasDigest {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

// templateDefaults are the values that the API server fills in, by the key of the parent and the key of the field. A field
// with no parent has its default wherever it is. Source: kubernetes/kubernetes, pkg/apis/core/v1/defaults.go.
var templateDefaults = map[[2]string]string{
	{"spec", "dnsPolicy"}:                        "ClusterFirst",
	{"spec", "restartPolicy"}:                    "Always",
	{"spec", "schedulerName"}:                    corev1.DefaultSchedulerName,
	{"spec", "terminationGracePeriodSeconds"}:    "30",
	{"spec", "volumeMode"}:                       "Filesystem",
	{"", "terminationMessagePath"}:               corev1.TerminationMessagePathDefault,
	{"", "terminationMessagePolicy"}:             "File",
	{"", "timeoutSeconds"}:                       "1",
	{"", "periodSeconds"}:                        "10",
	{"", "successThreshold"}:                     "1",
	{"", "failureThreshold"}:                     "3",
	{"", "defaultMode"}:                          "420",
	{"ports", "protocol"}:                        "TCP",
	{"httpGet", "path"}:                          "/",
	{"httpGet", "scheme"}:                        "HTTP",
	{"grpc", "service"}:                          "",
	{"fieldRef", "apiVersion"}:                   "v1",
	{"resourceFieldRef", "divisor"}:              "0",
	{"fileKeyRef", "optional"}:                   "false",
	{"hostPath", "type"}:                         "",
	{"serviceAccountToken", "expirationSeconds"}: "3600",
	{"podCertificate", "maxExpirationSeconds"}:   "86400",
	{"iscsi", "iscsiInterface"}:                  "default",
	{"rbd", "pool"}:                              "rbd",
	{"rbd", "user"}:                              "admin",
	{"rbd", "keyring"}:                           "/etc/ceph/keyring",
	{"azureDisk", "cachingMode"}:                 "ReadWrite",
	{"azureDisk", "fsType"}:                      "ext4",
	{"azureDisk", "kind"}:                        "Shared",
	{"azureDisk", "readOnly"}:                    "false",
	{"scaleIO", "fsType"}:                        "xfs",
	{"scaleIO", "storageMode"}:                   "ThinProvisioned",
}

func isDefault(parent, key string, value *yaml.Node) bool {
	usual, hasDefault := templateDefaults[[2]string{parent, key}]
	if !hasDefault {
		usual, hasDefault = templateDefaults[[2]string{"", key}]
	}
	return hasDefault && value.Value == usual
}

// canonicalText writes the value of a key with its maps sorted, and without defaults and empty collections. Snapshots hold
// digests of this text, so it must never change.
func canonicalText(key string, n *yaml.Node) string {
	var parts []string
	switch {
	case yamltree.IsNull(n):
	case yamltree.IsMap(n):
		for field, value := range yamltree.Entries(n) {
			if text := canonicalText(field, value); text != "" && !isDefault(key, field, value) {
				parts = append(parts, strconv.Quote(field)+":"+text)
			}
		}
		slices.Sort(parts)
	case yamltree.IsList(n):
		for _, item := range n.Content {
			parts = append(parts, canonicalText(key, item))
		}
	case key == "sizeLimit" || key == "divisor" || key == "storage":
		if quantity, err := resource.ParseQuantity(n.Value); err == nil {
			return strconv.FormatFloat(quantity.AsFloat64Slow(), 'g', -1, 64)
		}
		return strconv.Quote(n.Value)
	default:
		return strconv.Quote(n.Value)
	}
	if len(parts) == 0 {
		return ""
	}
	return "(" + strings.Join(parts, ",") + ")"
}
