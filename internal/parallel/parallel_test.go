package parallel

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
)

func upTo(count int) []int {
	list := make([]int, count)
	for i := range list {
		list[i] = i
	}
	return list
}

func TestMapKeepsTheOrder(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		if got := Map(upTo(count), func(i int) int { return i }); !slices.Equal(got, upTo(count)) {
			t.Errorf("%d items: got %v", count, got)
		}
	}
}

func TestEachVisitsEveryItemOnce(t *testing.T) {
	visits := make([]atomic.Int32, 1000)
	Each(upTo(len(visits)), func(i int) { visits[i].Add(1) })
	for i := range visits {
		if got := visits[i].Load(); got != 1 {
			t.Errorf("item %d: %d visits", i, got)
		}
	}
}

func TestTryReturnsTheErrorThatIsFirstInTheList(t *testing.T) {
	results, err := Try(upTo(1000), func(i int) (int, error) {
		if i >= 500 {
			return 0, fmt.Errorf("item %d", i)
		}
		return i, nil
	})
	if results != nil || fmt.Sprint(err) != "item 500" {
		t.Errorf("got %v, %v", results, err)
	}
}
