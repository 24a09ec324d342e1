package flux

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

// This file gives the two objects that the Flux Operator makes for a FluxInstance's sync. Neither is in Git.

type instanceSpec struct {
	Sync      *syncSpec
	Kustomize struct{ Patches *yaml.Node }
}

type syncSpec struct {
	Kind, Name, Ref, Path string
	URL                   string `key:"url"`
}

// syncObjects returns the source and the root Kustomization of a FluxInstance, after the instance's patches.
func syncObjects(instance manifest.Object, env gitops.Env) (gitops.Generated, error) {
	spec := specOf[instanceSpec](instance)
	if spec.Sync == nil {
		return gitops.Generated{}, nil
	}
	if !spec.Sync.mayBeHere(env) {
		return gitops.Generated{Unreached: []manifest.Unreached{{
			Origin: instance.Origin, What: "the sync of the FluxInstance " + instance.Name() + ", whose path is not in this repository",
			Remedy: "Check its source by itself.",
		}}}, nil
	}
	nodes := spec.Sync.objects(cmp.Or(instance.Namespace(), bootstrapSource))
	patches, err := yamltree.Decode[[]types.Patch](spec.Kustomize.Patches)
	if patches = lists.Keep(patches, mayPatchSync); err == nil && len(patches) > 0 {
		nodes, err = env.Workers.Patch(nodes, patches)
	}
	if err != nil {
		return gitops.Generated{}, errPatches // kustomize's reason may quote a value
	}
	return gitops.Generated{Objects: lists.Map(nodes, func(node *yaml.Node) manifest.Object { return manifest.At(instance.Origin, node) })}, nil
}

var errPatches = errors.New("kustomize.patches: a patch fails on the source or the Kustomization of its sync")

// mayBeHere is false for the top of an OCI artifact or a bucket, which may be made of any folder.
func (s syncSpec) mayBeHere(env gitops.Env) bool {
	if s.isGit() {
		return env.MayBeAt(s.URL)
	}
	return filepath.Join(env.Root, s.Path) != env.Root
}

func (s syncSpec) isGit() bool {
	return s.Kind == "" || s.Kind == "GitRepository"
}

func (s syncSpec) objects(namespace string) []*yaml.Node {
	name, kind := cmp.Or(s.Name, namespace), cmp.Or(s.Kind, "GitRepository")
	object := func(group, kind string, spec *yaml.Node) *yaml.Node {
		node := manifest.MapOf("apiVersion", group+"/v1", "kind", kind)
		node = yamltree.With(node, "metadata", manifest.MapOf("name", name, "namespace", namespace))
		return yamltree.With(node, "spec", spec)
	}
	source := manifest.MapOf("interval", "1m", "url", s.URL)
	if s.isGit() {
		source = yamltree.With(source, "ref", manifest.MapOf("name", s.Ref))
	}
	root := manifest.MapOf("interval", "10m", "path", s.Path, "prune", "true") // a patch may replace any of these
	root = yamltree.With(root, "sourceRef", manifest.MapOf("kind", kind, "name", name))
	return []*yaml.Node{object(sourceGroup, kind, source), object(kustomizeGroup, "Kustomization", root)}
}

// mayPatchSync is false for a patch without a target that is for one of Flux's own manifests. kustomize would fail for want of that manifest.
func mayPatchSync(patch types.Patch) bool {
	if patch.Target != nil {
		return true
	}
	object, err := yamltree.FromYAML([]byte(patch.Patch))
	return err == nil && strings.HasSuffix(manifest.Object{Node: object}.Group(), ".toolkit.fluxcd.io")
}
