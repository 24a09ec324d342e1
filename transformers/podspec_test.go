package transformers

import (
	"reflect"
	"testing"

	"placement.fn/set-placement/transformers/workload"
)

func TestEachFieldOfAPodSpecReachesTheRow(t *testing.T) {
	for field := range reflect.TypeFor[workload.RowSpec]().Fields() {
		var spec PodSpec
		switch given := reflect.ValueOf(&spec).Elem().FieldByName(field.Name); given.Kind() {
		case reflect.String:
			given.SetString("x")
		case reflect.Bool:
			given.SetBool(true)
		case reflect.Struct:
			given.Field(0).SetString("x")
		case reflect.Pointer:
			given.Set(reflect.New(given.Type().Elem()))
		default:
			t.Fatalf("PodSpec lacks the field %s", field.Name)
		}
		if reflect.ValueOf(spec.rowSpec()).FieldByName(field.Name).IsZero() {
			t.Errorf("%s is lost", field.Name)
		}
	}
}
