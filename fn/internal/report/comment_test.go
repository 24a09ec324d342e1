package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
)

// commentWith returns the comment of a run that has a text wherever a user's text can be. Its last finding is its only error.
func commentWith(t *testing.T, text string, count int) string {
	t.Helper()
	run := Run{Since: &diagnose.Comparison{Revision: text}, Fails: true}
	run.Summary = "Checked " + text + " Since main: 1 new finding."
	for i := range count {
		run.Findings = append(run.Findings, finding.Finding{Code: finding.OutOfReach, Severity: finding.Warning, Message: fmt.Sprint(i, " has ", text)})
		run.Since.Moves = append(run.Since.Moves, diagnose.NodeMove{Workload: text, Bundles: []string{text}, Before: text, After: text})
	}
	run.Findings[count-1].Severity = finding.Error
	run.Entries = run.Findings
	var out strings.Builder
	if err := run.Write(&out, "markdown", Style{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestACommentStaysWithinGitHubsLimit(t *testing.T) {
	for _, text := range []string{"web", strings.Repeat("| ", 5000), strings.Repeat("`", 5000), strings.Repeat("\x01 ", 5000), strings.Repeat("é", 5000)} {
		count := max(100, 6000/len(text))
		comment := commentWith(t, text, count)
		if len(comment) > 65536 {
			t.Errorf("%.5q: the comment has %d bytes", text, len(comment))
		}
		for _, want := range []string{fmt.Sprint("**error out-of-reach:** ", count-1, " has"), "more findings.", "more workloads.", "1 new finding."} {
			if !strings.Contains(comment, want) {
				t.Errorf("%.5q: the comment lacks %q", text, want)
			}
		}
	}
}

func TestUsersTextStaysTextInAComment(t *testing.T) {
	codeSpans := regexp.MustCompile("`[^`\n|]+`")
	plain := commentWith(t, "web", 1)
	for _, text := range []string{
		"<img src=x>", "[a](b)", "@team", "#12", "a|b", "a\n### pass", "a\r| b |", "`<b>", "` <b> `<i>", "`a``<b>`", "a\\`<b>`", "<!--", "www.example.invalid",
		"https://example.invalid", "*a*", "_a_", "~~a~~", "&lt;", ":tada:", "$a$", "a:b:c", "`a` `<b>",
	} {
		comment := commentWith(t, text, 1)
		markup := codeSpans.ReplaceAllString(comment, "")
		for _, sign := range strings.Split("< [ @ # | \n \r ` * _ ~ & $ / \\ :tada: :b: www.", " ") {
			if got, want := strings.Count(markup, sign), strings.Count(codeSpans.ReplaceAllString(plain, ""), sign); got != want {
				t.Errorf("%q: %q is outside a code span %d times, want %d:\n%s", text, sign, got, want, comment)
			}
		}
	}
}

func TestPunctuationStaysOutsideACodeSpan(t *testing.T) {
	const want = "Since `origin/main`: a Pod (`apps/web.yaml:8`)."
	if got := markdownText("Since origin/main: a Pod (apps/web.yaml:8)."); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
