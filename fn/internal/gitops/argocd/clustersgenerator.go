package argocd

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/gotemplate"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

type clustersGenerator struct {
	Selector labelSelector
	Values   map[string]string
	FlatList bool
}

type clusterSecret struct {
	Metadata         struct{ Labels, Annotations map[string]string }
	Data, StringData struct{ Name, Server, Project string } // the credentials are never read
}

func isClusterSecret(o manifest.Object) bool {
	return o.Is("", "Secret") && yamltree.Text(o.Node, "metadata", "labels", "argocd.argoproj.io/secret-type") == "cluster"
}

// clusterSecrets returns the Secrets in the ApplicationSet's cluster, or else the Secrets in any file.
func (set *applicationSet) clusterSecrets() []manifest.Object {
	if known := lists.Keep(set.env.Known, isClusterSecret); len(known) > 0 {
		return known
	}
	return lists.Keep(set.env.Written, isClusterSecret)
}

func (set *applicationSet) clusters(g clustersGenerator) ([]parameters, error) {
	const remedy = "Put each cluster's Secret into the repository, unsealed and without its `config`."
	secrets := set.clusterSecrets()
	if len(secrets) == 0 || slices.ContainsFunc(secrets, manifest.Object.IsSealed) {
		unknown := unreachedGenerator{"the clusters whose Secrets cannot be read here", remedy}
		if len(secrets) == 0 && !g.Selector.isEmpty() {
			return nil, unknown
		}
		set.leaveOut(unknown)
	}
	byName := map[string]parameters{}
	hasOwnCluster := false
	for _, o := range slices.DeleteFunc(secrets, manifest.Object.IsSealed) {
		secret := manifest.Decode[clusterSecret](o.Node)
		name, server := secretField(secret.StringData.Name, secret.Data.Name), secretField(secret.StringData.Server, secret.Data.Server)
		hasOwnCluster = hasOwnCluster || ownServer.MatchString(server)
		if g.Selector.matches(secret.Metadata.Labels) {
			byName[name] = clusterParameters(name, server, secretField(secret.StringData.Project, secret.Data.Project))
			byName[name]["metadata"] = secret.metadata()
		}
	}
	if g.Selector.isEmpty() && !hasOwnCluster {
		byName["in-cluster"] = clusterParameters("in-cluster", "https://kubernetes.default.svc", "")
	}
	var all []parameters
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		p, err := set.withValues(set.inItsLanguage(byName[name]), g.Values)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	if g.FlatList {
		return []parameters{set.inItsLanguage(parameters{"clusters": lists.Map(all, func(p parameters) any { return map[string]any(p) })})}, nil
	}
	return all, nil
}

func clusterParameters(name, server, project string) parameters {
	return parameters{"name": name, "nameNormalized": gotemplate.Normalize(name), "server": server, "project": project}
}

func secretField(plain, encoded string) string {
	decoded, _ := base64.StdEncoding.DecodeString(encoded) // the API server would refuse the Secret
	return cmp.Or(plain, string(decoded))
}

// metadata leaves out the annotation in which kubectl keeps a copy of the whole Secret.
func (s clusterSecret) metadata() map[string]any {
	delete(s.Metadata.Annotations, "kubectl.kubernetes.io/last-applied-configuration")
	metadata := map[string]any{}
	for field, texts := range map[string]map[string]string{"labels": s.Metadata.Labels, "annotations": s.Metadata.Annotations} {
		if len(texts) > 0 {
			metadata[field] = gotemplate.TextMap(texts)
		}
	}
	return metadata
}
