package report

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/transformers/diagnose"
)

// maxResults is how many GitHub takes in one run. With more it refuses them all.
const maxResults = 25_000

// These are the parts of SARIF 2.1.0 that GitHub's code scanning needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool        `json:"executionSuccessful"`
		Notifications       []sarifNote `json:"toolExecutionNotifications"`
	}
	sarifNote struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID string `json:"ruleId"`
		sarifNote
		Locations    []sarifLocation `json:"locations"`
		Fingerprints struct {
			LineHash string `json:"primaryLocationLineHash"`
		} `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

func writeSARIF(out *bufio.Writer, run Run) {
	notes := []sarifNote{{"note", sarifText{run.Summary}}}
	findings := Shown(run.Findings, run.Verbose)
	if len(findings) > maxResults {
		gravest := []diagnose.Severity{diagnose.Error, diagnose.Warning, diagnose.Info}
		slices.SortStableFunc(findings, func(a, b diagnose.Finding) int {
			return slices.Index(gravest, a.Severity) - slices.Index(gravest, b.Severity)
		})
		notes = append(notes, sarifNote{"warning", sarifText{fmt.Sprintf("Only the gravest %d of %d findings are given.", maxResults, len(findings))}})
		findings = findings[:maxResults]
	}

	log := sarifRun{Invocations: []sarifInvocation{{true, notes}}, Results: []sarifResult{}}
	log.Tool.Driver = sarifDriver{"set-placement", run.Version, sarifRules()}
	seen := map[string]int{}
	for _, f := range findings {
		result := run.sarifResult(f)
		// It stands for the code and the object, so that an alert outlives new figures and moved lines.
		identity := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, f.Code, f.Resource, result.Locations[0].Physical.Artifact)))[:16]
		seen[identity]++
		result.Fingerprints.LineHash = fmt.Sprintf("%s:%d", identity, seen[identity])
		log.Results = append(log.Results, result)
	}
	writeValue(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{log}}, "  ")
}

func (run Run) sarifResult(f diagnose.Finding) sarifResult {
	path, line := run.locate(f)
	uri := url.URL{Path: path}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
	}
	var location sarifLocation
	location.Physical.Artifact.URI, location.Physical.Region = uri.String(), sarifRegion{line, 1, line, 2}
	level := map[diagnose.Severity]string{diagnose.Error: "error", diagnose.Warning: "warning", diagnose.Info: "note"}[f.Severity]
	// In a message, [text](target) would be a link.
	text := strings.ReplaceAll(printable(f.Text()), "](", `\](`)
	return sarifResult{RuleID: f.Code, sarifNote: sarifNote{level, sarifText{text}}, Locations: []sarifLocation{location}}
}

func sarifRules() []sarifRule {
	meanings := map[string]string{
		"changed":         "A workload's placement was changed.",
		"released":        "A workload that was pinned to the control plane may now run beside ordinary pods.",
		"admitted":        "Workloads that never asked for the control plane may now run on it.",
		"host-bound":      "A workload that uses its node's files or network may move.",
		"no-node":         "No node fits a workload.",
		"too-few-nodes":   "Only some of a workload's replicas fit.",
		"crowded":         "Workloads that each fit alone do not fit together.",
		"refused":         "The API server would refuse the workload or its pods.",
		"tight":           "The workloads fit in the order of the input, and not in another.",
		"preempts":        "The workload runs only by evicting other pods.",
		"suspect":         "The placement is probably not what was meant.",
		"stranded":        "A pod runs, and would stay Pending if it were made again.",
		"drain-blocked":   "A disruption budget keeps a drain from ending.",
		"lost":            "A pod with no controller is deleted.",
		"outage":          "All of a workload's replicas go at once.",
		"loosened":        "A required anti-affinity or spread became a preference.",
		"rollout-blocked": "A rolling update has no node for its first new pod.",
		"wrong-os":        "A workload that names no operating system may land on Windows.",
		"narrowed":        "A rule takes an agent off nodes where it ran.",
		"unmatched":       "A rule or a row matched nothing, or the input has no workload.",
		"left-alone":      "A workload could not be placed without guessing.",
		"out-of-reach":    "Some pods are described where the function cannot place them.",
		"unchecked":       "Something could not be judged.",
	}
	var rules []sarifRule
	for _, known := range diagnose.Codes() {
		code := string(known)
		meaning := sarifText{meanings[code]}
		rules = append(rules, sarifRule{code, meaning, meaning, sarifText{"The message gives the way out. To let it stand, add `" + code + "` to `accept`."}})
	}
	return rules
}
