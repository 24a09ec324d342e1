// Package flux follows Flux's Kustomizations and HelmReleases.
package flux

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/yamltree"
)

const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	helmGroup      = "helm.toolkit.fluxcd.io"
	sourceGroup    = "source.toolkit.fluxcd.io"

	bootstrapSource = "flux-system" // the name of the source that Flux was bootstrapped from
)

// Deployer reads Kustomizations and HelmReleases, and the objects that they refer to.
type Deployer struct{}

type kustomizationSpec struct {
	SourceRef                               *gitops.Reference
	Path                                    string
	TargetNamespace, NamePrefix, NameSuffix string
	Components                              []string
	IgnoreMissingComponents                 bool
	PostBuild                               *postBuild
}

type kubeConfig struct {
	SecretRef, ConfigMapRef struct{ Name string }
}

func specOf[T any](o manifest.Object) T {
	return manifest.Decode[struct{ Spec T }](o.Node).Spec
}

// The reason and the remedy for the lists of patches that only Flux's beta APIs have.
const (
	withOldPatches = "which has patchesJson6902 or patchesStrategicMerge"
	moveOldPatches = "Move them into its patches, as Flux's stable API needs."
)

func hasOldPatches(settings *yaml.Node) bool {
	return !yamltree.IsHollow(yamltree.Get(settings, "patchesJson6902")) || !yamltree.IsHollow(yamltree.Get(settings, "patchesStrategicMerge"))
}

// Kinds implements gitops.Deployer.
func (Deployer) Kinds() []gitops.Kind {
	return []gitops.Kind{
		{Group: kustomizeGroup, Name: "Kustomization", DeploysFolders: true, NamesClusterByFolder: true},
		{Group: helmGroup, Name: "HelmRelease", InstallsCharts: true},
		{Group: sourceGroup, Name: "GitRepository"},
		{Group: sourceGroup, Name: "HelmRepository"},
		{Group: sourceGroup, Name: "OCIRepository"},
		{Group: sourceGroup, Name: "HelmChart"},
		{Group: "source.extensions.fluxcd.io", Name: "ArtifactGenerator"},
		{Group: "fluxcd.controlplane.io", Name: "FluxInstance", Bootstrap: syncObjects},
		{Name: "ConfigMap"},
	}
}

// Destination returns the object's kubeConfig, as NAMESPACE/NAME. Each namespace needs its own copy of a kubeConfig.
func (Deployer) Destination(o manifest.Object) gitops.Cluster {
	config := specOf[struct{ KubeConfig kubeConfig }](o).KubeConfig
	name := cmp.Or(config.SecretRef.Name, config.ConfigMapRef.Name)
	if name == "" {
		return gitops.Cluster{}
	}
	return gitops.Cluster{Name: path.Join(o.Namespace(), name), NamedBy: "kubeConfig", Key: name}
}

// Folders returns the path of a Kustomization.
func (Deployer) Folders(o manifest.Object, env gitops.Env) []gitops.Folder {
	if o.Kind() != "Kustomization" {
		return nil
	}
	spec := specOf[kustomizationSpec](o)
	leaveOut := func(why, remedy string) *manifest.Unreached {
		return &manifest.Unreached{Origin: o.Origin, Kind: "Kustomization", What: "the Flux Kustomization " + o.Name() + why, Remedy: remedy}
	}
	source := specOf[sourceSpec](findSource(spec.SourceRef, o, env))
	env, isAtHand := env.At(revisionHere(spec.SourceRef, o, env))
	dir := spec.folder(o, env)
	switch {
	case dir == "":
		missing := gitops.Folder{Unreached: leaveOut(", whose path is not in this repository", "Check its source by itself."), IsWaiting: true}
		if isAtHand && spec.SourceRef != nil && spec.SourceRef.Kind == "GitRepository" && source.Include == nil {
			missing.Err = env.CheckPathAt(o, source.URL, spec.Path)
		}
		if isAtHand && isThisRepository(spec.SourceRef, o, env) {
			missing.Unbuilt = env.WithComponents(env.PathFromTop(spec.Path), spec.Components)
		}
		return []gitops.Folder{missing}
	case hasOldPatches(yamltree.Get(o.Node, "spec")):
		unbuilt := env.WithComponents(gitops.UnbuiltPath{Real: dir}, spec.Components)
		return []gitops.Folder{{Unreached: leaveOut(", "+withOldPatches, moveOldPatches), Unbuilt: unbuilt}}
	case !isAtHand:
		return []gitops.Folder{{Unreached: leaveOut(", whose source is at the revision "+source.revision(), gitops.OtherRevision)}}
	}
	if spec.IgnoreMissingComponents {
		spec.Components = env.ExistingComponents(dir, spec.Components)
	}
	isGuess := dir == env.Root && !env.HasKustomization(dir) && !isBootstrapSource(spec.SourceRef)
	files := source.filesIn(env.Repository)
	folder := gitops.Folder{
		Path:        dir,
		IsGuess:     isGuess,
		Deployer:    "Flux",
		IsLenient:   true,
		RefusesHelm: true,
		Manifests:   func() []string { return files.manifestsIn(dir, isGuess && !env.IsAt(source.URL)) },
		CheckUsed:   files.checkHas,
		Settings: gitops.Settings{
			Namespace: spec.TargetNamespace, NamePrefix: spec.NamePrefix, NameSuffix: spec.NameSuffix, Components: spec.Components,
			PatchesAt: yamltree.Path{}.Join("spec.patches"),
		},
	}
	if spec.PostBuild != nil {
		folder.Err = checkVariables(yamltree.Get(o.Node, "spec", "postBuild", "substitute"))
		folder.IsWaiting = slices.ContainsFunc(spec.PostBuild.SubstituteFrom, func(r gitops.Reference) bool {
			return r.Kind == "ConfigMap" && r.Find(o, env.Known).Node == nil
		})
		folder.PostBuild = func(built []manifest.Object, budget *limit.Budget) ([]manifest.Object, error) {
			variables := spec.PostBuild.variables(o, env.Known.With(built), env.Variables)
			if err := variables.checkNames(); err != nil {
				return nil, fmt.Errorf("%s: line %d: %s: %w", o.File, o.Line, o, err)
			}
			return variables.substitute(built, budget)
		}
	}
	return []gitops.Folder{folder}
}
