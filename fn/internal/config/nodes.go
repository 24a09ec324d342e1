package config

import (
	"io"
	"io/fs"
	"strings"

	"placement.fn/set-placement/transformers/inventory"
)

// Cluster adds what kubectl printed to the real cluster, which takes the place of the setting nodes.
func (l *Loader) Cluster(source string, dump io.Reader) error {
	items, err := readDump(dump)
	if err == nil {
		l.addToCluster(source, items)
	}
	return err
}

// ClusterFolder is Cluster for the files in a folder, such as a must-gather or a support bundle.
func (l *Loader) ClusterFolder(source string, folder fs.FS) error {
	items, err := readDumpFolder(folder)
	if err == nil {
		l.addToCluster(source, items)
	}
	return err
}

func (l *Loader) addToCluster(source string, items []inventory.Item) {
	l.dumps = append(l.dumps, source)
	if l.Given("nodes") { // its entries keep their own origins
		l.origins["nodes"] = strings.Join(l.dumps, ", ")
	} else {
		l.note("nodes", strings.Join(l.dumps, ", "))
	}
	if l.Settings.Cluster == nil {
		l.Settings.Cluster = []inventory.Item{} // nil would mean that no cluster was given
	}
	l.Settings.Cluster = inventory.Append(l.Settings.Cluster, items)
}
