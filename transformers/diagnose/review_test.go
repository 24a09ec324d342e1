package diagnose_test

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/check/checktest"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
	"placement.fn/set-placement/transformers/problem"
)

const (
	pinned     = "nodeSelector: {node-role.kubernetes.io/master: ''}, tolerations: [{key: node-role.kubernetes.io/master, effect: NoSchedule}], "
	hostPath   = "volumes: [{name: pki, hostPath: {path: /etc/kubernetes/pki}}], "
	onSSD      = "nodeSelector: {disk: ssd}, "
	anyProfile = "profile: none"
)

func deployment(spec, podSpec string) []string {
	return []string{Controller("Deployment", "web", spec, podSpec+CPU(1))}
}

func review(t *testing.T, settings string, cluster, manifests []string) diagnose.Report {
	t.Helper()
	return diagnose.Review(check.Run(checktest.Deploy(t, checktest.Destination(t, settings, cluster...), manifests...)))
}

func TestWhatAReviewSays(t *testing.T) {
	oneNode := []string{Node("a, labels: {kubernetes.io/hostname: a, kubernetes.io/os: linux}", "")}
	apart := PodAffinity("podAntiAffinity", "web", "kubernetes.io/hostname") + ", "
	for _, c := range []struct {
		code               finding.Code
		settings           string
		cluster, manifests []string
		says               string
	}{
		{finding.Changed, "profile: kubeadm", nil, deployment("", pinned), "control-plane"},
		{finding.Released, "profile: eks", nil, deployment("", pinned), "beside ordinary pods"},
		{finding.HostBound, "profile: eks", nil, deployment("", pinned+hostPath), "/etc/kubernetes/pki"},
		{finding.NoNode, anyProfile, oneNode, deployment("", onSSD), "disk=ssd"},
		{finding.NoNode, anyProfile, []string{Node("a", "unschedulable: true")}, deployment("", ""), "cordoned"},
		{finding.TooFewNodes, anyProfile, oneNode, deployment("replicas: 5", ""), "cpu"},
		{finding.TooFewNodes, anyProfile, oneNode, deployment("replicas: 2", apart), "kubernetes.io/hostname"},
		{finding.RolloutBlocked, anyProfile, oneNode, deployment("", apart), "maxUnavailable"},
		{finding.Crowded, anyProfile, oneNode, []string{Pod("first", CPU(3)), Pod("second", CPU(3))}, "Pod/first"},
		{finding.Refused, anyProfile, oneNode, deployment("", "nodeSelector: {'a b': c}, "), "a b"},
		{finding.WrongOS, anyProfile, oneNode, deployment("", "os: {name: windows}, "), "windows"},
		{finding.Unmatched, anyProfile + ", rules: [{target: {name: api}, tolerate: [gpu]}]", oneNode, deployment("", ""), "rules[0]"},
	} {
		findings := review(t, c.settings, c.cluster, c.manifests).Findings
		if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == c.code && strings.Contains(f.Message, c.says) }) {
			t.Errorf("no %s says %q: %v", c.code, c.says, findings)
		}
	}
}

func TestWorkloadsWithOneCauseShareAnEntry(t *testing.T) {
	report := review(t, anyProfile, []string{Node("a", "")}, []string{Pod("first", onSSD+CPU(1)), Pod("second", onSSD+CPU(1))})
	count := func(findings []finding.Finding) int {
		return len(slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Code != finding.NoNode }))
	}
	if findings, entries := count(report.Findings), count(report.Entries); findings != 2 || entries != 1 {
		t.Errorf("got %d findings and %d entries", findings, entries)
	}
}

func TestTheVerdictOfAMatrix(t *testing.T) {
	apart := PodAffinity("podAntiAffinity", "web", "kubernetes.io/hostname") + ", "
	for name, c := range map[string]struct {
		manifests            []string
		hasFailure, isUnsure bool
	}{
		"it runs":                       {deployment("", ""), false, false},
		"no sample has its label":       {deployment("", onSSD), true, false},
		"its replicas are not a number": {deployment("replicas: '${N}'", apart), false, true},
	} {
		verdict := diagnose.VerdictOf(check.Run(checktest.Deploy(t, checktest.Destination(t, "profile: eks"), c.manifests...)))
		if len(verdict.Failures) > 0 != c.hasFailure || len(verdict.Unjudged) > 0 != c.isUnsure {
			t.Errorf("%s: got %+v", name, verdict)
		}
	}
}

func TestWhatWasNotBuiltSharesAnEntryForEachRemedy(t *testing.T) {
	problems := []problem.Problem{diagnose.NotBuilt(nil, "a.yaml", 1, "a plugin", "Pipe it in.")}
	for line := range 9 {
		problems = append(problems, diagnose.NotBuilt(nil, "b.yaml", line+1, "a base", "Give --pull."))
	}
	results := check.Run(checktest.Deploy(t, checktest.Destination(t, anyProfile, Node("a", "")), deployment("", "")...))
	report := diagnose.Review(results, problems...)
	if saved := len(report.Findings) - len(report.Entries); saved != 8 {
		t.Errorf("the entries are %d fewer than the findings, want 8", saved)
	}
	if got := report.Entries[len(report.Entries)-1].Message; !strings.Contains(got, "a base (b.yaml:5); 4 more") {
		t.Errorf("got %s", got)
	}
}

func TestALongClosingLineNamesOnlyTopics(t *testing.T) {
	var manifests []string
	for _, name := range strings.Fields("a b c d e f g h i j") {
		manifests = append(manifests, Pod(name, "runtimeClassName: "+name+", "+CPU(0)))
	}
	got := review(t, anyProfile, []string{Node("a", "")}, manifests).Summary
	if !strings.Contains(got, "Not checked: RuntimeClass and running pods (--verbose says why)") {
		t.Errorf("got %s", got)
	}
}
