package config

import (
	"cmp"
	"fmt"
	"strings"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/pattern"
)

const fleetHeader = `# Save this as ` + FileName + ` at the root of the repository. It has one SetPlacement for each destination.
# For each, choose a profile, and give its cluster: run the command beside its snapshot, and uncomment that line.
`

// WriteFleet returns a start for the config of a repository: the given settings for each destination.
// The name "" stands for all that has no name.
func (l *Loader) WriteFleet(destinations []string) string {
	var out strings.Builder
	out.WriteString(fleetHeader)
	isTaken := map[string]bool{}
	for _, destination := range destinations {
		name := freeName(destination, isTaken)
		fmt.Fprintf(&out, "---\napiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n", apiVersion, kind, document.Quote(name))
		l.writeSettings(&out)
		out.WriteString("destination:\n")
		if destination == "" {
			out.WriteString("  # With no match, this is for all that no other SetPlacement matches.\n")
		} else {
			fmt.Fprintf(&out, "  match: %s\n", flowList([]string{globSigns().ReplaceAllString(destination, `\$0`)}))
		}
		fmt.Fprintf(&out, "  # snapshot: .snapshots/%[1]s.json  # set-placement snapshot --context CONTEXT > .snapshots/%[1]s.json\n", name)
		out.WriteString("  # context: CONTEXT  # for --live\n")
	}
	return out.String()
}

var (
	globSigns = pattern.Lazy(`[*?\[\]{}\\]`)
	wordSigns = pattern.Lazy(`[a-z0-9]+`)
)

// freeName returns a name for a SetPlacement and for a file, and notes that name as taken.
func freeName(destination string, isTaken map[string]bool) string {
	words := wordSigns().FindAllString(strings.ToLower(strings.TrimPrefix(destination, "https://")), -1)
	first := cmp.Or(strings.Join(words, "-"), "others")
	name := first
	for n := 2; isTaken[name]; n++ {
		name = fmt.Sprint(first, "-", n)
	}
	isTaken[name] = true
	return name
}
