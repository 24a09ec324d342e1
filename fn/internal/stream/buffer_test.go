package stream

import "testing"

func TestABufferHasItsRoom(t *testing.T) {
	for _, size := range []int{1, 2 << 20, 3 << 20, 6 << 20, 7 << 20} {
		if buffer := newBuffer(size); len(buffer) > 0 || cap(buffer) < size {
			t.Errorf("for %d bytes, got a length of %d and room for %d", size, len(buffer), cap(buffer))
		}
	}
}
