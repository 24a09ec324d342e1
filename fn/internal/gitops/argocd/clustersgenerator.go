package argocd

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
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

const secretTypeLabel = "argocd.argoproj.io/secret-type"

func isClusterSecret(o manifest.Object) bool {
	return o.Is("", "Secret") && yamltree.Text(o.Node, "metadata", "labels", secretTypeLabel) == "cluster"
}

// clusterSecrets returns the Secrets in an object's cluster, or else the Secrets in any file.
func clusterSecrets(env gitops.Env) []manifest.Object {
	if known := lists.Keep(env.Known.OfKind("Secret"), isClusterSecret); len(known) > 0 {
		return known
	}
	return lists.Keep(env.Written.OfKind("Secret"), isClusterSecret)
}

// A registeredCluster is a cluster that Argo CD knows.
type registeredCluster struct {
	gitops.KnownCluster
	project string
}

// clustersIn returns the clusters of the Secrets that can be read, and then the clusters of the settings.
func (d Deployer) clustersIn(env gitops.Env) []registeredCluster {
	var all []registeredCluster
	for _, o := range slices.DeleteFunc(clusterSecrets(env), manifest.Object.IsSealed) {
		secret := manifest.Decode[clusterSecret](o.Node)
		c := registeredCluster{project: secretField(secret.StringData.Project, secret.Data.Project)}
		c.Name, c.Server = secretField(secret.StringData.Name, secret.Data.Name), secretField(secret.StringData.Server, secret.Data.Server)
		c.Labels, c.Annotations = secret.Metadata.Labels, secret.Metadata.Annotations
		delete(c.Annotations, "kubectl.kubernetes.io/last-applied-configuration") // a copy of the whole Secret
		if !slices.ContainsFunc(d.Clusters, func(known gitops.KnownCluster) bool { return known.Name == c.Name }) {
			all = append(all, c)
		}
	}
	for _, c := range d.Clusters {
		labels := map[string]string{secretTypeLabel: "cluster"}
		maps.Copy(labels, c.Labels)
		c.Labels = labels
		all = append(all, registeredCluster{KnownCluster: c})
	}
	return all
}

func (set *applicationSet) clusters(g clustersGenerator) ([]parameters, error) {
	const remedy = "Give each cluster a SetPlacement with `destination.labels`, or put its Secret into the repository, unsealed and without its `config`."
	secrets := clusterSecrets(set.env)
	if len(set.deployer.Clusters)+len(secrets) == 0 || set.deployer.lacksSealedCluster(secrets) {
		unknown := unreachedGenerator{"the clusters whose Secrets cannot be read here", remedy}
		if len(secrets) == 0 && !g.Selector.isEmpty() {
			return nil, unknown
		}
		set.leaveOut(unknown)
	}
	byName := map[string]parameters{}
	hasOwnCluster := false
	for _, c := range set.deployer.clustersIn(set.env) {
		hasOwnCluster = hasOwnCluster || ownServer().MatchString(c.Server)
		if g.Selector.matches(c.Labels) {
			byName[c.Name] = clusterParameters(c.Name, c.Server, c.project)
			byName[c.Name]["metadata"] = c.metadata()
		}
	}
	if g.Selector.isEmpty() && !hasOwnCluster {
		byName[ownClusterName] = clusterParameters(ownClusterName, ownClusterServer, "")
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

// lacksSealedCluster reports whether more Secrets are sealed than the settings have clusters to stand for them. Argo CD's own
// cluster needs no Secret, so it stands only for a Secret that has its labels.
func (d Deployer) lacksSealedCluster(secrets []manifest.Object) bool {
	var sealedLabels []map[string]string
	isReadable := map[string]bool{}
	for _, o := range secrets {
		if secret := manifest.Decode[clusterSecret](o.Node); o.IsSealed() {
			sealedLabels = append(sealedLabels, secret.Metadata.Labels)
		} else {
			isReadable[secretField(secret.StringData.Name, secret.Data.Name)] = true
		}
	}
	return len(sealedLabels) > lists.Count(d.Clusters, func(c gitops.KnownCluster) bool {
		isOwn := normalServer(c.Server) == ownClusterServer
		return !isReadable[c.Name] && (!isOwn || slices.ContainsFunc(sealedLabels, labelSelector{MatchLabels: c.Labels}.matches))
	})
}

func clusterParameters(name, server, project string) parameters {
	return parameters{"name": name, "nameNormalized": gotemplate.Normalize(name), "server": server, "project": project}
}

func secretField(plain, encoded string) string {
	decoded, _ := base64.StdEncoding.DecodeString(encoded) // the API server would refuse the Secret
	return cmp.Or(plain, string(decoded))
}

func (c registeredCluster) metadata() map[string]any {
	metadata := map[string]any{}
	for field, texts := range map[string]map[string]string{"labels": c.Labels, "annotations": c.Annotations} {
		if len(texts) > 0 {
			metadata[field] = gotemplate.TextMap(texts)
		}
	}
	return metadata
}
