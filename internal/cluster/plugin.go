package cluster

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// A Need is something besides a node that a pod must have to start, and that the pod of a plugin provides.
type Need struct {
	Kind NeedKind
	Name string // of the driver, operator, taint or webhook, for the kinds that have one; empty if a driver's is not known
}

// A NeedKind is a kind of plugin.
type NeedKind string

// The kinds that JSON and the annotation placement.fn/provides name.
const (
	NeedNetwork     NeedKind = "network"
	NeedCloud       NeedKind = "cloud" // a node that is initialized, and so has an address
	NeedVolumes     NeedKind = "volumes"
	NeedProvisioner NeedKind = "provisioner"
	NeedDevices     NeedKind = "devices"
	NeedWebhook     NeedKind = "webhook"
)

// The kinds that only findings speak of.
const (
	NeedAttacher     NeedKind = "attacher"
	NeedDNS          NeedKind = "dns"
	NeedOperator     NeedKind = "operator"
	NeedTaintRemover NeedKind = "taint" // of a start-up taint that no other kind removes by convention
)

// A Plugin is what a pod does for other pods once it has started.
type Plugin struct {
	Provides []Provision
	Needs    []Need   // what it waits for beyond the needs of any pod: an operator, DNS or its node's address
	Makes    NeedKind // of the plugin that it makes once it runs, if it is such an operator
	IsStated bool     // an annotation says what it provides, which may be nothing
	Hints    DriverHints
}

// DriverHints tell which pods belong to one CSI driver.
type DriverHints struct {
	SocketFolder string
	Images       string // without the sidecars that all drivers share, and with spaces between them
}

// A Provision is one need that a plugin meets.
type Provision struct {
	Need
	OwnNodeOnly bool // each pod serves its own node; if not, one pod serves all the nodes
}

// ProvisionOf returns how the plugin meets a need. The plugin may be nil.
func (p *Plugin) ProvisionOf(need Need) (provision Provision, isProvided bool) {
	if p == nil {
		return provision, false
	}
	i := slices.IndexFunc(p.Provides, func(provision Provision) bool { return provision.Need == need })
	if i < 0 {
		return provision, false
	}
	return p.Provides[i], true
}

// Meets reports whether the plugin provides a need. The plugin may be nil.
func (p *Plugin) Meets(need Need) bool {
	_, isProvided := p.ProvisionOf(need)
	return isProvided
}

// A Service selects the pods that a webhook is sent to.
type Service struct {
	types.NamespacedName
	Selector map[string]string // empty if something else writes its endpoints
}

func (*Service) isObject() {}

// A NotReadyCause is why a kubelet says that its node is not ready.
type NotReadyCause int

// The causes.
const (
	NotReadyUnsaid NotReadyCause = iota // the node is ready, or the dump has no message
	NotReadyForNetwork
	NotReadyOtherwise
)
