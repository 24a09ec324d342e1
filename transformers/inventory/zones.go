package inventory

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
)

// inKnownZones gives a NodePool that lists no zones a machine for each that has a node or a volume, where rules about
// zones can be judged. The machine that it had is left for all other zones.
func inKnownZones(c *cluster.Cluster) []cluster.Machine {
	if !slices.ContainsFunc(c.Machines, func(m cluster.Machine) bool { return m.Chooses(corev1.LabelTopologyZone) }) {
		return c.Machines
	}
	known := map[string]bool{}
	for _, m := range c.Machines {
		known[m.Labels[corev1.LabelTopologyZone]] = true
	}
	for _, volume := range c.Objects.Volumes {
		for _, zone := range volume.NamedZones() {
			known[zone] = true
		}
	}
	delete(known, "")
	var machines []cluster.Machine
	for _, m := range c.Machines {
		if !m.Chooses(corev1.LabelTopologyZone) || len(known) == 0 {
			machines = append(machines, m)
			continue
		}
		zones := slices.Sorted(maps.Keys(known))
		allowed := slices.DeleteFunc(slices.Clone(zones), func(zone string) bool {
			in := placement.Expression{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{zone}}
			return !m.Satisfies([]placement.Expression{in}, in)
		})
		if len(allowed) > 0 {
			machines = append(machines, inEachZone(m, allowed)...)
		}
		m.Choices = append(slices.Clip(m.Choices), placement.Expression{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpNotIn, Values: zones})
		machines = append(machines, m)
	}
	return machines
}

func inEachZone(pool cluster.Machine, zones []string) []cluster.Machine {
	if len(zones) == 0 || !pool.Chooses(corev1.LabelTopologyZone) {
		return []cluster.Machine{pool}
	}
	var machines []cluster.Machine
	for _, zone := range zones {
		m := pool
		m.Labels = maps.Clone(pool.Labels)
		m.Labels[corev1.LabelTopologyZone] = zone
		machines = append(machines, m)
	}
	return machines
}
