package argocd

import (
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/pattern"
)

// The name and the server of the cluster that Argo CD runs in.
const (
	ownClusterName   = "in-cluster"
	ownClusterServer = "https://kubernetes.default.svc"
)

// ownServer matches the addresses at which a pod reaches the API server of its own cluster.
var ownServer = pattern.Lazy(`^https://kubernetes\.default(\.svc(\.cluster\.local)?)?$`)

// normalServer is the same for each spelling of a server's address.
func normalServer(server string) string {
	server = strings.TrimSuffix(strings.TrimRight(server, "/"), ":443")
	if ownServer().MatchString(server) {
		return ownClusterServer
	}
	return server
}

// Destination returns the server or the name of the Application's cluster. A cluster of the settings always goes by its name.
func (d Deployer) Destination(o manifest.Object) gitops.Cluster {
	destination := specOf(o).Destination
	name, server := destination.Name, normalServer(destination.Server)
	if server != "" {
		name = ""
	}
	if i := slices.IndexFunc(d.Clusters, func(c gitops.KnownCluster) bool { return c.Name == name || normalServer(c.Server) == server }); i >= 0 {
		name, server = d.Clusters[i].Name, normalServer(d.Clusters[i].Server)
	}
	switch {
	case server == ownClusterServer, server == "" && (name == "" || name == ownClusterName):
		return gitops.Cluster{}
	case name != "":
		return gitops.Cluster{Name: name, NamedBy: "name", Key: name}
	}
	return gitops.Cluster{Name: server, NamedBy: "server", Key: server}
}

// otherNames returns the name and the server of an Application's cluster, as far as the settings and the Secrets tell them.
func (d Deployer) otherNames(o manifest.Object, env gitops.Env) []string {
	var names []string
	destination := d.Destination(o).Name
	for _, c := range d.clustersIn(env) {
		if server := normalServer(c.Server); c.Name == destination || server == destination || destination == "" && server == ownClusterServer {
			names = append(names, c.Name, server)
		}
	}
	if destination == "" {
		names = append(names, ownClusterName, ownClusterServer)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
