package profile

import (
	"slices"
	"testing"
)

func TestEachNameFindsOneProfile(t *testing.T) {
	names := Names()
	if len(slices.Compact(slices.Clone(names))) != len(names) {
		t.Errorf("a name is there twice: %q", names)
	}
	for _, name := range names {
		p, found := Find(name)
		if !found || p.Name != name && !slices.Contains(p.Aliases, name) {
			t.Errorf("%s finds %q", name, p.Name)
		}
		for i, groups := range p.Clusters() {
			if len(groups) == 0 {
				t.Errorf("the sample %s has no nodes", p.Samples[i])
			}
		}
	}
}

func TestOtherNamesFindNothing(t *testing.T) {
	for _, name := range []string{"", "K0S", "k0s.yaml", "../data/k0s"} {
		if p, found := Find(name); found {
			t.Errorf("%q finds %s", name, p.Name)
		}
	}
}
