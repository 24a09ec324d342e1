package helm

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"placement.fn/set-placement/fn/internal/redact"
	"placement.fn/set-placement/fn/internal/stream"
)

// A helmError is the reason that helm gives as it fails. It may quote any value.
type helmError string

func (e helmError) Error() string {
	return "helm: " + string(e)
}

// helmsReason leaves out the warnings before the error, and the advice to print the render.
func helmsReason(stderr string) string {
	if _, reason, found := strings.Cut("\n"+stderr, "\nError: "); found {
		stderr = reason
	}
	reason, _, _ := strings.Cut(stderr, "Use --debug flag")
	return strings.Join(strings.Fields(reason), " ")
}

// withoutValues returns the error of a render with only the words of helm, of the chart, and of the keys of the values.
func (t Template) withoutValues(reason helmError, lastValues []byte) error {
	filter := redact.NewFilter(t.Chart.words())
	filter.ShowNames(t.Release, t.Namespace, t.Server.Version)
	filter.HideValues(t.Chart.defaults)
	for _, file := range append([]ValuesFile{{Text: lastValues}}, t.Files...) {
		if file.Path != "" {
			filter.ShowNames(file.Path)
			file.Text, _ = os.ReadFile(file.Path) // the filter hides what it does not know
		}
		text, _ := stream.Read(bytes.NewReader(file.Text), stream.MaxInput)
		documents, _ := stream.Cut(text, 1).Objects()
		for _, document := range documents {
			filter.HideValues(document)
		}
	}
	shown := filter.Apply(strings.ReplaceAll(string(reason), t.Chart.path, "chart"))
	if strings.Contains(shown, redact.Hidden) {
		shown += fmt.Sprintf(" (%s may be from your values; `helm template` shows it)", redact.Hidden)
	}
	return helmError(shown)
}
