package generate

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"pgregory.net/rapid"
)

// Driver is the CSI driver that a test must provision volumes for.
const Driver = "disks.example.com"

// A Release is a workload named app that is applied to a namespace with nodes of its own, so that many can share a cluster.
//
// What becomes of it does not depend on the scheduler's choice among equal nodes: all its pods are of one size, and an
// update changes that only if the old pods go first.
type Release struct {
	Namespace string
	Nodes     []ReleaseNode

	Kind     string
	Replicas int
	Strategy string // as YAML
	Parallel bool
	CPU      string // the limit, which is also the request; "" for none
	Apart    string // the topology key of its anti-affinity to itself
	Priority string // high, polite (high, and never preempts), missing, or ""

	Volume string // template, ephemeral, exclusive (one ReadWriteOncePod claim), missing, or ""
	Class  string // zonal, zone-a, immediate, local or missing

	Admission string // what the namespace adds or limits: selector, tolerations, default-cpu, max-cpu, or ""
	Quota     string // as YAML

	RunningReplicas int // of the revision that runs before; 0 if there is none
}

// A ReleaseNode is a node of a Release.
type ReleaseNode struct {
	Name, Zone   string
	CPU, BusyCPU int // BusyCPU is the request of a pod with no priority in the namespace default
	Tainted      bool
	AttachLimit  int
	LocalVolumes int
}

// NewRelease draws a release.
func NewRelease(t *rapid.T, namespace string) Release {
	r := Release{
		Namespace: namespace,
		Kind: OneOf(t, "Deployment", "Deployment", "Deployment", "Deployment",
			"StatefulSet", "StatefulSet", "StatefulSet", "DaemonSet", "DaemonSet", "Job"),
		Replicas:  OneOf(t, 1, 2, 3, 4),
		CPU:       OneOf(t, "1", "1", "1", "2", "2", "2", ""),
		Priority:  OneOf(t, "", "high", OneOf(t, "", "", "high", "polite", "polite", "missing")),
		Admission: OneOf(t, "", OneOf(t, "selector", "tolerations", "tolerations", "default-cpu", "max-cpu")),
		Class:     OneOf(t, "zonal", "zonal", "zonal", "zone-a", "immediate", "immediate", "missing"),
	}
	for i := range OneOf(t, 2, 3) {
		r.Nodes = append(r.Nodes, ReleaseNode{
			Name:         fmt.Sprint(namespace, "-node-", i),
			Zone:         []string{"a", "b", "a"}[i],
			CPU:          OneOf(t, 2, 3, 4),
			BusyCPU:      OneOf(t, 0, 1, 2, 2),
			Tainted:      OneOf(t, true, false, false, false, false),
			AttachLimit:  OneOf(t, 1, 2, 16),
			LocalVolumes: OneOf(t, 0, 1, 2),
		})
	}
	r.drawForKind(t)
	if r.Kind != "DaemonSet" { // which of a daemon's pods a quota refuses is chance
		r.Apart = OneOf(t, "", "", "", "", "kubernetes.io/hostname", "topology.kubernetes.io/zone")
		r.Quota = OneOf(t, "", "", OneOf(t, `{pods: "2"}`, `{pods: "4"}`, `{requests.cpu: "4"}`))
	}
	if r.Kind != "Job" {
		r.RunningReplicas = OneOf(t, 0, 0, r.Replicas-1, r.Replicas, r.Replicas)
	}
	return r
}

func (r *Release) drawForKind(t *rapid.T) {
	const (
		surge   = "{rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"
		noSurge = "{rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"
	)
	switch r.Kind {
	case "Deployment":
		r.Strategy = OneOf(t, "{}", "{}", surge, surge, noSurge, "{type: Recreate}")
		r.Volume = OneOf(t, "", "", OneOf(t, "ephemeral", "ephemeral", "exclusive", "exclusive", "missing"))
	case "StatefulSet":
		r.Parallel = OneOf(t, true, false)
		r.Volume = OneOf(t, "", "template", "template", "template")
		r.Class = OneOf(t, r.Class, r.Class, "local")
	case "DaemonSet":
		r.Strategy = OneOf(t, noSurge, surge)
	case "Job":
		r.Replicas = 1 // check plays one pod of a Job, and names the others as unchecked
		r.Volume = OneOf(t, "", "ephemeral")
	}
}

//go:embed release.tmpl
var releaseTemplates string

// Cluster returns the manifests of all but the workload.
func (r Release) Cluster() string {
	return r.render("cluster", 0)
}

// Running returns the manifest of the revision that runs before, or "".
func (r Release) Running() string {
	if r.RunningReplicas == 0 {
		return ""
	}
	r.Replicas = r.RunningReplicas
	if r.Strategy == "{type: Recreate}" {
		r.CPU = "1"
	}
	return r.render("workload", 1)
}

// Manifest returns the manifest of the workload, whose pods have the label revision=2.
func (r Release) Manifest() string {
	return r.render("workload", 2)
}

func (r Release) render(name string, revision int) string {
	data := struct {
		Release
		Revision int
		Driver   string
	}{r, revision, Driver}
	var text strings.Builder
	if err := template.Must(template.New("").Parse(releaseTemplates)).ExecuteTemplate(&text, name, data); err != nil {
		panic(err) // the template is fixed
	}
	return text.String()
}

// SharedByReleases returns the manifests of the classes that every Release may name.
func SharedByReleases() string {
	return Release{}.render("shared", 0)
}
