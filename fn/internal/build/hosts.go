package build

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// This file says how each host names a release, finds its chart and gives it values.

const renderByHand = "Render it with `helm template`, and pipe that in."

// releasesIn returns those of a bundle. An object that was built takes the place of that in its file.
func (r *repo) releasesIn(b *Bundle, built map[string]bool) []*Release {
	known := slices.Concat(b.pointers, b.Objects)
	var releases []*Release
	seen := map[string]int{}
	for _, o := range known {
		if r.isExcluded(o) || o.isLoose && built[repository.RealPath(o.File)] {
			continue
		}
		if o.is(argo, "ApplicationSet") {
			b.Templated = append(b.Templated, Unreached{o.Origin, "the ApplicationSet " + o.name() + ", whose generators would have to be run",
				"Find the values with `set-placement values --chart`, and put them into its template."})
		}
		for _, release := range r.releasesOf(o, known) {
			release.Bundle = b.Name
			release.layers = r.layersOf(o)
			release.index = seen[o.id()]
			seen[o.id()]++
			r.markChart(b, release.chart.path)
			releases = append(releases, release)
		}
	}
	return releases
}

func (r *repo) releasesOf(o Object, known []Object) []*Release {
	var releases []*Release
	switch {
	case o.is(fluxHelm, "HelmRelease"):
		releases = append(releases, r.fluxRelease(o, known))
	case o.is(k3sHelm, "HelmChart"):
		releases = append(releases, k3sRelease(o, known))
	case o.is(argo, "Application"):
		releases = r.argoReleases(o)
	}
	if len(releases) > 0 && o.isSealed() {
		sealed := &Release{Object: o}
		sealed.block("which is sealed by SOPS", renderByHand)
		return []*Release{sealed}
	}
	return releases
}

// valuesIn returns the map that a text holds.
func (r *Release) valuesIn(text []byte, what string) *yaml.Node {
	objects, err := stream.Cut(text, 1).Objects()
	switch {
	case err != nil || len(objects) > 1 || len(objects) == 1 && !yamltree.IsMap(objects[0]) && !yamltree.IsNull(objects[0]):
		r.block("whose "+what+" is not a map of values", "Correct it.")
	case len(objects) == 1 && yamltree.Get(objects[0], "sops") != nil:
		r.block("whose "+what+" is sealed by SOPS", renderByHand)
	case len(objects) == 1 && yamltree.IsMap(objects[0]):
		return objects[0]
	}
	return yamltree.Map()
}

func (r *Release) takeValuesAt(path yamltree.Path, isText bool) {
	r.ValuesAt, r.IsText, r.Values = path, isText, path.In(r.Node)
	if isText {
		r.Values = r.valuesIn([]byte(yamltree.Text(r.Values)), path.Last())
	} else if !yamltree.IsMap(r.Values) {
		r.Values = yamltree.Map()
	}
}

// addValuesFile takes a file of the repository for the strongest of the Earlier values so far. dir is empty for a
// file that is elsewhere.
func (r *repo) addValuesFile(release *Release, dir, name string, mayBeMissing bool) {
	if dir == "" {
		if filepath.Clean(name) != "values.yaml" { // the chart's own
			release.block("whose file "+name+" is not in this repository", renderByHand)
		}
		return
	}
	switch text, err := r.readText(filepath.Join(dir, name)); {
	case err == nil:
		release.addEarlier("file "+name, text)
	case !mayBeMissing:
		release.block("whose file "+name+" is not in this repository", renderByHand)
	}
}

// addEarlier takes a text for the strongest of the Earlier values so far.
func (r *Release) addEarlier(what string, text []byte) {
	earlier := r.valuesIn(text, what)
	r.Earlier = append(r.Earlier, earlier)
	r.Sources = append(r.Sources, values.Source{Name: "the " + what, Values: earlier})
}

func (r *repo) fluxRelease(o Object, known []Object) *Release {
	if !o.isLoose {
		o.Node = withWholeLines(o.Node)
	}
	spec := yamltree.Get(o.Node, "spec")
	target := yamltree.Text(spec, "targetNamespace")
	release := &Release{Object: o, Name: fluxReleaseName(o), Namespace: cmp.Or(target, o.namespace())}
	chartSpec, from := yamltree.Get(spec, "chart", "spec"), r.sourceOf(yamltree.Get(spec, "chartRef"), o, known)
	if yamltree.Text(from, "kind") == "HelmChart" {
		chartSpec = yamltree.Get(from, "spec")
	}
	reference := yamltree.Get(chartSpec, "sourceRef")
	chart := chartReference{name: yamltree.Text(chartSpec, "chart"), version: yamltree.Text(chartSpec, "version")}
	switch url := yamltree.Text(from, "spec", "url"); {
	case yamltree.Text(from, "kind") == "OCIRepository":
		chart = chartAt(url, cmp.Or(yamltree.Text(from, "spec", "ref", "semver"), yamltree.Text(from, "spec", "ref", "tag")))
	case chartSpec == nil:
		release.block("whose chart is named by an object that is not in its bundle", renderByHand)
	case yamltree.Text(reference, "kind") == "HelmRepository":
		chart.repository = yamltree.Text(r.sourceOf(reference, o, known), "spec", "url")
	case r.isThisRepository(reference, o, known) && r.isChart(filepath.Join(r.root, chart.name)):
		chart.path = repository.RealPath(filepath.Join(r.root, chart.name))
	default:
		chart = chartReference{name: filepath.Base(chart.name)}
	}
	filesAt := ""
	if chart.path != "" {
		filesAt = r.root
	}
	for _, name := range yamltree.Strings(yamltree.Get(chartSpec, "valuesFiles")) {
		r.addValuesFile(release, filesAt, name, yamltree.IsTrue(chartSpec, "ignoreMissingValuesFiles"))
	}
	if len(release.Earlier) > 0 {
		release.defaults = mergeAll(release.Earlier)
		release.Earlier = nil
	}
	for _, item := range yamltree.Items(yamltree.Get(spec, "valuesFrom")) {
		release.addValuesFrom(item, referredTo(item, o, known))
	}
	release.takeValuesAt(yamltree.Path{}.Join("spec.values"), false)
	release.chart = chart
	return release
}

// withWholeLines ends each patch of a HelmRelease with a newline. kustomize takes it from one that ends an inline patch.
func withWholeLines(release *yaml.Node) *yaml.Node {
	for i := range yamltree.Items(PostRenderers.In(release)) {
		list := PostRenderers.Item(i).Join("kustomize.patches")
		for j, item := range yamltree.Items(list.In(release)) {
			if text := yamltree.Text(item, "patch"); text != "" && !strings.HasSuffix(text, "\n") {
				release = list.Item(j).Key("patch").Set(release, Literal([]byte(text+"\n")))
			}
		}
	}
	return release
}

func fluxReleaseName(o Object) string {
	const longest = 53
	name := o.name()
	if target := yamltree.Text(o.Node, "spec", "targetNamespace"); target != "" {
		name = target + "-" + name
	}
	if name = cmp.Or(yamltree.Text(o.Node, "spec", "releaseName"), name); len(name) > longest {
		return fmt.Sprintf("%s-%x", name[:40], sha256.Sum256([]byte(name)))[:longest]
	}
	return name
}

// addValuesFrom takes an item of a HelmRelease's valuesFrom, and the object that it names. A Secret is never opened.
func (r *Release) addValuesFrom(item, source *yaml.Node) {
	what := yamltree.Text(item, "kind") + " " + yamltree.Text(item, "name")
	text := yamltree.Get(source, "data", cmp.Or(yamltree.Text(item, "valuesKey"), "values.yaml"))
	switch path := yamltree.Text(item, "targetPath"); {
	case source == nil && yamltree.IsTrue(item, "optional"):
		r.Sources = append(r.Sources, values.Source{Name: "the " + what})
	case yamltree.Text(item, "kind") != "ConfigMap" || text == nil || yamltree.Get(source, "sops") != nil:
		r.block("whose values from the "+what+" cannot be read here", renderByHand)
	case path != "":
		r.setLater(path, text.Value, yamltree.IsTrue(item, "literal"))
	default:
		r.addEarlier(what, []byte(text.Value))
	}
}

func (r *repo) argoReleases(o Object) []*Release {
	var releases []*Release
	for _, path := range argoSources(o.Node) {
		source := path.In(o.Node)
		url, version, helm := yamltree.Text(source, "repoURL"), yamltree.Text(source, "targetRevision"), yamltree.Get(source, "helm")
		chart := chartReference{name: yamltree.Text(source, "chart"), version: version, repository: url}
		switch dir, isHere := r.pathOfArgoSource(source); {
		case namesOtherTool(source):
			continue
		case isHere && r.isHelmSource(source, dir):
			chart = chartReference{path: dir}
		case chart.name == "" && strings.HasPrefix(url, "oci://"):
			chart = chartAt(url, version)
		case chart.name == "" && helm != nil:
			chart = chartReference{name: filepath.Base(yamltree.Text(source, "path"))}
		case chart.name == "":
			continue
		case !strings.Contains(url, "://"):
			chart.repository = "oci://" + url
		}
		release := &Release{
			Object: o, Name: cmp.Or(yamltree.Text(helm, "releaseName"), o.name()),
			Namespace: cmp.Or(yamltree.Text(helm, "namespace"), yamltree.Text(o.Node, "spec", "destination", "namespace")),
		}
		for _, name := range yamltree.Strings(yamltree.Get(helm, "valueFiles")) {
			r.addArgoValuesFile(release, chart.path, name, yamltree.IsTrue(helm, "ignoreMissingValueFiles"))
		}
		if yamltree.IsMap(yamltree.Get(helm, "valuesObject")) { // which replaces values, even if it is empty
			release.takeValuesAt(path.Join("helm.valuesObject"), false)
		} else {
			release.takeValuesAt(path.Join("helm.values"), true)
		}
		for _, parameter := range yamltree.Items(yamltree.Get(helm, "parameters")) {
			release.setLater(yamltree.Text(parameter, "name"), yamltree.Text(parameter, "value"), yamltree.IsTrue(parameter, "forceString"))
		}
		if !yamltree.IsHollow(yamltree.Get(helm, "fileParameters")) {
			release.block("which has fileParameters", renderByHand)
		}
		release.chart = chart
		releases = append(releases, release)
	}
	return releases
}

// addArgoValuesFile finds one in the chart's folder, which may be unknown, or from the top of a source's repository.
func (r *repo) addArgoValuesFile(release *Release, dir, name string, mayBeMissing bool) {
	first, rest, _ := strings.Cut(name, "/")
	isThisRef := func(source *yaml.Node) bool {
		return "$"+yamltree.Text(source, "ref") == first && r.mayBeAt(yamltree.Text(source, "repoURL"))
	}
	switch {
	case strings.ContainsAny(name, "*?[:"):
		release.block("whose file "+name+" is a pattern or an address", renderByHand)
	case first == "" && dir != "", slices.ContainsFunc(yamltree.Items(yamltree.Get(release.Node, "spec", "sources")), isThisRef):
		r.addValuesFile(release, r.root, rest, mayBeMissing)
	case strings.HasPrefix(first, "$"):
		r.addValuesFile(release, "", name, mayBeMissing)
	default:
		r.addValuesFile(release, dir, name, mayBeMissing)
	}
}

func k3sRelease(o Object, known []Object) *Release {
	spec := yamltree.Get(o.Node, "spec")
	release := &Release{Object: o, Name: o.name(), Namespace: cmp.Or(yamltree.Text(spec, "targetNamespace"), o.namespace())}
	chart := chartReference{name: filepath.Base(yamltree.Text(spec, "chart")), version: yamltree.Text(spec, "version"), repository: yamltree.Text(spec, "repo")}
	if url := yamltree.Text(spec, "chart"); strings.HasPrefix(url, "oci://") {
		chart = chartAt(url, chart.version)
	}
	release.takeValuesAt(yamltree.Path{}.Join("spec.valuesContent"), true)
	config := yamltree.Get(referredTo(mapOf("kind", "HelmChartConfig", "name", o.name()), o, known), "spec")
	release.later = release.valuesIn([]byte(yamltree.Text(config, "valuesContent")), "HelmChartConfig")
	for path, value := range yamltree.Entries(yamltree.Get(spec, "set")) {
		release.setLater(path, value.Value, false)
	}
	for _, holder := range []*yaml.Node{spec, config} {
		if !yamltree.IsHollow(yamltree.Get(holder, "valuesSecrets")) || !yamltree.IsHollow(yamltree.Get(holder, "values")) {
			release.block("which has values beside its valuesContent", renderByHand)
		}
	}
	release.chart = chart
	return release
}
