package labelexpr

import "testing"

func parse(t *testing.T, text string) []Expression {
	t.Helper()
	list, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestFormatWritesWhatParseReads(t *testing.T) {
	for _, text := range []string{"a", "!a", "a=1", "a!=1", "a in (1,2)", "a notin (1,2)", "a>1", "a<1", "a,b=1"} {
		if got := Format(parse(t, text)...); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
	}
}

func TestMatches(t *testing.T) {
	labels := map[string]string{"zone": "a", "cores": "8"}
	for selector, want := range map[string]bool{
		"":            true,
		"zone":        true,
		"!zone":       false,
		"zone=b":      false,
		"missing!=b":  true,
		"cores>7":     true,
		"cores>8":     false,
		"zone>1":      false,
		"zone,!cores": false,
	} {
		if got := Matches(labels, parse(t, selector)...); got != want {
			t.Errorf("%q: got %t", selector, got)
		}
	}
}

func TestOutcomes(t *testing.T) {
	for _, test := range []struct {
		given, asked     string
		canHold, canFail bool
	}{
		{"a=1", "a", true, false},
		{"a", "a=1", true, true},
		{"!a", "a=1", false, true},
		{"b=1", "a=1", true, true},
		{"a>1,a<3", "a!=2", false, true},
		{"a=1,a=2", "a", false, false},
	} {
		canHold, canFail := Outcomes(parse(t, test.given), parse(t, test.asked)[0])
		if canHold != test.canHold || canFail != test.canFail {
			t.Errorf("given %s, %s can hold: %t, can fail: %t", test.given, test.asked, canHold, canFail)
		}
	}
}

func TestIsPlaceholder(t *testing.T) {
	for text, want := range map[string]bool{"${A:=b}": true, "$(A)": true, "x-$A": true, "{{ .A }}": true, "$5": false, "{a}": false} {
		if got := IsPlaceholder(text); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
