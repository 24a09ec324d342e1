package inventory_test

import (
	"testing"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/inventory"
)

func TestReadDeviceExpression(t *testing.T) {
	for expression, want := range map[string]cluster.DeviceSelector{
		`true`:                       {},
		`device.driver == "a.io"`:    {Driver: "a.io"},
		"'a.io'==device.driver\n":    {Driver: "a.io"},
		`device.driver != "a.io"`:    {AsksMore: true},
		`!(device.driver == "a.io")`: {AsksMore: true},
		`device.driver == "a.io" && (device.attributes["a.io"].big || f(x))`: {Driver: "a.io", AsksMore: true},
		`device.driver == "a.io" && x || y`:                                  {AsksMore: true},
		`!(x && device.driver == "a.io" && y)`:                               {AsksMore: true},
	} {
		if got := inventory.ReadDeviceExpression(expression); got != want {
			t.Errorf("%s: got %+v, want %+v", expression, got, want)
		}
	}
}
