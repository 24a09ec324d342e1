package limit

import (
	"bytes"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func TestABudgetAddsUp(t *testing.T) {
	for name, text := range map[string][]byte{"bytes": make([]byte, Output/2+1), "items": bytes.Repeat([]byte("1,"), entries/2+1)} {
		var budget Budget
		if first, second := budget.Spend(text), budget.Spend(text); first != nil || !Is(second) {
			t.Errorf("%s: got %v, and then %v", name, first, second)
		}
	}
}

func TestABudgetCountsEachUseOfASharedNode(t *testing.T) {
	shared := &yaml.Node{Kind: yaml.ScalarNode, Value: string(make([]byte, Output/2))}
	var budget Budget
	if first, second := budget.SpendParsed(shared), budget.SpendParsed(shared, shared); first != nil || !Is(second) {
		t.Errorf("got %v, and then %v", first, second)
	}
}
