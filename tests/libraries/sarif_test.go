package libraries

import (
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"sigs.k8s.io/yaml"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/transformers/finding"
)

func TestSARIFFollowsTheSchemaAndDescribesEveryCode(t *testing.T) {
	const example = "../../examples/master-pin-on-kind/"
	text := run(t, 1, "", "check", "--verbose", "--nodes", example+"nodes.yaml", "-o", "sarif", example+"input.yaml")
	must(t, yaml.UnmarshalStrict([]byte(text), new(sarif.Report))) // Validate sees only the keys that the type has
	log, err := sarif.FromString(text)
	must(t, err)
	// These are absent, which the library cannot say: it would validate its own zero values.
	log.Runs[0].Language, log.Runs[0].Tool.Driver.Language, log.Runs[0].NewlineSequences = "en", "en", []string{"\n"}
	must(t, log.Validate())
	if len(log.Runs[0].Results) == 0 {
		t.Errorf("there is no result in\n%s", text)
	}
	described := map[string]bool{}
	for _, rule := range log.Runs[0].Tool.Driver.Rules {
		described[*rule.ID] = *rule.ShortDescription.Text != ""
	}
	for _, code := range generate.Texts(finding.Codes()) {
		if !described[code] {
			t.Errorf("no rule describes %s", code)
		}
	}
}
