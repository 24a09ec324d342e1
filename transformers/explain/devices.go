package explain

import (
	"fmt"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/scheduler"
)

func deviceClause(reason scheduler.Reason) clause {
	switch r := reason.(type) {
	case scheduler.MissingDeviceObject:
		return clause{because: fmt.Sprintf("its %s %s does not exist", r.Kind, r.Name), advice: "create the " + string(r.Kind) + ", or correct its name"}
	case scheduler.DevicesElsewhere:
		return clause{
			verb: cannot, rest: fmt.Sprintf("reach the devices of its ResourceClaim %s, which %s holds on %s", r.Claim, r.User, r.User.Node),
			advice: "give each pod its own devices with a ResourceClaimTemplate, or keep the pods that share the claim on one node",
		}
	case scheduler.TooFewDevices:
		devices := english.Counted(r.Wanted, "free device")
		if r.Driver != "" {
			devices += " of " + r.Driver
		}
		return clause{verb: doesNot, rest: "have " + devices + " for its resourceClaims", advice: "add nodes with such devices, and run their driver there"}
	}
	panic(fmt.Sprintf("no words for %T", reason))
}
