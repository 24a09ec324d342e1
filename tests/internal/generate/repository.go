package generate

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// Files are the texts of a repository, by their paths.
type Files map[string]string

// pools returns the values of the label pool. Each has one node, so a workload's node shows the text that its selector ends up with.
func pools() []string {
	return []string{"apps", "db", "edge", "gpu", "APPS", "apps-db", "true", "false", "no"}
}

// PoolNodes returns the nodes for the drawn repositories.
func PoolNodes() string {
	var text strings.Builder
	for i, pool := range pools() {
		fmt.Fprintf(&text, "---\n{apiVersion: v1, kind: Node, metadata: {name: %s-%d, labels: {pool: %q}}}\n", strings.ToLower(pool), i, pool)
	}
	return text.String()
}

// A repository is being drawn.
type repository struct {
	*rapid.T
	files Files
	names int
}

// newName returns a name that nothing else in the repository has.
func (r *repository) newName(kind string) string {
	r.names++
	return fmt.Sprint(kind, r.names)
}

func (r *repository) oneIn(n int) bool {
	return OneOf(r.T, append(make([]bool, n-1), true)...)
}

// sometimes returns a text once in n times, and else nothing.
func (r *repository) sometimes(n int, text string) string {
	if r.oneIn(n) {
		return text
	}
	return ""
}

func (r *repository) pool() string {
	return OneOf(r.T, pools()[:4]...)
}

// save writes a file as one of several editors would.
func (r *repository) save(path, text string) {
	r.files[path] = OneOf(r.T, text, text, text, text, strings.TrimSuffix(text, "\n"), strings.ReplaceAll(text, "\n", "\r\n"))
}

// deployment takes YAML for each part. The metadata are lines after the name.
func deployment(name, metadata, replicas, pool string) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: %s
%sspec:
  replicas: %s
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web}]
      nodeSelector:
        pool: %s
`, name, metadata, replicas, pool)
}

// patch returns an item for a list of patches, which changes some or all Deployments.
func (r *repository) patch(pool string) string {
	const header = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: any}\n"
	target := OneOf(r.T, "", "", ", name: '.*[02468]'", ", namespace: shop", ", labelSelector: tier=back", ", name: 'pre-.*'")
	text := OneOf(r.T,
		"- op: add\n  path: /spec/template/spec/nodeSelector\n  value:\n    pool: "+pool,
		header+"spec:\n  template:\n    spec:\n      nodeSelector:\n        pool: "+pool,
		header+"spec: {template: {spec: {nodeSelector: null}}}",
		fmt.Sprintf(`[{"op": "add", "path": "/spec/replicas", "value": %d}]`, OneOf(r.T, 4, 5, 6)),
		OneOf(r.T, header+"$patch: delete", header+"spec: {replicas: 7}", header+"spec: {replicas: 8}"),
	)
	return "- target: {kind: Deployment" + target + "}\n  patch: |\n" + indented(4, text+"\n")
}

// transformations returns some fields of a kustomization.
func (r *repository) transformations() string {
	return r.sometimes(3, "namespace: "+OneOf(r.T, "shop", "tools")+"\n") +
		r.sometimes(4, "namePrefix: pre-\n") +
		r.sometimes(6, "nameSuffix: -v2\n") +
		r.sometimes(6, "labels: [{pairs: {tier: back}}]\n") +
		r.sometimes(2, "patches:\n"+r.patch(r.pool())+r.sometimes(3, r.patch(r.pool())))
}

func indented(spaces int, lines string) string {
	var text strings.Builder
	for line := range strings.Lines(lines) {
		text.WriteString(strings.Repeat(" ", spaces) + line)
	}
	return text.String()
}
