package plugin

import (
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"placement.fn/set-placement/internal/cluster"
)

func hasDriverKind(p cluster.Provision) bool {
	return p.Kind == cluster.NeedVolumes || p.Kind == cluster.NeedProvisioner || p.Kind == cluster.NeedAttacher
}

func lacksDriver(p cluster.Provision) bool {
	return hasDriverKind(p) && p.Name == ""
}

func isDriverName(text string) bool {
	return len(validation.IsDNS1123Subdomain(strings.ToLower(text))) == 0
}

// driverOf returns "" if the plugin names no driver.
func driverOf(p *cluster.Plugin) string {
	if i := slices.IndexFunc(p.Provides, hasDriverKind); i >= 0 {
		return p.Provides[i].Name
	}
	return ""
}

// withDriver returns a copy of the plugin, with this driver where it lacks a name.
func withDriver(p *cluster.Plugin, driver string) *cluster.Plugin {
	named := *p
	named.Provides = slices.Clone(p.Provides)
	for i := range named.Provides {
		if lacksDriver(named.Provides[i]) {
			named.Provides[i].Name = driver
		}
	}
	return &named
}

// WithDriverOf returns the plugin with the driver of the same workload in the cluster, if it names none itself. Both may be nil.
func WithDriverOf(p, live *cluster.Plugin) *cluster.Plugin {
	if p == nil || live == nil || !slices.ContainsFunc(p.Provides, lacksDriver) {
		return p
	}
	return withDriver(p, driverOf(live))
}

func (t *traits) driverHints() cluster.DriverHints {
	images := slices.DeleteFunc(slices.Clone(t.repositories), func(repository string) bool { return known().Sidecars.match(path.Base(repository)) })
	hints := cluster.DriverHints{Images: strings.Join(sets.List(sets.New(images...)), " ")}
	socket := cleanPath(t.flag("--kubelet-registration-path"))
	for _, hostPath := range append([]string{path.Dir(socket)}, t.hostPaths...) {
		_, below, _ := strings.Cut(hostPath, "plugins/")
		if folder, _, _ := strings.Cut(below, "/"); folder != "" && folder != "kubernetes.io" {
			hints.SocketFolder = folder
			break
		}
	}
	return hints
}

// driver returns the name that the pod itself tells, or "". A socket's folder is the name by convention, if it looks like a domain.
func (t *traits) driver(hints cluster.DriverHints) string {
	var names []string
	for _, flag := range known().DriverFlags {
		names = append(names, t.flag(flag))
	}
	for _, variable := range known().DriverVariables {
		names = append(names, t.variable(variable))
	}
	for _, name := range append(names, hints.SocketFolder) {
		if strings.Contains(name, ".") && isDriverName(name) {
			return name
		}
	}
	return ""
}

// NameDrivers returns the plugins, with a named copy in place of each plugin whose driver the other plugins or the objects tell.
// A plugin may be nil.
func NameDrivers(plugins []*cluster.Plugin, objects []cluster.Object) []*cluster.Plugin {
	plugins = slices.Clone(plugins)
	declared := sets.New[string]()
	for _, driver := range cluster.ObjectsOf[*cluster.CSIDriver](objects) {
		declared.Insert(driver.Name)
	}
	for _, node := range cluster.ObjectsOf[*cluster.CSINode](objects) {
		declared.Insert(slices.Collect(maps.Keys(node.Drivers))...)
	}
	for _, guess := range []func(*namer, *cluster.Plugin) sets.Set[string]{
		(*namer).bySocket, (*namer).byImage, (*namer).byWord, (*namer).bySocket, (*namer).byImage, (*namer).bySoleDriver,
	} {
		n := newNamer(plugins, declared)
		for i, p := range plugins {
			if p == nil || p.IsStated || !slices.ContainsFunc(p.Provides, lacksDriver) {
				continue
			}
			if drivers := guess(n, p); len(drivers) == 1 {
				plugins[i] = withDriver(p, drivers.UnsortedList()[0])
			}
		}
	}
	return plugins
}

// A namer finds the drivers that a plugin may belong to.
type namer struct {
	drivers  sets.Set[string] // of the objects and the named plugins
	provided sets.Set[cluster.Need]
	named    sets.Set[namedHints]
}

type namedHints struct {
	cluster.DriverHints
	driver string
}

func newNamer(plugins []*cluster.Plugin, declared sets.Set[string]) *namer {
	n := &namer{drivers: declared.Clone(), provided: sets.New[cluster.Need](), named: sets.New[namedHints]()}
	for _, p := range plugins {
		if p == nil || driverOf(p) == "" {
			continue
		}
		n.drivers.Insert(driverOf(p))
		n.named.Insert(namedHints{p.Hints, driverOf(p)})
		for _, provision := range p.Provides {
			n.provided.Insert(provision.Need)
		}
	}
	return n
}

func (n *namer) driversWith(isAlike func(cluster.DriverHints) bool) sets.Set[string] {
	drivers := sets.New[string]()
	for other := range n.named {
		if isAlike(other.DriverHints) {
			drivers.Insert(other.driver)
		}
	}
	return drivers
}

func (n *namer) bySocket(p *cluster.Plugin) sets.Set[string] {
	return n.driversWith(func(other cluster.DriverHints) bool {
		return other.SocketFolder != "" && other.SocketFolder == p.Hints.SocketFolder
	})
}

func (n *namer) byImage(p *cluster.Plugin) sets.Set[string] {
	images := sets.New(strings.Fields(p.Hints.Images)...)
	return n.driversWith(func(other cluster.DriverHints) bool {
		hasOtherSocket := p.Hints.SocketFolder != "" && other.SocketFolder != "" && other.SocketFolder != p.Hints.SocketFolder
		return !hasOtherSocket && images.HasAny(strings.Fields(other.Images)...)
	})
}

// byWord finds nfs.csi.k8s.io for the image nfsplugin: the first word of the driver's name, after any "csi".
func (n *namer) byWord(p *cluster.Plugin) sets.Set[string] {
	names := []string{p.Hints.SocketFolder}
	for image := range strings.FieldsSeq(p.Hints.Images) {
		names = append(names, path.Base(image))
	}
	text := "-" + strings.ReplaceAll(strings.Join(names, "-"), "plugin", "") + "-"
	drivers := n.lacking(p)
	for driver := range drivers {
		word, _, _ := strings.Cut(strings.TrimPrefix(driver, "csi."), ".")
		if word == "driver" || !strings.Contains(text, "-"+word+"-") {
			drivers.Delete(driver)
		}
	}
	return drivers
}

func (n *namer) bySoleDriver(p *cluster.Plugin) sets.Set[string] {
	if len(n.drivers) != 1 {
		return nil
	}
	return n.lacking(p)
}

// lacking returns the drivers for which no named plugin does what this plugin does.
func (n *namer) lacking(p *cluster.Plugin) sets.Set[string] {
	drivers := n.drivers.Clone()
	for driver := range drivers {
		isProvided := func(provision cluster.Provision) bool {
			return n.provided.Has(cluster.Need{Kind: provision.Kind, Name: driver})
		}
		if slices.ContainsFunc(p.Provides, isProvided) {
			drivers.Delete(driver)
		}
	}
	return drivers
}
