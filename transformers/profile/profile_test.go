package profile

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/transformers/placement"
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

func TestPortableHasTheTaintsOfEveryControlPlane(t *testing.T) {
	portable, _ := Find(Portable)
	var want []string
	for _, name := range portable.Distributions {
		p, found := Find(name)
		if !found {
			t.Errorf("%s is no profile", name)
		}
		want = append(want, p.PoolTaints...)
	}
	slices.Sort(want)
	if got := slices.Sorted(slices.Values(portable.PoolTaints)); !slices.Equal(got, slices.Compact(want)) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPortableHasEverySpellingOfTheControlPlane(t *testing.T) {
	portable, _ := Find(Portable)
	selectors := append([]string{portable.PoolSelector}, portable.PoolAlternatives...)
	for _, role := range placement.Roles() {
		if role.ControlPlane && !slices.ContainsFunc(selectors, func(selector string) bool { return strings.HasPrefix(selector, role.Key) }) {
			t.Errorf("no selector has %s", role.Key)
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
