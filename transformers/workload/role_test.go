package workload

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func TestRoleOf(t *testing.T) {
	for text, want := range map[string]Role{
		"{apiVersion: v1, kind: Secret, metadata: {name: a}}":                                              Deployed,
		"{apiVersion: batch/v1, kind: Job, metadata: {generateName: a-}}":                                  Deployed,
		"{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}}":           Deployed,
		"{apiVersion: example.com/v1, kind: Config, metadata: {name: a}, spec: {patch: {$patch: delete}}}": Deployed,
		"{password: a}": Local,
		"{apiVersion: v1, kind: Config, users: []}":                                                                  Local,
		"{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, metadata: {name: a}}":                       Local,
		"{apiVersion: placement.fn/v1, kind: SetPlacement, metadata: {name: a}}":                                     Local,
		"{apiVersion: builtin, kind: SecretGenerator, metadata: {name: a}}":                                          Local,
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, $patch: delete}":                               Local,
		"{apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {config.kubernetes.io/local-config: yes}}}": Local,
		"{apiVersion: v1, kind: Config, metadata: {name: a}}":                                                        Local,
		"{apiVersion: skaffold/v4, kind: Config, metadata: {name: a}}":                                               Local,
		"{apiVersion: apps/v1, kind: Deployment, spec: {}}":                                                          Malformed,
		"{apiVersion: k3d.io/v1alpha5, kind: Simple, metadata: {name: a}, token: a}":                                 Local,
		"{apiVersion: kubeadm.k8s.io/v1beta4, kind: InitConfiguration, metadata: {name: a}}":                         Local,
		"{apiVersion: k0sctl.k0sproject.io/v1beta1, kind: Cluster, metadata: {name: a}, spec: {}}":                   Local,
		"{apiVersion: v2, name: chart}":                                                                              Local,
		"{apiVersion: k0s.k0sproject.io/v1beta1, kind: ClusterConfig, metadata: {name: a}}":                          Deployed,
		"{apiVersion: v1, kind: Servce, metadata: {name: a}}":                                                        Malformed,
		"{apiVersion: v1, Kind: Service, metadata: {name: a}}":                                                       Malformed,
		"{apiVersion: v1, kind: ConfigMap, metdata: {name: a}}":                                                      Malformed,
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: []}":                                          Malformed,
	} {
		if got := RoleOf(yaml.MustParse(text).YNode()); got != want {
			t.Errorf("%s: got the role %d, want %d", text, got, want)
		}
	}
}
