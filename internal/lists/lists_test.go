package lists_test

import (
	"fmt"
	"strings"

	"placement.fn/set-placement/internal/lists"
)

func Example() {
	zones := []string{"a", "b", "a", ""}
	isNamed := func(zone string) bool { return zone != "" }
	fmt.Println(lists.Map(lists.Unique(lists.Keep(zones, isNamed)), strings.ToUpper), lists.Count(zones, isNamed), len(zones))
	// Output: [A B] 3 4
}
