package admission_test

import (
	"strings"
	"testing"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func enforcing(level, version string) string {
	const key = "pod-security.kubernetes.io/enforce"
	return Object("Namespace", "default, labels: {"+key+": '"+level+"', "+key+"-version: "+version+"}", "")
}

func TestPodSecurity(t *testing.T) {
	const (
		plain     = "containers: [{name: main}]"
		hostProbe = "containers: [{name: main, livenessProbe: {tcpSocket: {host: other, port: 80}}}]"
		secure    = "securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, " +
			"containers: [{name: main, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]"
	)
	for _, test := range []struct{ level, version, spec, want string }{
		{"privileged", "latest", "hostPID: true", ""},
		{"${LEVEL}", "latest", "hostPID: true", ""},
		{"baseline", "latest", plain, ""},
		{"baseline", "latest", "hostPID: true", "host namespaces"},
		{"baseline", "latest", "volumes: [{name: logs, hostPath: {path: /var/log}}]", "hostPath volumes"},
		{"baseline", "latest", "initContainers: [{name: init, securityContext: {privileged: true}}]", "privileged"},
		{"baseline", "latest", hostProbe, "probe or lifecycle host"},
		{"baseline", "v1.33", hostProbe, ""},
		{"restricted", "latest", secure + ", volumes: [{name: token, projected: {}}]", ""},
		{"restricted", "latest", secure + ", volumes: [{name: share, nfs: {server: a}}]", "restricted volume types"},
		{"restricted", "latest", plain, "allowPrivilegeEscalation != false, unrestricted capabilities, runAsNonRoot != true, seccompProfile"},
	} {
		_, refusal := admit(t, test.spec, enforcing(test.level, test.version))
		violation, _ := refusal.(admission.ViolatesPodSecurity)
		if got := strings.Join(violation.Violations.ForbiddenReasons, ", "); got != test.want {
			t.Errorf("%s at %s:%s: got %q, want %q", test.spec, test.level, test.version, got, test.want)
		}
	}
}

func TestAPodOfTheClusterIsHeldToPodSecurity(t *testing.T) {
	c := Cluster(t, enforcing("baseline", "latest"), Pod("a, annotations: {container.apparmor.security.beta.kubernetes.io/main: unconfined}", CPU(1)))
	if _, refusal := admission.Admit(cluster.NewSnapshot(c).Catalog, "default", *c.Pods[0].PodSpec); refusal == nil {
		t.Error("want the pod refused")
	}
}

func TestAnOlderSnapshotHidesTheSecurityContexts(t *testing.T) {
	const older = "containers: [{name: main, image: omitted}]"
	catalog := cluster.NewSnapshot(Cluster(t, enforcing("restricted", "latest"))).Catalog
	for spec, isUnknown := range map[string]bool{older: true, older + ", securityContext: {}": false} {
		admitted, refusal := admission.Admit(catalog, "default", template(t, spec))
		if admission.IsSecurityUnknown(catalog, "default", admitted) != isUnknown || (refusal == nil) != isUnknown {
			t.Errorf("%s: got the refusal %v", spec, refusal)
		}
	}
}

func TestDeviceClaims(t *testing.T) {
	const usesGPU = "containers: [{name: main, resources: {claims: [{name: gpu}]}}]"
	for spec, want := range map[string]string{
		"resourceClaims: [{name: gpu, resourceClaimTemplateName: a}], " + usesGPU:           "",
		"resourceClaims: [{name: gpu}]":                                                     "resourceClaims[0]",
		"resourceClaims: [{name: gpu, resourceClaimName: a, resourceClaimTemplateName: a}]": "resourceClaims[0]",
		"resourceClaims: [{name: other, resourceClaimName: a}], " + usesGPU:                 "containers[main].resources.claims",
	} {
		got := ""
		if _, refusal := admit(t, spec); refusal != nil {
			got = refusal.(admission.InvalidField).Field
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
