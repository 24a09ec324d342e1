// Package problem holds the parts of a finding: its cause, remedy, subjects and fix. It merges problems, and puts each into one message.
package problem

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/rewrite"
)

// A Problem is a finding, before it is put into one message.
type Problem struct {
	Code        finding.Code
	Severity    finding.Severity
	Subjects    []rewrite.Subject
	Form        Form
	Cause       string
	Remedy      string
	RemedyNames []string // the taints, the keys of labels, and the nodes that the remedy says to act on
	StopsPods   bool     // although with its code they sometimes run
	IsCause     bool     // other problems follow from it, so it comes first
	Fix         *finding.Fix
	Bundle      string // of a problem that has no subject, if it is about one destination
	File        string // where to show a problem that has no subject, if anywhere
	Line        int
	Items       []string // of a Sentence without subjects: what follows its cause

	// These tell the problem from the problems of another state of a repository.
	Topic  string // of a problem without subjects, if its cause has a file, a line or a figure
	Extent Extent

	reword func(indexes []int) Problem // returns a Sentence for only some of its subjects
}

// A Form says how a problem's cause is joined to its subjects.
type Form int

// The forms.
const (
	Predicate  Form = iota // the cause follows the name of a subject
	AfterColon             // the cause follows the name and a colon
	Sentence               // the cause stands alone: it is about its subjects together, or has none
)

// At returns a problem that has no subject, shown at a line of a file.
func (p Problem) At(file string, line int) Problem {
	p.File = file
	p.Line = line
	return p
}

// About returns a problem with one subject, which is info if the user has accepted its code.
func About(s rewrite.Subject, code finding.Code, usual finding.Severity, cause, remedy string) []Problem {
	return []Problem{{Code: code, Severity: code.SeverityAfterAccept(usual, s.Accept), Subjects: []rewrite.Subject{s}, Cause: cause, Remedy: remedy}}
}

// General returns a problem with no subject.
func General(code finding.Code, usual finding.Severity, accepted []string, cause, remedy string) Problem {
	return Problem{Code: code, Severity: code.SeverityAfterAccept(usual, accepted), Form: Sentence, Cause: cause, Remedy: remedy}
}

// OrAccept is for problems whose remedy offers to accept the code. It drops the remedy of a problem that is info already.
func OrAccept(problems ...Problem) []Problem {
	for i := range problems {
		if problems[i].Severity == finding.Info {
			problems[i].Remedy = ""
		}
	}
	return problems
}

// WarnOrAccept returns a warning about one subject, with a remedy that offers to accept the code.
func WarnOrAccept(s rewrite.Subject, code finding.Code, cause, remedy string) []Problem {
	return OrAccept(About(s, code, finding.Warning, cause, remedy)...)
}

// Jointly returns one warning for all the items, and apart from it one problem for the items whose code the user has accepted.
func Jointly[T any](code finding.Code, items []T, subject func(T) rewrite.Subject, word func([]T) (cause, remedy string)) []Problem {
	var problems []Problem
	for _, severity := range []finding.Severity{finding.Warning, finding.Info} {
		some := lists.Keep(items, func(item T) bool { return code.SeverityAfterAccept(finding.Warning, subject(item).Accept) == severity })
		problemOf := func(indexes []int) Problem {
			chosen := lists.Map(indexes, func(i int) T { return some[i] })
			p := Problem{Code: code, Severity: severity, Subjects: lists.Map(chosen, subject), Form: Sentence}
			p.Cause, p.Remedy = word(chosen)
			return p
		}
		if len(some) > 0 {
			p := problemOf(lists.Indexes(some))
			p.reword = problemOf
			problems = append(problems, p)
		}
	}
	return problems
}

// OnlyAbout returns the problem for the subjects with some indexes.
func (p Problem) OnlyAbout(indexes []int) Problem {
	if p.reword == nil || len(indexes) == len(p.Subjects) {
		return p
	}
	return p.reword(indexes)
}

// On returns a problem that has no subject, with its topic and the count of what it is about.
func (p Problem) On(topic string, count int) Problem {
	p.Topic = topic
	p.Extent.Count = count
	return p
}

// WithFix gives a fix, which may be nil, to the problems that stop pods. The fix takes the place of their advice if it is safe, or
// if the advice names a taint, a label or a node that the fix does not.
func WithFix(problems []Problem, fix *finding.Fix) []Problem {
	for i, p := range problems {
		if fix == nil || !(finding.Finding{Code: p.Code, Severity: p.Severity, StopsPods: p.StopsPods}).WillNotSchedule() {
			continue
		}
		problems[i].Fix = fix
		if fix.Safe || !sets.New(namesIn(fix)...).HasAll(p.RemedyNames...) {
			problems[i].Remedy = ""
		}
	}
	return problems
}

// mostItems is how many items one message names.
const mostItems = 6

func (p Problem) message() string {
	joint := " "
	if p.Form == AfterColon {
		joint = ": "
	}
	text := strings.TrimSpace(p.Cause + " " + p.Remedy)
	switch {
	case len(p.Items) > mostItems:
		return fmt.Sprintf("%s %s, which `-o json` lists. %s", p.Cause, strings.Join(english.FirstFew(p.Items, mostItems), "; "), p.Remedy)
	case len(p.Items) > 0:
		return fmt.Sprintf("%s %s. %s", p.Cause, strings.Join(p.Items, "; "), p.Remedy)
	case p.Form == Sentence:
		return text
	case len(p.Subjects) == 1:
		return p.Subjects[0].String() + joint + text
	}
	return fmt.Sprintf("Each of %d workloads%s%s They are %s.", len(p.Subjects), joint, text, english.Enumerate(lists.Map(p.Subjects, withPlace)))
}

func withPlace(s rewrite.Subject) string {
	if s.Input == "" {
		return s.String()
	}
	return fmt.Sprintf("%s [%s:%d]", s, s.Input, s.Outermost().Line)
}

// FindingsOf puts each problem into one message.
func FindingsOf(problems []Problem) []finding.Finding {
	var findings []finding.Finding
	for _, p := range problems {
		f := finding.Finding{Code: p.Code, Severity: p.Severity, Message: p.message(), Fix: p.Fix, StopsPods: p.StopsPods, Bundle: p.Bundle}
		if p.File != "" {
			f.File = p.File
			f.Line = max(p.Line, 1)
		}
		if len(p.Subjects) == 1 {
			f.Resource = new(p.Subjects[0].Outermost().Resource())
		}
		if len(p.Subjects) > 0 {
			first := p.Subjects[0]
			if !slices.ContainsFunc(p.Subjects, func(s rewrite.Subject) bool { return s.Bundle != first.Bundle }) {
				f.Bundle = first.Bundle
			}
			f.File = first.Outermost().File
			if first.Input != "" {
				f.File = first.Input
				f.Line = first.Outermost().Line
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// Merge makes one problem of the problems that differ only in their subjects, or in their items.
func Merge(problems []Problem) []Problem {
	type likeness struct {
		code               finding.Code
		severity           finding.Severity
		cause, remedy, fix string
	}
	var (
		merged []Problem
		fixes  [][]*finding.Fix
	)
	places := map[likeness]int{}
	for _, p := range problems {
		like := likeness{p.Code, p.Severity, p.Cause, p.Remedy, likenessOf(p.Fix)}
		if i, seen := places[like]; seen && (p.Form != Sentence || len(p.Items) > 0) {
			merged[i].Items = slices.Concat(merged[i].Items, p.Items)
			merged[i].Subjects = append(merged[i].Subjects, p.Subjects...)
			fixes[i] = append(fixes[i], p.Fix)
			continue
		}
		p.Subjects = slices.Clip(p.Subjects)
		places[like] = len(merged)
		merged = append(merged, p)
		fixes = append(fixes, []*finding.Fix{p.Fix})
	}
	for i, p := range merged {
		if p.Fix != nil && p.Fix.Settings != nil {
			merged[i].Fix = &finding.Fix{Safe: p.Fix.Safe, Settings: new(finding.Combine(fixes[i]...)), FollowsRules: p.Fix.FollowsRules}
		}
	}
	return merged
}
