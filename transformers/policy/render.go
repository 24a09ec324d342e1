package policy

import (
	"embed"
	"strings"

	// This is text/template without method calls. Method calls make the linker keep every method: a third more program to
	// load. TestTheProgramStaysSmall guards that.
	template "github.com/DataDog/datadog-agent/pkg/template/text"
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// The CEL in the templates keeps to the libraries that Kubernetes 1.34 allows in a new policy, which are the libraries of 1.33.
//
//go:embed templates
var templates embed.FS

func render(m manifest) (string, error) {
	t := template.New("")
	execute := func(name string, data any) (string, error) {
		var text strings.Builder
		err := t.ExecuteTemplate(&text, name, data)
		return strings.TrimSpace(text.String()), err
	}
	t.Funcs(facts()).Funcs(template.FuncMap{
		"part":    execute,
		"include": func(snippet string, arguments ...string) (string, error) { return execute(snippet, arguments) },
		"indent":  func(n int, text string) string { return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", n)) },

		"quote": quote, "texts": texts, "dictionary": dictionary, "expressions": expressions, "taints": taints,
	})
	if _, err := t.ParseFS(templates, "templates/*"); err != nil {
		return "", err
	}
	text, err := execute("policy.yaml", m)
	return text + "\n", err
}

// facts returns the data that are the same for every plan.
func facts() template.FuncMap {
	return template.FuncMap{
		"roles":           placement.Roles,
		"placeholder":     labelexpr.PlaceholderPattern,
		"classes":         func() []string { return each(placement.Classes(), text[placement.Class]) },
		"effects":         func() []string { return each(placement.Effects(), text[corev1.TaintEffect]) },
		"weight":          func() int { return placement.PreferenceWeight },
		"masterKey":       func() string { return placement.MasterKey },
		"controlPlaneKey": func() string { return placement.ControlPlaneKey },
		"skipKey":         func() string { return workload.SkipKey },
		"number":          func() string { return number },
	}
}

func text[T ~string](value T) string {
	return string(value)
}
