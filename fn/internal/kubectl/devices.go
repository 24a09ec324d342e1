package kubectl

import (
	"strconv"
	"strings"

	"placement.fn/set-placement/transformers/inventory"
	"placement.fn/set-placement/transformers/workload"
)

// resourceSliceFields keeps how many devices there are, and neither their names nor their attributes.
func resourceSliceFields() fields {
	device := fields{"allowMultipleAllocations": nil, "taints": fields{}, "consumesCounters": fields{}}
	return fields{
		"metadata": metadata(),
		"spec":     fields{"driver": nil, "nodeName": nil, "pool": only("name", "generation"), "devices": device.and(fields{"basic": device})},
	}
}

func deviceClassFields() fields {
	return fields{"metadata": metadata(), "spec": deviceSelectorFields()}
}

func deviceSelectorFields() fields {
	return fields{"selectors": fields{"cel": fields{"expression": deviceExpression{}}}}
}

func resourceClaimFields() fields {
	return fields{
		"metadata": metadata(inventory.PodClaimAnnotation).and(ownerFields()),
		"spec":     resourceClaimSpecFields(),
		"status":   fields{"allocation": fields{"devices": fields{"results": only("driver", "adminAccess")}}},
	}
}

func resourceClaimTemplateFields() fields {
	return fields{"metadata": metadata(), "spec": fields{"spec": resourceClaimSpecFields()}}
}

func resourceClaimSpecFields() fields {
	request := only("deviceClassName", "count", "allocationMode", "adminAccess").and(deviceSelectorFields()).and(fields{"capacity": fields{}})
	return fields{"devices": fields{"requests": request.and(fields{"exactly": request}), "constraints": fields{}}}
}

// deviceExpression keeps of a selector in CEL its driver, and that it asks more.
type deviceExpression struct{}

func (deviceExpression) keep(value any) any {
	expression, _ := value.(string)
	selector := inventory.ReadDeviceExpression(expression)
	terms := []string{"true"}
	if selector.Driver != "" {
		terms = []string{"device.driver == " + strconv.Quote(selector.Driver)}
	}
	if selector.AsksMore {
		terms = append(terms, workload.Omitted)
	}
	return strings.Join(terms, " && ")
}
