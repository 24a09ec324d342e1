package pattern

import "testing"

func TestAnExpressionIsCompiledOnceAndOnlyWhenUsed(t *testing.T) {
	Lazy(`(`) // would panic
	digits := Lazy(`^\d+$`)
	if first := digits(); first != digits() || !first.MatchString("42") {
		t.Errorf("got %v", first)
	}
}
