package run

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/finding"
)

// A failure is a part of the input that does not build, render or parse.
type failure struct {
	destination *assignment // nil if it is not known
	message     string      // which starts with a file
}

type failures []failure

// failuresOf returns a failure for each error that err joins. err may be nil.
func failuresOf(destination *assignment, err error) failures {
	if err == nil {
		return nil
	}
	return lists.Map(finding.OfError(err), func(f finding.Finding) failure { return failure{destination, f.Message} })
}

func (all failures) err() error {
	return errors.Join(lists.Map(all, func(f failure) error { return errors.New(f.message) })...)
}

// placeInMessage matches the folders and the line numbers in a message.
var placeInMessage = pattern.Lazy(`[^\s:'"]*[/\\]|\blines? \d+|:\d+`)

// A failureKey is the same for a failure in two states of a repository, wherever its files and lines are.
type failureKey struct {
	destination, reason string
}

// key also returns the file that has the failure, from the root of its repository.
func (f failure) key(root string) (key failureKey, file string) {
	if f.destination != nil {
		key.destination = f.destination.settings.Name
	}
	file, reason, _ := strings.Cut(f.message, ": ")
	key.reason = placeInMessage().ReplaceAllString(reason, "")
	if below, err := filepath.Rel(root, tree.RealPath(file)); err == nil && !tree.IsMissing(file) {
		file = below
	}
	return key, file
}

// newFailures returns the failures of a verdict that an earlier verdict lacks. A failure is old if its destination had it for the same reason:
// in the same file, or in a file with the same text that is gone.
func newFailures(before, now *verdict) failures {
	earlier, later := tree.RepositoryOf(before.files), tree.RepositoryOf(now.files)
	known := map[failureKey][]string{}
	for _, f := range before.failures {
		key, file := f.key(earlier.Root)
		known[key] = append(known[key], file)
	}
	return lists.Keep(now.failures, func(f failure) bool {
		key, file := f.key(later.Root)
		i := slices.IndexFunc(known[key], func(old string) bool {
			text := earlier.TextOf(filepath.Join(earlier.Root, old))
			return old == file || text != "" && tree.IsMissing(filepath.Join(later.Root, old)) && text == later.TextOf(filepath.Join(later.Root, file))
		})
		if i >= 0 {
			known[key] = slices.Delete(known[key], i, i+1)
		}
		return i < 0
	})
}
