package shell

import "testing"

func TestWord(t *testing.T) {
	for text, want := range map[string]string{
		"pool=a,zone=b": `pool=a,zone=b`,
		"":              `''`,
		"$(id) `id`":    "'$(id) `id`'",
		"it's":          `'it'\''s'`,
		"it's\nover":    `$'it\'s\nover'`,
		"\x1b[2J\\":     `$'\x1b[2J\\'`,
	} {
		if got := Word(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
