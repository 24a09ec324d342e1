package workload

import (
	"fmt"
	"slices"
	"testing"

	"placement.fn/set-placement/internal/cluster"
)

func controllerWith(kind, spec string) string {
	return fmt.Sprintf("{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {template: {spec: {}}, %s}}", kind, spec)
}

func TestReplicas(t *testing.T) {
	row := forWidgets(RowSpec{Path: "spec", Replicas: "spec.size|2 * spec.shards"})
	for name, test := range map[string]struct {
		object string
		want   int
	}{
		"no count is 1":                    {controllerWith("Deployment", ""), 1},
		"a count of 0 stays 0":             {controllerWith("Deployment", "replicas: 0"), 0},
		"a placeholder counts as 1":        {controllerWith("Deployment", "replicas: $COUNT"), 1},
		"a row multiplies its factors":     {widgetWith("{size: 3, shards: 4}"), 12},
		"a missing factor has its default": {widgetWith("{shards: 4}"), 8},
	} {
		if got := onlyWorkload(t, test.object, row).Describe().Replicas; got != test.want {
			t.Errorf("%s: got %d", name, got)
		}
	}
}

func TestStrategy(t *testing.T) {
	for name, test := range map[string]struct {
		kind, spec         string
		surge, unavailable string
		rolling, keepsOld  bool
	}{
		"a Deployment rolls by quarters":     {"Deployment", "", "25%", "25%", true, false},
		"a limit replaces its default":       {"Deployment", "strategy: {rollingUpdate: {maxSurge: 2}}", "2", "25%", true, false},
		"Recreate does not roll":             {"Deployment", "strategy: {type: Recreate}", "25%", "25%", false, false},
		"a DaemonSet has no surge":           {"DaemonSet", "", "0", "1", true, false},
		"a partition keeps old pods running": {"StatefulSet", "updateStrategy: {rollingUpdate: {partition: 1}}", "0", "1", true, true},
	} {
		got := onlyWorkload(t, controllerWith(test.kind, test.spec)).Describe().Strategy
		hasLimits := got.MaxSurge.String() == test.surge && got.MaxUnavailable.String() == test.unavailable
		if !hasLimits || got.Rolling != test.rolling || got.KeepsOld != test.keepsOld {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestHostPorts(t *testing.T) {
	port80 := []cluster.Port{{Number: "80", Protocol: "TCP"}}
	for name, test := range map[string]struct {
		spec string
		want []cluster.Port
	}{
		"a container's port is not the node's": {"{containers: [{ports: [{containerPort: 80}]}]}", nil},
		"hostNetwork makes it the node's":      {"{hostNetwork: true, containers: [{ports: [{containerPort: 80}]}]}", port80},
		"0.0.0.0 is every address":             {"{containers: [{ports: [{hostPort: 80, hostIP: 0.0.0.0}]}]}", port80},
		"an init container holds no port":      {"{initContainers: [{ports: [{hostPort: 80}]}]}", nil},
		"a sidecar holds its port":             {"{initContainers: [{restartPolicy: Always, ports: [{hostPort: 80}]}]}", port80},
	} {
		if got := onlyWorkload(t, podWith(test.spec)).Describe().Spec.Ports; !slices.Equal(got, test.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWhichDisksAreExclusive(t *testing.T) {
	for volume, want := range map[string]bool{
		"awsElasticBlockStore: {volumeID: a, readOnly: true}": true,
		"gcePersistentDisk: {pdName: a}":                      true,
		"gcePersistentDisk: {pdName: a, readOnly: true}":      false,
		"cinder: {volumeID: a}":                               false,
	} {
		disks := onlyWorkload(t, podWith("{volumes: [{"+volume+"}]}")).Describe().Spec.Disks
		if len(disks) != 1 || disks[0].ID != "a" || disks[0].Exclusive != want {
			t.Errorf("%s: got %+v", volume, disks)
		}
	}
}

func TestAClaimTemplateReplacesTheVolumeOfItsName(t *testing.T) {
	got := onlyWorkload(t, `
apiVersion: apps/v1
kind: StatefulSet
spec:
  volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: fast}}]
  template:
    spec:
      volumes:
      - {name: data, persistentVolumeClaim: {claimName: replaced}}
      - {name: logs, persistentVolumeClaim: {claimName: kept}}
`).Describe()
	if !slices.Equal(got.Spec.ClaimNames, []string{"kept"}) || len(got.ClaimTemplates) != 1 || *got.ClaimTemplates[0].Class != "fast" {
		t.Errorf("got the claims %q and the templates %+v", got.Spec.ClaimNames, got.ClaimTemplates)
	}
}

func TestReadResources(t *testing.T) {
	requesting := func(cpu string) string {
		return "{containers: [{image: web, resources: {requests: {cpu: " + cpu + "}}}]}"
	}
	for name, test := range map[string]struct {
		object           string
		isUnknown, fails bool
	}{
		"a quantity is read":                          {podWith(requesting("100m")), false, false},
		"a placeholder is unknown":                    {podWith(requesting("$CPU")), true, false},
		"a bad quantity is an error in a Pod":         {podWith(requesting("much")), false, true},
		"a bad quantity is unknown in a custom kind":  {widgetWith(requesting("much")), true, false},
		"a custom kind with no containers is unknown": {widgetWith("{}"), true, false},
	} {
		got, err := onlyWorkload(t, test.object, forWidgets(RowSpec{Path: "spec"})).ReadResources()
		if got.Unknown != test.isUnknown || (err != nil) != test.fails {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
