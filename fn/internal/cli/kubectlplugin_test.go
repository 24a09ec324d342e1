package cli

import (
	"strings"
	"testing"
)

func TestTheHelpSaysWhatTheUserTypes(t *testing.T) {
	for _, test := range []struct {
		program, args, want, unwanted string
	}{
		{"/bin/kubectl-placement", "--help", "kubectl placement COMMAND", "set-placement"},
		{"/bin/kubectl-placement", "--version", "kubectl placement version 1", "set-placement"},
		{"kubectl-placement.exe", "check --help", "kubectl placement check --live", "set-placement "},
		{"kubectl-placement", "snapshot --nonsense", "`kubectl placement snapshot --help`", "set-placement"},
		{"/kubectl-placement/set-placement", "check --help", "set-placement check [flags]", "kubectl placement"},
	} {
		var out strings.Builder
		Run(test.program, "1", strings.Fields(test.args), strings.NewReader(""), &out, &out)
		if !strings.Contains(out.String(), test.want) || strings.Contains(out.String(), test.unwanted) {
			t.Errorf("%s %s: want %q and not %q in\n%s", test.program, test.args, test.want, test.unwanted, &out)
		}
	}
}
