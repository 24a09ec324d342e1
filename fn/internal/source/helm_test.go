package source

import "testing"

func TestHelmsReasonQuotesNoValue(t *testing.T) {
	const stderr = `level=WARN msg="cannot overwrite table with non table" value=hunter2
Error: values don't meet the specifications of the schema(s) in the following chart(s):
shop:
- at '/password': 'hunter2\'s' does not match pattern '^[a-z]+$'
- at '/url': 'db://me:hunter2@ x' is not valid uri: parse "db://me:hunter2@ x": invalid character
- at '/replicas': got string, want integer
`
	const want = "values don't meet the specifications of the schema(s) in the following chart(s): shop: " +
		"- at '/password': its value does not match pattern '^[a-z]+$' " +
		"- at '/url': its value is not valid uri " +
		"- at '/replicas': got string, want integer"
	if got := helmsReason(stderr); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
