package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
)

// rowOf returns a workload with one pod that fits, and a cause for each group.
func rowOf(name string, causes ...scheduler.Cause) check.Row {
	cells := check.Cells{Replicas: 1, Fit: 1, Causes: causes, Obstacles: make([][]scheduler.Cause, len(causes))}
	return check.Row{Subject: name, Class: "others", Before: cells, After: cells}
}

func TestACellSaysWhatIsInTheWay(t *testing.T) {
	cells := func(fit int, cause scheduler.Cause, obstacles ...scheduler.Cause) check.Cells {
		return check.Cells{Replicas: 2, Fit: fit, Causes: []scheduler.Cause{cause}, Obstacles: [][]scheduler.Cause{obstacles}}
	}
	for _, c := range []struct {
		want          string
		before, after check.Cells
	}{
		{"yes", cells(2, ""), cells(2, "")},
		{"no: cordoned", cells(0, "cordoned"), cells(0, "cordoned")},
		{"no: room", cells(0, ""), cells(0, "", "room")},
		{"no: room, volume", cells(0, "taint"), cells(0, "", "room", "volume")},
		{"no more: affinity", cells(1, ""), cells(1, "", "affinity")},
		{"no → yes", cells(0, "label"), cells(2, "")},
		{"no → yes", cells(0, ""), cells(2, "")},
		{"yes → no: label", cells(2, ""), cells(2, "label")},
	} {
		if got := groupCell(check.Row{Before: c.before, After: c.after}, 0).text; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTheGroupsThatMatter(t *testing.T) {
	for name, c := range map[string]struct {
		causes []scheduler.Cause
		want   []int
	}{
		"those that admit it, or are cordoned": {[]scheduler.Cause{"", "taint", "cordoned", "label"}, []int{0, 2}},
		"else those with only a taint":         {[]scheduler.Cause{"label", "taint"}, []int{1}},
		"none that lack a label":               {[]scheduler.Cause{"label", "label"}, nil},
	} {
		if got := groupsThatMatter(rowOf("a", c.causes...)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestALongTableKeepsToTheProblems(t *testing.T) {
	const failing = "Deployment/shop/a-name-that-is-much-too-long-for-a-narrow-terminal"
	table := check.Table{Cluster: "nodes", Groups: []check.Group{{Name: "general"}, {Name: "gpu"}, {Name: "batch"}}}
	table.Rows = []check.Row{rowOf(failing, "label", "taint", "label")}
	table.Rows[0].HasFinding = true
	for i := range 48 {
		table.Rows = append(table.Rows, rowOf(fmt.Sprint("Pod/fine-", i), "", "taint", "taint"))
	}
	findings := []finding.Finding{{Code: "no-node", Severity: finding.Error, Message: "It fits nowhere."}}
	for name, c := range map[string]struct {
		format     string
		terminal   *Terminal
		has, lacks []string
	}{
		"in a pipe":           {"table", nil, []string{failing, "gpu", "the rest", "1 of 49 workloads", "-o wide"}, []string{"fine-", "general"}},
		"on a small screen":   {"table", &Terminal{Width: 80, Height: 24}, []string{ellipsis, "-o wide"}, []string{"fine-"}},
		"on a screen it fits": {"table", &Terminal{Width: 200, Height: 60}, []string{failing, "fine-47"}, []string{"-o wide"}},
		"wide":                {"wide", nil, []string{failing, "fine-47", "general"}, []string{"-o wide", ellipsis}},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			run := Run{Report: diagnose.Report{Entries: findings}, Tables: []check.Table{table}, Style: Style{Terminal: c.terminal}}
			if err := formats()[c.format].write(&out, run); err != nil {
				t.Fatal(err)
			}
			isThere := func(text string) bool { return strings.Contains(out.String(), text) }
			isMissing := func(text string) bool { return !isThere(text) }
			if !strings.HasPrefix(out.String(), "error no-node") || slices.ContainsFunc(c.has, isMissing) || slices.ContainsFunc(c.lacks, isThere) {
				t.Errorf("want the finding first, %q and none of %q in\n%s", c.has, c.lacks, &out)
			}
		})
	}
}

func TestAShortNameKeepsWhatTellsItApart(t *testing.T) {
	for name, c := range map[string]struct {
		width       int
		names, want []string
	}{
		"one that fits is whole": {12, []string{"Pod/shop/web"}, []string{"Pod/shop/web"}},
		"shared words go first": {
			28,
			[]string{"Deployment/argocd/argocd-repo-controller-manager", "Deployment/argocd/argocd-dex-controller-manager"},
			[]string{"Deployment/…repo-…manager", "Deployment/…dex-…manager"},
		},
		"the namespace stays if only it differs": {
			24,
			[]string{"Deployment/blue/notifications-controller", "Deployment/green/notifications-controller"},
			[]string{"Deployment/blue/…", "Deployment/green/…"},
		},
		"names that would read the same are whole": {
			8,
			[]string{"aaaaaaaaXaaaaaaaa", "aaaaaaaaYaaaaaaaa"},
			[]string{"aaaaaaaaXaaaaaaaa", "aaaaaaaaYaaaaaaaa"},
		},
	} {
		var names column
		for _, text := range c.names {
			names = append(names, cell{text: text})
		}
		var got []string
		for _, short := range names.shortened(c.width) {
			got = append(got, short.text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
