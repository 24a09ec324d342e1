package kustomize

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/internal/lists"
)

// This file runs kustomize once for builds that read the same. Those may be for two clusters, or in two copies of a repository.

// A job is one build for a worker.
type job struct {
	files    Files
	root     string    // of the repository, which may be anywhere for equal builds
	dir      string    // has the kustomization
	expected []request // kustomize is likely to make these requests, so the worker is given their answers at once
}

type digest [sha256.Size]byte

// A cache has the outcomes of builds. It is safe for concurrent use.
type cache struct {
	entries sync.Map     // each *cacheEntry, by the digest of its folder and its expected requests
	size    atomic.Int64 // of all the manifests that were offered
}

// A cacheEntry is locked during a build, so that an equal build waits for the result.
type cacheEntry struct {
	mutex  sync.Mutex
	builds []cachedBuild
}

type cachedBuild struct {
	outcome
	root       string
	unexpected []reading
}

// A reading is a request that kustomize has made, with the digest of its answer.
type reading struct {
	request
	answer digest
}

// build returns the outcome of an equal job, or else calls run. run also returns the requests that were not expected.
func (c *cache) build(j job, run func(order, job) (outcome, []reading, error)) (outcome, error) {
	o := order{Dir: j.dir, Known: lists.Map(j.expected, j.ask)}
	stored, _ := c.entries.LoadOrStore(j.digestOf(o.Known...), &cacheEntry{})
	entry := stored.(*cacheEntry)
	entry.mutex.Lock()
	defer entry.mutex.Unlock()
	if i := slices.IndexFunc(entry.builds, j.isEqualTo); i >= 0 {
		return entry.builds[i].outcome, nil
	}
	built, unexpected, err := run(o, j)
	if err == nil && c.size.Add(int64(len(built.Manifests))) <= limit.Output {
		entry.builds = append(entry.builds, cachedBuild{built, j.root, unexpected})
	}
	return built, err
}

func (j job) ask(r request) exchange {
	return exchange{r, answerTo(r, j.files)}
}

// isEqualTo makes the requests of an earlier build again, until an answer differs. So the job's Files see the reads of a real build.
func (j job) isEqualTo(earlier cachedBuild) bool {
	if earlier.BuildError != "" && earlier.root != j.root { // its words have the root in them
		return false
	}
	return !slices.ContainsFunc(earlier.unexpected, func(r reading) bool {
		if below := fromRoot(earlier.root, r.Path); below != r.Path {
			r.Path = filepath.Join(j.root, below)
		}
		return j.digestOf(j.ask(r.request)) != r.answer
	})
}

// digestOf leaves out the words of an error, which have the root in them.
func (j job) digestOf(exchanges ...exchange) digest {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q\n", fromRoot(j.root, j.dir))
	for _, e := range exchanges {
		path, a := fromRoot(j.root, e.Request.Path), e.Answer
		fmt.Fprintf(hash, "%q %t %t %q %q %d\n", path, e.Request.WantsText, a.Error == "", fromRoot(j.root, string(a.Dir)), a.File, len(a.Text))
		hash.Write(a.Text)
	}
	return digest(hash.Sum(nil))
}

// fromRoot returns a path that is not below the root as it is.
func fromRoot(root, path string) string {
	if path == root {
		return "."
	}
	return strings.TrimPrefix(path, root+string(filepath.Separator))
}
