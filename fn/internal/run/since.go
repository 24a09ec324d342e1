package run

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/rewrite"
)

// This file judges a repository at an earlier revision too.

// A revision is a copy of the repository as git has it at some commit.
type revision struct {
	name        string // as the user gave it
	dir         string // of the copy; a real path
	workingTree string // likewise
}

// checkOut copies the input's repository at a revision.
func (in *input) checkOut(name string) (revision, error) {
	if len(in.Paths) == 0 || slices.Contains(in.Paths, tree.Stdin) {
		return revision{}, errors.New("--since: git does not have stdin; give the files or the directories of a repository")
	}
	r := revision{name: name, workingTree: tree.RepositoryOf(in.files).Root}
	for _, path := range in.Paths {
		if !tree.IsBelow(r.workingTree, tree.RealPath(path)) {
			return r, fmt.Errorf("--since: %s is not in the repository at %s", path, r.workingTree)
		}
	}
	in.tools.workingTree = tree.Tree{Root: r.workingTree}
	var err error
	if r.dir, err = in.tools.remotes.Checkout(r.workingTree, name); err != nil {
		return r, fmt.Errorf("--since %s: %w", name, err)
	}
	return r, nil
}

// pathOf returns the path that a real path of the working tree has in the copy.
func (r revision) pathOf(real string) string {
	below, _ := filepath.Rel(r.workingTree, real) // both are absolute
	return filepath.Join(r.dir, below)
}

// read returns the input as the revision has it, or nil if the revision has none of its files. What the flags name is read as it is now.
func (r revision) read(env Env, now *input) (*input, error) {
	m := now.Manifests
	m.Paths = nil
	for _, path := range now.Paths {
		if then := r.pathOf(tree.RealPath(path)); !tree.IsMissing(then) {
			m.Paths = append(m.Paths, then)
		}
	}
	if len(m.Paths) == 0 {
		return nil, nil
	}
	m.Exclude = slices.Concat(m.Exclude, lists.Map(m.Exclude, r.globOf))
	return readRepository(env, m)
}

var globSigns = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// globOf returns a pattern of --exclude as it holds in the copy, if it counts from the current directory.
func (r revision) globOf(glob string) string {
	path := glob
	if !filepath.IsAbs(glob) {
		path = filepath.Join(tree.RealPath("."), glob)
	}
	below, err := filepath.Rel(r.workingTree, path)
	if err != nil || !strings.Contains(filepath.ToSlash(filepath.Clean(glob)), "/") {
		return glob
	}
	return globSigns.Replace(filepath.ToSlash(r.dir)) + "/" + filepath.ToSlash(below)
}

// display returns a message about the copy with the revision in the place of the copy's folder.
func (r revision) display(message string) string {
	return strings.NewReplacer(r.dir+string(filepath.Separator), r.name+":", r.dir, r.name+":.").Replace(message)
}

// baseline judges the revision, and takes the failures that it has too out of the later verdict.
// A revision that cannot be judged excuses nothing.
func (r CheckRequest) baseline(env Env, at revision, now *verdict) (diagnose.Baseline, error) {
	baseline := diagnose.Baseline{Revision: at.name}
	before, err := r.judgeRevision(env, at, now)
	switch {
	case errors.Is(err, process.ErrInterrupted):
		return baseline, err
	case err != nil:
		baseline.WhyNotJudged = strings.TrimSuffix(at.display(finding.OfError(err)[0].Message), ".") + "."
	case before != nil:
		baseline.State = before.state()
		all := len(now.failures)
		now.failures = newFailures(before, now)
		baseline.CommonFailures = all - len(now.failures)
	}
	baseline.NewFailures = len(now.failures)
	return baseline, nil
}

// judgeRevision returns nil if the revision has nothing to judge. It looks for no fix.
func (r CheckRequest) judgeRevision(env Env, at revision, now *verdict) (*verdict, error) {
	in, err := at.read(env, now.input)
	if in == nil || err != nil {
		return nil, err
	}
	before, err := r.expand(env, in)
	if err != nil {
		return nil, err
	}
	before.assigned.takeNamesFrom(now.assigned)
	destinations := before.place()
	orderLike(now.results, destinations)
	before.play(destinations)
	return before, nil
}

// orderLike puts the workloads of some destinations in the order of a later state. Of workloads that compete, the last is
// left over, and a file that has moved must not change which that is.
func orderLike(later []*check.Result, destinations []check.Destination) {
	positions := map[string]int{} // below 0, so that a workload which is gone comes last
	for _, result := range later {
		for i, m := range result.Bundle.Moves {
			positions[m.String()] = i - len(result.Bundle.Moves)
		}
	}
	for _, d := range destinations {
		positionOf := map[*rewrite.Move]int{}
		for _, m := range d.Bundle.Moves {
			positionOf[m] = positions[m.String()]
		}
		byPosition := func(a, b *rewrite.Move) int { return positionOf[a] - positionOf[b] }
		slices.SortStableFunc(d.Bundle.Moves, byPosition)
		slices.SortStableFunc(d.Bundle.Workloads, byPosition)
	}
}

func (v *verdict) state() diagnose.State {
	digests := digestsOf(v)
	return diagnose.State{
		Results: v.results, Reach: v.reach, Problems: v.problems, IsBroken: len(v.failures) > 0,
		DigestOf: digests.ofRelease, DigestAt: digests.ofDocument,
	}
}
