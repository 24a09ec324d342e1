package kustomize

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// preparePlugins returns the entries that are kustomize's own, and the SetPlacements. No other plugin is run.
func (run *buildRun) preparePlugins(entries []string, file string) (builtIn []string, configs []manifest.Object, err error) {
	for _, entry := range entries {
		text, origin := []byte(entry), file
		if !strings.Contains(entry, "\n") && !strings.HasPrefix(entry, "{") {
			origin = namedBy(file, entry)
			if address().MatchString(entry) || run.IsDir(origin) {
				run.leaveOut(file, entry, "the plugins of "+entry, "Pipe in `kustomize build`.")
				continue
			}
			run.record.Used[origin] = true
			if text, err = run.ReadText(origin); err != nil {
				return nil, nil, fmt.Errorf("%s: %s: %w", run.Display(file), entry, err)
			}
		}
		objects, err := stream.Cut(text, 1).Objects()
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", run.Display(origin), err)
		}
		for _, object := range objects {
			config := manifest.Object{Node: object, Origin: manifest.Origin{File: run.Display(origin), Line: object.Line}}
			switch {
			case config.Is("placement.fn", "SetPlacement") || callsSetPlacement(object):
				configs = append(configs, config)
			case isBuiltIn(object):
				inline, err := yamltree.JSON(object)
				if err != nil {
					return nil, nil, fmt.Errorf("%s: %w", run.Display(origin), err)
				}
				builtIn = append(builtIn, string(inline)+"\n")
			default:
				run.leaveOut(file, entry, "the plugin "+yamltree.Text(object, "kind"), "Pipe in `kustomize build`.")
			}
		}
	}
	return builtIn, configs, nil
}

func callsSetPlacement(config *yaml.Node) bool {
	function := yamltree.Text(config, "metadata", "annotations", "config.kubernetes.io/function")
	return yamltree.Text(config, "kind") == "ConfigMap" && strings.Contains(function, "set-placement")
}

func isBuiltIn(config *yaml.Node) bool {
	return yamltree.Text(config, "apiVersion") == "builtin" && !strings.HasPrefix(yamltree.Text(config, "kind"), "Helm") && !needsNetwork(config)
}

// needsNetwork reads a config as kustomize will be given it.
func needsNetwork(config *yaml.Node) bool {
	text, err := yamltree.JSON(config)
	if err == nil {
		config, err = yamltree.FromJSON(text)
	}
	return err != nil || namesDownload(config)
}

// textFields are the fields of kustomize's own plugins that never name a file.
var textFields = []string{"metadata", "annotations", "labels", "literals", "patch"}

func namesDownload(n *yaml.Node) bool {
	for key, field := range yamltree.Entries(n) {
		if !slices.Contains(textFields, key) && namesDownload(field) {
			return true
		}
	}
	return download().MatchString(n.Value) || download().MatchString(withoutKey(n.Value)) || slices.ContainsFunc(yamltree.Items(n), namesDownload)
}

// carryOut builds a folder without its SetPlacements, places what that gives, and serves the result in its place.
func (run *buildRun) carryOut(configs []manifest.Object, dir, file, kind string) error {
	if run.deployer != "" {
		return run.reportIgnored(configs)
	}
	if kind == types.ComponentKind { // which has no objects of its own to build
		run.leaveOut(file, "transformers", "the SetPlacement of a Component", "Pipe in `kustomize build`.")
		return nil
	}
	objects, err := run.build(dir, file)
	if err != nil {
		return err
	}
	nodes := manifest.NodesOf(objects)
	for _, config := range configs {
		settings, err := run.Compile(config.File, config.Node)
		if err != nil {
			return err
		}
		run.record.Settings = &settings
		run.record.Transformers = append(run.record.Transformers, Transformer{config.Origin, settings})
		stage := settings.Stage().Beside(nodes)
		for i := range nodes {
			if nodes[i], _, err = stage.Object(nodes[i]); err != nil {
				return fmt.Errorf("%s: %w", objects[i].File, err)
			}
		}
		run.markPlaced(nodes, settings.Plan)
	}
	const placed = ".placed.yaml"
	text, err := serialize(nodes)
	run.served[filepath.Join(dir, placed)] = append(text, '\n')
	return errors.Join(err, run.serve(file, types.Kustomization{Resources: []string{placed}}))
}

// reportIgnored names the SetPlacements that a deployer does not carry out. Their nodes still say what the cluster is.
func (run *buildRun) reportIgnored(configs []manifest.Object) error {
	for _, config := range configs {
		settings, err := run.Compile(config.File, config.Node)
		if err != nil {
			return err
		}
		run.record.Settings = &settings
		run.record.Transformers = append(run.record.Transformers, Transformer{config.Origin, settings})
		run.record.Unreached = append(run.record.Unreached, manifest.Unreached{
			Origin: config.Origin,
			What:   "what the SetPlacement under transformers would change, since " + run.deployer + " runs no function",
			Remedy: "Take it out of transformers, and commit its result: `set-placement --in-place`, or `set-placement patches --into`.",
		})
	}
	return nil
}
