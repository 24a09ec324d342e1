package gotemplate

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	template "github.com/DataDog/datadog-agent/pkg/template/text"
	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/internal/pattern"
)

// init turns the process into a worker before main starts.
func init() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	os.Clearenv()
	if err := serve(os.Stdin, os.Stdout); !errors.Is(err, io.EOF) {
		os.Exit(1)
	}
	os.Exit(0)
}

// serve renders until the parent is gone.
func serve(stdin io.Reader, stdout io.Writer) error {
	requests, answers := json.NewDecoder(stdin), json.NewEncoder(stdout)
	base := template.New("").Funcs(functions())
	_, err := stdout.Write([]byte{greeting})
	for err == nil {
		var r Request
		if err = requests.Decode(&r); err == nil {
			err = answers.Encode(answerTo(r, base))
		}
	}
	return err
}

func answerTo(r Request, base *template.Template) (a answer) {
	for _, option := range r.Options {
		if !slices.Contains([]string{"default", "invalid", "zero", "error"}, strings.TrimPrefix(option, "missingkey=")) || !strings.Contains(option, "=") {
			return answer{Error: "goTemplateOptions: " + option + " is no option"}
		}
	}
	data := withTextMaps(r.Data)
	output := &process.Buffer{Limit: limit.Output, WhenFull: limit.OfOutput()}
	for _, text := range r.Texts {
		start := len(output.Text)
		parsed, err := base.Clone()
		if err == nil {
			parsed, err = parsed.Option(r.Options...).Parse(text)
		}
		if err == nil {
			err = parsed.Execute(output, data)
		}
		if passed, isPassed := errors.AsType[limit.Error](err); isPassed {
			return answer{Limit: passed}
		} else if err != nil {
			return answer{Error: err.Error()}
		}
		a.Texts = append(a.Texts, string(output.Text[start:]))
	}
	return a
}

// functions returns Sprig's functions without the three that read the environment or the network, and Argo CD's own.
func functions() template.FuncMap {
	all := template.FuncMap(sprig.GenericFuncMap())
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, name)
	}
	all["normalize"] = Normalize
	all["slugify"] = slugify
	all["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	all["fromYaml"] = fromYAML[map[string]any]
	all["fromYamlArray"] = fromYAML[[]any]
	return all
}

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

var (
	notInName  = pattern.Lazy(`[^-a-z0-9.]`)
	separators = pattern.Lazy(`[-.]+`)
)

// Normalize makes a text fit for an object's name.
func Normalize(text string) string {
	const longest = 253
	text = notInName().ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(text[:min(len(text), longest)], "-.")
}

// slugify takes an optional length, an optional wish for whole words, and the name.
func slugify(args ...any) string {
	length, keepsWords, name := 50, true, ""
	for _, arg := range args {
		switch value := arg.(type) {
		case int:
			length = value
		case bool:
			keepsWords = value
		case string:
			name = separators().ReplaceAllString(Normalize(value), "-")
		}
	}
	if length <= 0 || len(name) <= length {
		return name
	}
	if end := strings.LastIndex(name[:length+1], "-"); keepsWords && end > 0 {
		length = end
	}
	return strings.Trim(name[:length], "-")
}
