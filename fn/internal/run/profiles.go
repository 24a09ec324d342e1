package run

import (
	"fmt"

	"placement.fn/set-placement/transformers/profile"
)

// Profiles lists the profiles. Given a name, it shows that profile with its sample clusters.
func Profiles(names []string) ([]byte, error) {
	if len(names) == 1 {
		_, details, err := profile.Describe(names[0])
		return details, err
	}
	var list []byte
	for _, name := range profile.Names() {
		summary, _, err := profile.Describe(name)
		if err != nil {
			return nil, err
		}
		list = fmt.Appendf(list, "%-26s %s\n", name, summary)
	}
	return list, nil
}
