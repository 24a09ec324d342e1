package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// This file tells the new problems of a repository from the problems that it had at an earlier revision.

// A State is the verdict on one state of a repository. A destination has the same name in both states of a comparison.
type State struct {
	Results  []*check.Result
	Reach    Reach
	Problems []problem.Problem // of the repository, and not of a workload
	IsBroken bool              // some build or render fails

	// These return a text that changes with what was out of reach: with a release, and with the document at a line of a file.
	DigestOf func(release rewrite.Subject) string
	DigestAt func(file string, line int) string
}

// A Baseline is the repository at an earlier revision.
type Baseline struct {
	State          // has no results if nothing could be judged
	Revision       string
	WhyNotJudged   string // empty if it was judged
	CommonFailures int    // the builds and renders that fail in both states
	NewFailures    int    // those that fail only in the later state. Each is a finding
}

// A Comparison is what a report with only the new findings has to say beside those findings.
type Comparison struct {
	Revision string     `json:"revision"`
	New      int        `json:"new"`      // these three count the findings above info
	Old      int        `json:"old"`      // in both states
	Mended   int        `json:"mended"`   // only in the earlier state
	Accepted int        `json:"accepted"` // the accepted findings of pods that do not run, which are new or were not accepted
	Failures int        `json:"oldFailures"`
	Moves    []NodeMove `json:"moves"`
}

// ReviewSince is ReviewRepository with only the problems that the baseline does not have, or has in a lesser form.
func ReviewSince(now State, baseline Baseline) (Report, *Comparison) {
	c := &Comparison{Revision: baseline.Revision, New: baseline.NewFailures, Failures: baseline.CommonFailures, Moves: []NodeMove{}}
	var earlier []problem.Problem
	if len(baseline.Results) > 0 {
		earlier, _ = baseline.review().problems(baseline.Problems)
		c.Moves = append(c.Moves, nodeMoves(baseline.State, now)...)
	}
	r := now.review()
	problems, unchecked := r.problems(slices.Concat(now.Problems, lostClusters(now, baseline)))
	known := knownProblems{}
	for _, p := range earlier {
		for _, part := range baseline.partsOf(p) {
			known[part.key] = append(known[part.key], part)
		}
	}
	c.Mended = countMended(earlier, baseline.State, problems, now)
	var fresh []problem.Problem
	for _, p := range problems {
		parts := now.partsOf(p)
		wasAboveInfo := known.wasAboveInfo(parts[0].key)
		newParts := lists.Keep(lists.Indexes(parts), func(i int) bool { return !known.take(parts[i]) })
		if p.Severity == finding.Info && p.Code.StopsPods() && (wasAboveInfo || len(newParts) > 0 && isAccepted(p)) {
			c.Accepted++
		}
		if len(newParts) > 0 {
			fresh = append(fresh, p.OnlyAbout(newParts))
		}
		if p.Severity != finding.Info {
			c.New += min(len(newParts), 1)
			c.Old += min(len(parts)-len(newParts), 1)
		}
	}
	report := ReportOf(fresh)
	report.Unchecked = unchecked
	report.Summary = r.summary(unchecked) + " " + c.sentence(baseline.WhyNotJudged)
	return report, c
}

func isAccepted(p problem.Problem) bool {
	return slices.ContainsFunc(p.Subjects, func(s rewrite.Subject) bool { return slices.Contains(s.Accept, string(p.Code)) })
}

func (s State) review() *review {
	r := newReview(s.Results)
	r.reach = s.Reach
	r.namesReleases = true
	return r
}

func (c *Comparison) sentence(whyNotJudged string) string {
	if whyNotJudged != "" {
		return fmt.Sprintf("Each finding counts as new, since %s could not be judged: %s", c.Revision, whyNotJudged)
	}
	text := fmt.Sprintf("Since %s: %s, %d old, %d mended", c.Revision, english.Counted(c.New, "new finding"), c.Old, c.Mended)
	if c.Accepted > 0 {
		text += fmt.Sprintf(", %d newly accepted", c.Accepted)
	}
	if c.Failures > 0 {
		text += fmt.Sprintf("; not checked: %s there too, which a run without --since shows",
			english.Counted(c.Failures, "build")+english.Plural(c.Failures, " that fails", " that fail"))
	}
	return text + "."
}

// A problemKey is the same for a problem in both states. It has no file, no line and no figure.
type problemKey struct {
	code   finding.Code
	bundle string
	topic  string // the subject, if the problem has one
}

// A problemPart is a problem as it concerns one of its subjects, or the whole of a problem that has no subject.
type problemPart struct {
	key       problemKey
	severity  finding.Severity
	stopsPods bool
	extent    problem.Extent
	digest    string // of what is out of reach
}

func (s State) partsOf(p problem.Problem) []problemPart {
	whole := problemPart{key: problemKey{p.Code, p.Bundle, cmp.Or(p.Topic, p.Cause)}, severity: p.Severity, stopsPods: p.StopsPods, extent: p.Extent}
	if len(p.Subjects) == 0 {
		if p.Code == finding.OutOfReach {
			whole.digest = s.DigestAt(p.File, p.Line)
		}
		return []problemPart{whole}
	}
	return lists.Map(p.Subjects, func(subject rewrite.Subject) problemPart {
		part := whole
		part.key = problemKey{p.Code, subject.Bundle, subject.String()}
		if p.Code == finding.OutOfReach {
			part.digest = s.DigestOf(subject)
		}
		return part
	})
}

// isWorseThan also holds for a change to what is out of reach, since nobody has judged that change.
func (p problemPart) isWorseThan(earlier problemPart) bool {
	severities := []finding.Severity{finding.Info, finding.Warning, finding.Error}
	return slices.Index(severities, p.severity) > slices.Index(severities, earlier.severity) ||
		p.stopsPods && !earlier.stopsPods || p.digest != earlier.digest || p.extent.Exceeds(earlier.extent)
}

// knownProblems are the problems of the baseline that no later problem has been matched with.
type knownProblems map[problemKey][]problemPart

// take reports whether a problem is known, and then forgets the known problem: each excuses one later problem.
func (known knownProblems) take(part problemPart) bool {
	i := slices.IndexFunc(known[part.key], func(earlier problemPart) bool { return !part.isWorseThan(earlier) })
	if i >= 0 {
		known[part.key] = slices.Delete(known[part.key], i, i+1)
	}
	return i >= 0
}

func (known knownProblems) wasAboveInfo(key problemKey) bool {
	return slices.ContainsFunc(known[key], func(earlier problemPart) bool { return earlier.severity != finding.Info })
}

// countMended leaves out a problem of a workload that is no longer judged as it was, or that has another problem which stops its pods.
func countMended(earlier []problem.Problem, before State, later []problem.Problem, now State) int {
	remains := map[problemKey]bool{}
	isStopped := map[string]bool{}
	for _, p := range later {
		for _, part := range now.partsOf(p) {
			remains[part.key] = true
			isStopped[part.key.topic] = isStopped[part.key.topic] || p.StopsPods
		}
	}
	was, is := before.judgedWorkloads(), now.judgedWorkloads()
	isMended := func(part problemPart) bool {
		return !remains[part.key] && !isStopped[part.key.topic] && is[part.key.topic] >= was[part.key.topic]
	}
	return lists.Count(earlier, func(p problem.Problem) bool {
		return p.Severity != finding.Info && slices.ContainsFunc(before.partsOf(p), isMended)
	})
}

// A basis is what a destination is judged on. A greater basis says more.
type basis int

const (
	onNothing basis = iota
	onSamples
	onRealCluster
)

func basisOf(r *check.Result) basis {
	switch {
	case r.Real() != nil:
		return onRealCluster
	case len(r.Clusters) > 0:
		return onSamples
	}
	return onNothing
}

func (s State) judgedWorkloads() map[string]basis {
	judged := map[string]basis{}
	for _, r := range s.Results {
		for _, m := range r.Bundle.Workloads {
			judged[m.String()] = basisOf(r)
		}
	}
	return judged
}

// withWorkloads returns the results that have workloads, judged or not, by the name of their destination.
func (s State) withWorkloads() map[string]*check.Result {
	byName := map[string]*check.Result{}
	for _, r := range s.Results {
		if len(r.Bundle.Workloads) > 0 || r.IsUnmatched {
			byName[r.Name] = r
		}
	}
	return byName
}

// lostClusters returns an error for each destination that has lost its cluster or its settings. Else a change could pass by ending the check.
func lostClusters(now State, baseline Baseline) []problem.Problem {
	var problems []problem.Problem
	earlier, later := baseline.withWorkloads(), now.withWorkloads()
	for _, r := range now.Results {
		if before := earlier[r.Name]; before != nil && later[r.Name] == r && basisOf(r) < basisOf(before) {
			cluster := "its real cluster"
			if before.Real() == nil {
				cluster = "sample clusters"
			}
			p := problem.General(finding.Unchecked, finding.Error, r.Plan.Accept,
				fmt.Sprintf("Not checked as before: %s was judged on %s at %s, and no longer is.",
					cmp.Or(r.Name, "the repository"), cluster, baseline.Revision),
				"Give it back its settings and its `destination.snapshot` or `nodes`, or add `unchecked` to `accept`.")
			p.Bundle = r.Name
			problems = append(problems, p)
		}
	}
	return problems
}
