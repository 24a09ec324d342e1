package build

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// Limits on what a small repository can ask for.
const (
	maxVisits    = 2000  // to kustomizations in one build, since each that names two others doubles the work
	maxObjects   = 10000 // in one build, since kustomize compares each with every other
	maxDoublings = 8     // in one build
	maxPaths     = 5000  // that the objects of one bundle name
	maxLinks     = 1000  // that are followed in one chart
	maxDepth     = 20    // of Flux Kustomizations and Applications that deploy each other

	maxBuildTime = 2 * time.Minute // for what the others miss
)

// A copyCounter counts the copies in one build that may double an object: those of a field that has been copied into.
// A Component may make the same copy for many objects, which counts once.
type copyCounter struct {
	copies    []fieldCopy
	doublings int
}

type fieldCopy struct {
	from, to string // JSON pointers
}

func (c *copyCounter) add(from, to string) error {
	if slices.Contains(c.copies, fieldCopy{from, to}) {
		return nil
	}
	if slices.ContainsFunc(c.copies, func(earlier fieldCopy) bool { return strings.HasPrefix(earlier.to, from+"/") }) {
		c.doublings++
	}
	c.copies = append(c.copies, fieldCopy{from, to})
	if c.doublings > maxDoublings {
		return fmt.Errorf("the build copies what it has copied into more than the limit of %d times", maxDoublings)
	}
	return nil
}

// addPatch returns a patch's documents, or its operations.
func (c *copyCounter) addPatch(text string) ([]*yaml.Node, error) {
	nodes, err := stream.Cut([]byte(text), 1).Objects()
	for _, n := range nodes {
		if yamltree.Text(n, "op") == "copy" {
			err = cmp.Or(err, c.add(yamltree.Text(n, "from"), yamltree.Text(n, "path")))
		}
	}
	return nodes, err
}

func (c *copyCounter) addReplacements(replacements []types.ReplacementField) (err error) {
	pointer := func(fieldPath string) string { return "/" + strings.ReplaceAll(fieldPath, ".", "/") }
	for _, r := range replacements {
		for _, target := range r.Targets {
			if r.Source != nil && target != nil && len(target.FieldPaths) > 0 {
				err = cmp.Or(err, c.add(pointer(r.Source.FieldPath), pointer(target.FieldPaths[0])))
			}
		}
	}
	return err
}

var anchor = regexp.MustCompile(`[\s\[{,]&[\w-]`)

// checkAliases fails for a text that kustomize would expand without end. It need not be YAML.
func checkAliases(text []byte) error {
	if !bytes.Contains(text, []byte("&")) || !anchor.Match(text) {
		return nil
	}
	if _, err := stream.Cut(text, 1).Objects(); errors.Is(err, yamltree.ErrTooLarge) {
		return err
	}
	return nil
}

// runKustomize gives up after some time. kustomize cannot be stopped, but from then on it reads no file.
func runKustomize(files filesys.FileSystem, dir string, limit time.Duration) ([]byte, error) {
	type result struct {
		text []byte
		err  error
	}
	closable := &closableFiles{FileSystem: files}
	defer closable.close()
	done := make(chan result, 1)
	go func() {
		text, err := buildWithKrusty(closable, dir)
		done <- result{text, err}
	}()
	select {
	case r := <-done:
		return r.text, r.err
	case <-time.After(limit):
		return nil, fmt.Errorf("it takes longer than the limit of %v", limit)
	}
}

type closableFiles struct {
	filesys.FileSystem
	mutex    sync.Mutex
	isClosed bool
}

func (f *closableFiles) ReadFile(name string) ([]byte, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.isClosed {
		return nil, fs.ErrClosed
	}
	return f.FileSystem.ReadFile(name)
}

func (f *closableFiles) close() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.isClosed = true
}
