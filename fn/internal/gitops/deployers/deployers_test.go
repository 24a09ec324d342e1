package deployers

import (
	"testing"
)

func TestNoKindHasTwoDeployers(t *testing.T) {
	seen := map[string]bool{}
	for _, deployer := range All() {
		for _, kind := range deployer.Kinds() {
			id := kind.Group + "/" + kind.Name
			if seen[id] {
				t.Errorf("%s is listed twice", id)
			}
			seen[id] = true
		}
	}
}
