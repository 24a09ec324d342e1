package plugin

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// traits are what signs are held against, of all a pod's containers together.
type traits struct {
	name                  string
	isDaemon, hostNetwork bool
	labels, spec          *yaml.Node

	containers, images, repositories, commands, flags, hostPaths []string
}

func readTraits(c Candidate) traits {
	spec := yamltree.Get(c.Template, "spec")
	t := traits{
		name:        c.Name,
		isDaemon:    c.IsDaemon,
		hostNetwork: yamltree.IsTrue(spec, "hostNetwork"),
		labels:      yamltree.Get(c.Template, "metadata", "labels"),
		spec:        spec,
	}
	containers := containersOf(spec)
	for _, container := range containers {
		repository := repositoryOf(yamltree.Text(container, "image"))
		t.containers = append(t.containers, yamltree.Text(container, "name"))
		t.repositories = append(t.repositories, repository)
		t.images = append(t.images, path.Base(repository))
		if command := yamltree.Items(yamltree.Get(container, "command")); len(command) > 0 {
			t.commands = append(t.commands, path.Base(cleanPath(command[0].Value)))
		}
		t.flags = appendFlags(t.flags, container)
	}
	for _, volume := range yamltree.Items(yamltree.Get(spec, "volumes")) {
		if hostPath := yamltree.Text(volume, "hostPath", "path"); hostPath != "" && !isReadOnly(yamltree.Text(volume, "name"), containers) {
			t.hostPaths = append(t.hostPaths, cleanPath(hostPath))
		}
	}
	return t
}

func (t *traits) hasLabel(label string) bool {
	key, value, _ := strings.Cut(label, "=")
	return yamltree.Text(t.labels, key) == value
}

func containersOf(spec *yaml.Node) []*yaml.Node {
	return slices.Concat(yamltree.Items(yamltree.Get(spec, "containers")), yamltree.Items(yamltree.Get(spec, "initContainers")))
}

// repositoryOf returns an image without its tag and its digest.
func repositoryOf(image string) string {
	image, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') {
		return image[:colon]
	}
	return image
}

// cleanPath writes a path of Linux or Windows with single slashes, and none at its end.
func cleanPath(text string) string {
	return path.Clean(strings.ReplaceAll(text, `\`, "/"))
}

// isReadOnly reports whether a volume is mounted, and nowhere for writing.
func isReadOnly(volume string, containers []*yaml.Node) bool {
	isMounted := false
	for _, container := range containers {
		for _, mount := range yamltree.Items(yamltree.Get(container, "volumeMounts")) {
			if yamltree.Text(mount, "name") != volume {
				continue
			}
			if !yamltree.IsTrue(mount, "readOnly") {
				return false
			}
			isMounted = true
		}
	}
	return isMounted
}

// appendFlags adds a container's flags as --flag or --flag=value, also those in a shell's script.
func appendFlags(flags []string, container *yaml.Node) []string {
	awaitsValue := false
	for _, list := range []string{"command", "args"} {
		for _, argument := range yamltree.Items(yamltree.Get(container, list)) {
			for word := range strings.FieldsSeq(argument.Value) {
				isFlag := strings.HasPrefix(word, "-")
				switch {
				case strings.HasPrefix(word, "--"):
					flags = append(flags, word)
				case isFlag:
					flags = append(flags, "-"+word)
				case awaitsValue && word != `\`:
					flags[len(flags)-1] += "=" + word
				}
				awaitsValue = isFlag && !strings.Contains(word, "=")
			}
		}
	}
	return flags
}

// flagValue returns the last value of a flag.
func flagValue(flags []string, name string) (value string, isGiven bool) {
	for _, flag := range slices.Backward(flags) {
		if key, value, hasValue := strings.Cut(flag, "="); key == name && hasValue {
			return strings.Trim(value, `"'`), true
		}
	}
	return "", false
}

// variable returns the value that a container's env gives a name, or "".
func (t *traits) variable(name string) string {
	for _, container := range containersOf(t.spec) {
		for _, variable := range yamltree.Items(yamltree.Get(container, "env")) {
			if yamltree.Text(variable, "name") == name {
				return yamltree.Text(variable, "value")
			}
		}
	}
	return ""
}

// flag returns a flag's value, which may be written as $(VARIABLE), or "".
func (t *traits) flag(name string) string {
	value, _ := flagValue(t.flags, name)
	if reference, isVariable := strings.CutPrefix(value, "$("); isVariable {
		return t.variable(strings.TrimSuffix(reference, ")"))
	}
	return value
}
