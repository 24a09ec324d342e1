package report

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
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
		gravest := []finding.Severity{finding.Error, finding.Warning, finding.Info}
		slices.SortStableFunc(findings, func(a, b finding.Finding) int {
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
		identity := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, string(f.Code), f.Resource, result.Locations[0].Physical.Artifact)))[:16]
		seen[identity]++
		result.Fingerprints.LineHash = fmt.Sprintf("%s:%d", identity, seen[identity])
		log.Results = append(log.Results, result)
	}
	writeValue(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{log}}, "  ")
}

func (run Run) sarifResult(f finding.Finding) sarifResult {
	path, line := run.locate(f)
	uri := url.URL{Path: path}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
	}
	var location sarifLocation
	location.Physical.Artifact.URI, location.Physical.Region = uri.String(), sarifRegion{line, 1, line, 2}
	level := map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "note"}[f.Severity]
	// In a message, [text](target) would be a link.
	text := strings.ReplaceAll(printable(problem.Text(f)), "](", `\](`)
	return sarifResult{RuleID: string(f.Code), sarifNote: sarifNote{level, sarifText{text}}, Locations: []sarifLocation{location}}
}

func sarifRules() []sarifRule {
	var rules []sarifRule
	for _, row := range finding.Descriptions() {
		code, meaning := string(row.Code), sarifText{row.Meaning}
		rules = append(rules, sarifRule{code, meaning, meaning, sarifText{"The message gives the way out. To let it stand, add `" + code + "` to `accept`."}})
	}
	return rules
}
