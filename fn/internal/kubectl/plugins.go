package kubectl

import (
	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/inventory"
	"placement.fn/set-placement/transformers/plugin"
	"placement.fn/set-placement/transformers/workload"
)

// An item is what a snapshot keeps of one object.
type item struct {
	text    []byte
	plugin  *cluster.Plugin // recognised in the whole object
	drivers cluster.Object  // a CSIDriver or a CSINode, which helps to name the plugins' drivers
}

func newItem(r resource, version string, whole []byte) (item, error) {
	text, err := prune(whole, r.fields)
	if err != nil {
		return item{}, err
	}
	kept := item{text: text}
	_, isController := r.fields.(digested)
	isDrivers := r.kind == "CSIDriver" || r.kind == "CSINode"
	if r.kind != "Pod" && !isController && !isDrivers {
		return kept, nil
	}
	object, err := readObject(r, version, whole)
	if err != nil {
		return item{}, err
	}
	if isDrivers {
		kept.drivers, err = inventory.ReadObject(object, "")
		return kept, err
	}
	kept.plugin, _ = inventory.ReadPlugin(object) // a mistaken annotation is kept, and reported when the snapshot is read
	return kept, nil
}

// readObject reads an item of a list, which does not tell its own kind.
func readObject(r resource, version string, whole []byte) (workload.Object, error) {
	n, err := document.Read(whole, 1, document.Unread{"managedFields": true, "status": true})
	if err != nil {
		return workload.Object{}, err
	}
	n = yamltree.With(n, "apiVersion", yamltree.String(r.apiVersion(version)))
	return workload.ReadObject(yamltree.With(n, "kind", yamltree.String(r.kind)))
}

// recordPlugins writes into each plugin's text what was recognised, with the drivers that only all the lists together name.
func recordPlugins(lists []listing) error {
	var (
		items   []*item
		plugins []*cluster.Plugin
		drivers []cluster.Object
	)
	for _, l := range lists {
		for i, kept := range l.items {
			if kept.drivers != nil {
				drivers = append(drivers, kept.drivers)
			}
			if kept.plugin != nil {
				items = append(items, &l.items[i])
				plugins = append(plugins, kept.plugin)
			}
		}
	}
	for i, p := range plugin.NameDrivers(plugins, drivers) {
		if p.IsStated {
			continue
		}
		var err error
		if items[i].text, err = prune(items[i].text, annotated{plugin.RecordKey, plugin.Record(p)}); err != nil {
			return err
		}
	}
	return nil
}

// annotated keeps a whole object, and adds an annotation.
type annotated struct {
	key, value string
}

func (a annotated) keep(value any) any {
	if object, isMap := value.(map[string]any); isMap {
		mapAt(mapAt(object, "metadata"), "annotations")[a.key] = a.value
	}
	return value
}

// readyMessage keeps of a kubelet's message only whether it speaks of the network.
type readyMessage struct{}

func (readyMessage) keep(value any) any {
	if message, _ := value.(string); inventory.SpeaksOfNetwork(message) {
		return "NetworkPluginNotReady"
	}
	return isSet{}.keep(value)
}
