package inventory

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// PodClaimAnnotation names the entry of a pod's resourceClaims for which a claim was made from a template.
const PodClaimAnnotation = "resource.kubernetes.io/pod-claim-name"

func readResourceSlice(o workload.Object) (cluster.Object, error) {
	spec := yamltree.Get(o.Node, "spec")
	devices := yamltree.Items(yamltree.Get(spec, "devices"))
	isUncountable := func(device *yaml.Node) bool {
		device = cmp.Or(yamltree.Get(device, "basic"), device) // as it is written in v1beta1
		return yamltree.IsTrue(device, "allowMultipleAllocations") || hasItems(device, "taints") || hasItems(device, "consumesCounters")
	}
	return &cluster.ResourceSlice{
		Name:          o.Name,
		Driver:        yamltree.Text(spec, "driver"),
		Pool:          yamltree.Text(spec, "pool", "name"),
		Generation:    *cmp.Or(numberAt(spec, "pool", "generation"), new(0)),
		Node:          yamltree.Text(spec, "nodeName"),
		Devices:       len(devices),
		IsUncountable: slices.ContainsFunc(devices, isUncountable),
	}, nil
}

func hasItems(n *yaml.Node, key string) bool {
	return len(yamltree.Items(yamltree.Get(n, key))) > 0
}

func readDeviceClass(o workload.Object) (cluster.Object, error) {
	return &cluster.DeviceClass{Name: o.Name, DeviceSelector: readDeviceSelectors(yamltree.Get(o.Node, "spec"))}, nil
}

// readResourceClaim reads a ResourceClaim or a ResourceClaimTemplate.
func readResourceClaim(o workload.Object) (cluster.Object, error) {
	claim := &cluster.ResourceClaim{Kind: cluster.Kind(o.Kind)}
	claim.Namespace = o.Namespace
	claim.Name = o.Name
	spec := yamltree.Get(o.Node, "spec")
	if claim.Kind == cluster.KindResourceClaimTemplate {
		spec = yamltree.Get(spec, "spec")
	}
	if owner := o.Owner(); owner.Kind == "Pod" {
		claim.Pod = owner.Name
		claim.PodEntry = o.Annotation(PodClaimAnnotation)
	}
	for _, n := range yamltree.Items(yamltree.Get(spec, "devices", "requests")) {
		request, err := readDeviceRequest(n)
		if err != nil {
			return nil, err
		}
		request.AsksMore = request.AsksMore || hasItems(yamltree.Get(spec, "devices"), "constraints")
		claim.Requests = append(claim.Requests, request)
	}
	for _, result := range yamltree.Items(yamltree.Get(o.Node, "status", "allocation", "devices", "results")) {
		if claim.Allocated == nil {
			claim.Allocated = map[string]int{}
		}
		if !yamltree.IsTrue(result, "adminAccess") {
			claim.Allocated[yamltree.Text(result, "driver")]++
		}
	}
	return claim, nil
}

func readDeviceRequest(n *yaml.Node) (cluster.DeviceRequest, error) {
	n = cmp.Or(yamltree.Get(n, "exactly"), n) // as it is written in v1beta1
	request := cluster.DeviceRequest{
		Class:          yamltree.Text(n, "deviceClassName"),
		DeviceSelector: readDeviceSelectors(n),
		Count:          *cmp.Or(numberAt(n, "count"), new(1)),
		TakesEach:      yamltree.Text(n, "allocationMode") == "All",
	}
	if request.Count < 0 {
		return request, yamltree.Errorf(yamltree.Get(n, "count"), "count: want a number of devices above 0")
	}
	if yamltree.IsTrue(n, "adminAccess") {
		request.Class = ""
	}
	isCountUnreadable := yamltree.Text(n, "count") != "" && numberAt(n, "count") == nil
	request.AsksMore = request.AsksMore || request.Class == "" || isCountUnreadable || !yamltree.IsNull(yamltree.Get(n, "capacity"))
	return request, nil
}

func readDeviceSelectors(parent *yaml.Node) cluster.DeviceSelector {
	var all cluster.DeviceSelector
	for _, n := range yamltree.Items(yamltree.Get(parent, "selectors")) {
		all = both(all, ReadDeviceExpression(yamltree.Text(n, "cel", "expression")))
	}
	return all
}

func both(a, b cluster.DeviceSelector) cluster.DeviceSelector {
	disagree := a.Driver != "" && b.Driver != "" && a.Driver != b.Driver
	return cluster.DeviceSelector{Driver: cmp.Or(a.Driver, b.Driver), AsksMore: a.AsksMore || b.AsksMore || disagree}
}

var driverTest = pattern.Lazy(`^\s*device\.driver\s*==\s*["']([\w.-]+)["']\s*$|^\s*["']([\w.-]+)["']\s*==\s*device\.driver\s*$`)

// topLevel returns an expression without what is between its parentheses and brackets.
func topLevel(expression string) string {
	var top strings.Builder
	depth := 0
	for _, r := range expression {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
			top.WriteByte('#')
		case depth == 0:
			top.WriteRune(r)
		}
	}
	return top.String()
}

// ReadDeviceExpression finds the driver that an expression in CEL requires, in one of the terms that && joins at its top.
func ReadDeviceExpression(expression string) cluster.DeviceSelector {
	expression = topLevel(expression)
	if strings.ContainsAny(expression, "|?") || strings.Contains(expression, "//") {
		return cluster.DeviceSelector{AsksMore: true}
	}
	var all cluster.DeviceSelector
	for term := range strings.SplitSeq(expression, "&&") {
		if match := driverTest().FindStringSubmatch(term); match != nil {
			all = both(all, cluster.DeviceSelector{Driver: match[1] + match[2]})
		} else if strings.TrimSpace(term) != "true" {
			all.AsksMore = true
		}
	}
	return all
}
