package config

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/inventory"
)

// unread are keys whose collections make up much of a dump, and have no say in where a pod fits.
var unread = document.Unread{
	"managedFields": true,

	"addresses": true,
	"images":    true,

	"env":       true,
	"envFrom":   true,
	"projected": true,

	"template": false, // any change to it starts a rollout
}

// readDump reads what kubectl printed.
func readDump(dump io.Reader) ([]inventory.Item, error) {
	return stream.Scan(dump, unread, func(object *yaml.Node) (inventory.Item, error) {
		if err := checkKind(object); err != nil {
			return inventory.Item{}, err
		}
		return inventory.Read(object)
	})
}

// checkKind says why an object has no kind, if it has none.
func checkKind(object *yaml.Node) error {
	const want = "want the output of `kubectl get -o json`, or -o yaml"
	switch {
	case isCutOff(object):
		return yamltree.Errorf(object, "the list that starts here is cut off before its kind; save it again")
	case yamltree.Text(object, "kind") != "":
		return nil
	case yamltree.Get(object, "items") != nil:
		return yamltree.Errorf(object, "the list that starts here has no kind, such as NodeList; %s", want)
	}
	return yamltree.Errorf(object, "what starts here has no kind; %s", want)
}

// isCutOff reports whether object is the start of a list as kubectl prints it in YAML, where the kind follows the items.
// JSON that is cut off does not parse.
func isCutOff(object *yaml.Node) bool {
	if yamltree.Get(object, "items") == nil || object.Style == yaml.FlowStyle {
		return false
	}
	keys := strings.Join(yamltree.Keys(object), " ")
	const wholeKind = "List"
	kind := yamltree.Text(object, "kind")
	return keys == "apiVersion items" || keys == "apiVersion items kind" && kind == wholeKind[:min(len(kind), len(wholeKind))]
}

// readDumpFolder reads the Kubernetes objects in all the files below a folder, and passes over everything else.
func readDumpFolder(folder fs.FS) ([]inventory.Item, error) {
	var all []inventory.Item
	err := fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(name)) {
			return err
		}
		items, err := readFolderFile(folder, name)
		if _, namesFile := errors.AsType[*fs.PathError](err); namesFile {
			return err
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, items...)
		return nil
	})
	if err == nil && len(all) == 0 {
		err = errors.New("no .json, .yaml or .yml file in the folder holds a Kubernetes object; want the output of `kubectl get -o yaml`")
	}
	return all, err
}

// apiVersionKey is near the start of each file of Kubernetes objects. In such a file, a fault is an error.
var apiVersionKey = pattern.Lazy(`\bapiVersion"?\s*:`)

func readFolderFile(folder fs.FS, name string) ([]inventory.Item, error) {
	if info, err := fs.Stat(folder, name); err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text := bufio.NewReaderSize(stream.Decode(file), 64<<10)
	if start, err := text.Peek(text.Size()); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if !apiVersionKey().Match(start) {
		return nil, nil
	}
	return stream.Scan(text, unread, func(object *yaml.Node) (inventory.Item, error) {
		if isCutOff(object) {
			return inventory.Item{}, checkKind(object)
		}
		if yamltree.Text(object, "kind") == "" {
			return inventory.Item{}, nil
		}
		return inventory.Read(object)
	})
}
