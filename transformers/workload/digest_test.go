package workload

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func digestOfTemplate(metadata, container, spec string) string {
	template := "{metadata: {" + metadata + "}, spec: {containers: [{name: main, " + container + "}], " + spec + "}}"
	return LiveDigest(yaml.MustParse("{spec: {template: " + template + "}}").YNode()).Text()
}

func TestWhatChangesADigest(t *testing.T) {
	const image, volume = "image: 'app:1'", "volumes: [{name: v, emptyDir: {sizeLimit: 1Gi}}]"
	first := digestOfTemplate("", image, volume)
	for _, test := range []struct {
		metadata, container, spec string
		differs                   bool
	}{
		{"creationTimestamp: null", image + ", imagePullPolicy: IfNotPresent, terminationMessagePolicy: File, resources: {}", volume, false},
		{"", image, volume + ", dnsPolicy: ClusterFirst, securityContext: {}, hostPID: false, terminationGracePeriodSeconds: 30", false},
		{"", image, "volumes: [{name: v, emptyDir: {sizeLimit: 1073741824}}]", false},
		{"annotations: {kubectl.kubernetes.io/restartedAt: now}", image, volume, false},
		{"labels: {a: b}", image, volume + ", nodeSelector: {a: b}", false},
		{"", "image: 'app:2'", volume, true},
		{"", image + ", imagePullPolicy: Always", volume, true},
		{"", image + ", env: [{name: A}]", volume, true},
		{"", image + ", args: ['']", volume, true},
		{"annotations: {checksum: a}", image, volume, true},
		{"", image, "volumes: [{name: v, emptyDir: {sizeLimit: 2Gi}}]", true},
		{"", image, volume + ", terminationGracePeriodSeconds: 0", true},
		{"", image, volume + ", automountServiceAccountToken: false", true},
	} {
		if got := digestOfTemplate(test.metadata, test.container, test.spec); got == "" || (got != first) != test.differs {
			t.Errorf("%+v: got %q beside %q", test, got, first)
		}
	}
}

func TestATemplateThatCannotBeReadHasNoDigest(t *testing.T) {
	if got := digestOfTemplate("", "ports: [{containerPort: '${PORT}'}]", ""); got != "" {
		t.Errorf("got %q", got)
	}
}

// Snapshots hold digests. If this one changes, each of their workloads seems to have a new template.
func TestADigestIsTheSameInEveryRelease(t *testing.T) {
	const want = "776d"
	container := "image: app, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}], livenessProbe: {httpGet: {port: 80}}"
	if got := digestOfTemplate("annotations: {a: b}", container, "volumes: [{name: v, emptyDir: {sizeLimit: 1Gi}}]"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
