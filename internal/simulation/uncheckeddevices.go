package simulation

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// uncheckedOfFields returns the fields of a pod's spec that are not played out.
func uncheckedOfFields(s *cluster.Snapshot, spec *cluster.PodSpec) []Unchecked {
	var found []Unchecked
	for _, field := range spec.Unmodelled {
		if isJudged := field.Field == "resourceClaims" && len(spec.DeviceClaims) > 0 && s.Given.Has(cluster.KindResourceSlice); !isJudged {
			found = append(found, Unchecked{UncheckedField, field.String()})
		}
	}
	return found
}

// uncheckedOfDevices returns what was not judged of the device claims of some pods. With no ResourceSlice, the whole field is unchecked.
func uncheckedOfDevices(s *cluster.Snapshot, pods []*cluster.Pod) []Unchecked {
	if !s.Given.Has(cluster.KindResourceSlice) {
		return nil
	}
	var found []Unchecked
	for _, pod := range pods {
		if node := s.Node(pod.Node); len(pod.DeviceClaims) > 0 && node != nil && node.LacksSlices() {
			found = append(found, Unchecked{Kind: UncheckedNewDevices})
		}
		for _, gap := range scheduler.DeviceGaps(s, pod) {
			switch {
			case gap.AsksMore:
				found = append(found, Unchecked{UncheckedDeviceSelector, string(gap.Kind) + " " + gap.Name})
			case gap.Kind == "":
				found = append(found, Unchecked{UncheckedDeviceCount, gap.Name})
			default:
				found = append(found, Unchecked{UncheckedDeviceKind, string(gap.Kind)})
			}
		}
	}
	return found
}
