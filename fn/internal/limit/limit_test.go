package limit

import (
	"bytes"
	"testing"
)

func TestABudgetAddsUp(t *testing.T) {
	for name, text := range map[string][]byte{"bytes": make([]byte, Output/2+1), "items": bytes.Repeat([]byte("1,"), entries/2+1)} {
		var budget Budget
		if first, second := budget.Spend(text), budget.Spend(text); first != nil || !Is(second) {
			t.Errorf("%s: got %v, and then %v", name, first, second)
		}
	}
}
