// Package plugin recognises the pods that other pods wait for: network agents, cloud controllers, CSI drivers and device plugins.
//
// A CSI driver is named by the first of these that tells: a flag such as --drivername, the folder of its socket, the same workload in
// the cluster, a named workload with the same socket or image, the CSIDriver that its image or folder is named after, the only driver.
package plugin

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// A Candidate is a pod, or a workload with a pod template.
type Candidate struct {
	Name     string
	Object   *yaml.Node // the pod or the workload, for its annotations
	Template *yaml.Node // the map with the pod's metadata and spec; nil if an operator makes them
	IsDaemon bool       // it is a DaemonSet, a DaemonSet's pod or a static pod
	IsJob    bool       // it runs to an end
	IsPruned bool       // it is from a snapshot
}

// Recognize returns what the candidate does for other pods, or nil. NameDrivers names the drivers that one pod does not tell.
func Recognize(c Candidate) (*cluster.Plugin, error) {
	if stated := cmp.Or(annotation(c.Object, ProvidesKey), annotation(c.Template, ProvidesKey)); stated != nil {
		p, err := readStated(stated)
		if err != nil {
			return nil, err
		}
		return withClusterDNS(p, c), nil
	}
	if c.IsPruned {
		return readRecord(annotation(c.Object, RecordKey))
	}
	if c.IsJob || c.Template == nil {
		return nil, nil
	}
	t := readTraits(c)
	var p cluster.Plugin
	for _, e := range known().Plugins {
		if e.matches(&t) {
			e.addTo(&p)
		}
	}
	if !initializesNodes(t.flags) {
		p.Provides = slices.DeleteFunc(p.Provides, func(provision cluster.Provision) bool { return provision.Kind == cluster.NeedCloud })
	}
	if len(p.Provides) == 0 && p.Makes == "" {
		return nil, nil
	}
	if slices.ContainsFunc(p.Provides, lacksDriver) {
		p.Hints = t.driverHints()
		p = *withDriver(&p, t.driver(p.Hints))
	}
	return withClusterDNS(&p, c), nil
}

func annotation(object *yaml.Node, key string) *yaml.Node {
	return yamltree.Get(object, "metadata", "annotations", key)
}

// initializesNodes reports whether the flags of a cloud controller leave its node controller on.
func initializesNodes(flags []string) bool {
	list, isGiven := flagValue(flags, "--controllers")
	if !isGiven {
		return true
	}
	controllers := strings.Split(list, ",")
	has := func(name string) bool {
		return slices.Contains(controllers, name) || slices.Contains(controllers, name+"-controller")
	}
	return has("cloud-node") || has("*") && !has("-cloud-node")
}

// withClusterDNS adds to a cloud controller's needs the DNS by which it finds its cloud.
func withClusterDNS(p *cluster.Plugin, c Candidate) *cluster.Plugin {
	spec := yamltree.Get(c.Template, "spec")
	policy := corev1.DNSPolicy(cmp.Or(yamltree.Text(spec, "dnsPolicy"), string(corev1.DNSClusterFirst)))
	usesDNS := policy == corev1.DNSClusterFirstWithHostNet || policy == corev1.DNSClusterFirst && !yamltree.IsTrue(spec, "hostNetwork")
	if cloud, isCloud := p.ProvisionOf(cluster.Need{Kind: cluster.NeedCloud}); isCloud && !cloud.OwnNodeOnly && spec != nil && usesDNS {
		p.Needs = append(p.Needs, cluster.Need{Kind: cluster.NeedDNS})
	}
	return p
}

// provide adds a need to what a plugin provides. Some kinds only ever serve their own node.
func provide(p *cluster.Plugin, need cluster.Need, ownNodeOnly bool) {
	perNode := []cluster.NeedKind{cluster.NeedNetwork, cluster.NeedVolumes, cluster.NeedDevices, cluster.NeedTaintRemover}
	ownNodeOnly = ownNodeOnly || slices.Contains(perNode, need.Kind)
	if i := slices.IndexFunc(p.Provides, func(other cluster.Provision) bool { return other.Need == need }); i >= 0 {
		p.Provides[i].OwnNodeOnly = p.Provides[i].OwnNodeOnly || ownNodeOnly
		return
	}
	p.Provides = append(p.Provides, cluster.Provision{Need: need, OwnNodeOnly: ownNodeOnly})
}

// parseNeed reads KIND or KIND:NAME.
func parseNeed(text string) cluster.Need {
	kind, name, _ := strings.Cut(text, ":")
	return cluster.Need{Kind: cluster.NeedKind(kind), Name: name}
}
