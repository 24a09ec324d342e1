package english

import "testing"

func TestAListNamesItsFirstFewAndCountsTheRest(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	for count, want := range []string{"", "a", "a and b", "a, b and c", "a, b and 2 more"} {
		if got := Enumerate(FirstFew(names[:count], 3)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
