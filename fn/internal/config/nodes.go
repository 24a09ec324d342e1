package config

import (
	"io"
	"io/fs"
	"strings"

	"placement.fn/set-placement/transformers/inventory"
)

// A Dump is the objects that kubectl printed.
type Dump []inventory.Item

// ReadDump reads one file.
func ReadDump(dump io.Reader) (Dump, error) {
	return readDump(dump)
}

// ReadDumpFolder reads the files in a folder, such as a must-gather or a support bundle.
func ReadDumpFolder(folder fs.FS) (Dump, error) {
	return readDumpFolder(folder)
}

// AddToCluster adds a dump to the real cluster, which takes the place of the setting nodes.
func (l *Loader) AddToCluster(source string, dump Dump) {
	l.dumps = append(l.dumps, source)
	if l.Given("nodes") { // its entries keep their own origins
		l.origins["nodes"] = strings.Join(l.dumps, ", ")
	} else {
		l.note("nodes", strings.Join(l.dumps, ", "))
	}
	if l.Settings.Cluster == nil {
		l.Settings.Cluster = []inventory.Item{} // nil would mean that no cluster was given
	}
	l.Settings.Cluster = inventory.Append(l.Settings.Cluster, dump)
}
