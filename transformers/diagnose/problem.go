// Package diagnose says what the user should know of a bundle. Each code of a finding has a file, and a function.
package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/transformers/rewrite"
)

// A Code is that of a finding. docs/findings.md lists them.
type Code string

// The codes.
const (
	Changed        Code = "changed"
	Released       Code = "released"
	Admitted       Code = "admitted"
	HostBound      Code = "host-bound"
	NoNode         Code = "no-node"
	TooFewNodes    Code = "too-few-nodes"
	RolloutBlocked Code = "rollout-blocked"
	Unmatched      Code = "unmatched"
	LeftAlone      Code = "left-alone"
	OutOfReach     Code = "out-of-reach"
	Crowded        Code = "crowded"
	WrongOS        Code = "wrong-os"
	Narrowed       Code = "narrowed"
	Unchecked      Code = "unchecked"
	Refused        Code = "refused"
	Tight          Code = "tight"
	Preempts       Code = "preempts"
	Suspect        Code = "suspect"
	Stranded       Code = "stranded"
	DrainBlocked   Code = "drain-blocked"
	Lost           Code = "lost"
	Outage         Code = "outage"
	Loosened       Code = "loosened"
)

// Codes lists them all.
func Codes() []Code {
	return []Code{
		Changed, Released, Admitted, HostBound, NoNode, TooFewNodes, RolloutBlocked, Unmatched, LeftAlone, OutOfReach,
		Crowded, WrongOS, Narrowed, Unchecked, Refused, Tight, Preempts, Suspect, Stranded, DrainBlocked, Lost, Outage, Loosened,
	}
}

// A Problem is a finding, before it is put into one message.
type Problem struct {
	Code     Code
	Severity Severity
	Subjects []rewrite.Subject
	Joint    bool   // it is about its subjects together, or has none, and Cause is a whole sentence
	Cause    string // else what follows the name of a subject
	Remedy   string
	Fails    bool // pods stay Pending, although with its code they do not always
	Fix      *Fix
	File     string // where to show one that has no subject, if anywhere
	Line     int
}

// at returns a problem that has no subject, shown at a line of a file.
func (p Problem) at(file string, line int) Problem {
	p.File = file
	p.Line = line
	return p
}

// about returns a problem with one subject, which is info if the user has accepted its code.
func about(s rewrite.Subject, code Code, severity Severity, cause, remedy string) []Problem {
	severity = weigh(code, severity, s.Accept)
	return []Problem{{Code: code, Severity: severity, Subjects: []rewrite.Subject{s}, Cause: cause, Remedy: remedyAt(severity, remedy)}}
}

// General returns a problem with no subject.
func General(code Code, severity Severity, accepted []string, cause, remedy string) Problem {
	severity = weigh(code, severity, accepted)
	return Problem{Code: code, Severity: severity, Joint: true, Cause: cause, Remedy: remedyAt(severity, remedy)}
}

// jointly returns one warning for all the subjects, and apart from it one for those where the user has accepted the code.
func jointly[T any](code Code, items []T, subject func(T) rewrite.Subject, word func([]T) (cause, remedy string)) []Problem {
	var problems []Problem
	for _, severity := range []Severity{Warning, Info} {
		some := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return weigh(code, Warning, subject(item).Accept) != severity })
		if len(some) > 0 {
			p := Problem{Code: code, Severity: severity, Subjects: each(some, subject), Joint: true}
			p.Cause, p.Remedy = word(some)
			p.Remedy = remedyAt(severity, p.Remedy)
			problems = append(problems, p)
		}
	}
	return problems
}

func weigh(code Code, usual Severity, accepted []string) Severity {
	if slices.Contains(accepted, string(code)) {
		return Info
	}
	return usual
}

// remedyAt drops the advice to accept a problem that is already info.
func remedyAt(severity Severity, remedy string) string {
	if severity == Info && strings.Contains(remedy, "`accept`") {
		return ""
	}
	return remedy
}

func (p Problem) willNotSchedule() bool {
	return Finding{Code: string(p.Code), Severity: p.Severity, fails: p.Fails}.WillNotSchedule()
}

// Message puts the problem into sentences.
func (p Problem) Message() string {
	switch {
	case p.Joint:
		return strings.TrimSpace(p.Cause + " " + p.Remedy)
	case len(p.Subjects) == 1:
		return p.of(p.Subjects[0].String())
	}
	return p.of(fmt.Sprintf("Each of %d workloads", len(p.Subjects))) + " They are " + enumerate(each(p.Subjects, withPlace)) + "."
}

func (p Problem) of(who string) string {
	if !strings.HasPrefix(p.Cause, ":") {
		who += " "
	}
	return strings.TrimSpace(who + p.Cause + " " + p.Remedy)
}

func withPlace(s rewrite.Subject) string {
	if s.Input == "" {
		return s.String()
	}
	return fmt.Sprintf("%s [%s:%d]", s, s.Input, s.Outermost().Line)
}

// Merge makes one problem of those that differ only in their subjects.
func Merge(problems []Problem) []Problem {
	type likeness struct {
		code               Code
		severity           Severity
		cause, remedy, fix string
	}
	var merged []Problem
	places := map[likeness]int{}
	for _, p := range problems {
		like := likeness{p.Code, p.Severity, p.Cause, p.Remedy, p.Fix.likeness()}
		if i, seen := places[like]; seen && !p.Joint {
			merged[i].Subjects = append(merged[i].Subjects, p.Subjects...)
			merged[i].Fix = merged[i].Fix.with(p.Fix)
			continue
		}
		p.Subjects = slices.Clip(p.Subjects)
		places[like], merged = len(merged), append(merged, p)
	}
	return merged
}
