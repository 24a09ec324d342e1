package stream

import (
	"reflect"

	"golang.org/x/sys/unix"
)

// newBuffer returns an empty buffer with room for some bytes. A buffer of a few megabytes is put on huge pages, since the kernel
// takes a tenth of such a run to hand out small pages. A longer run gains little, and its collector would double the unused room.
func newBuffer(size int) []byte {
	const hugePage = 2 << 20
	if size < hugePage || size > 3*hugePage {
		return make([]byte, 0, size)
	}
	size = (size + hugePage - 1) / hugePage * hugePage
	block := make([]byte, size+hugePage)
	aligned := block[-reflect.ValueOf(block).Pointer()%hugePage:][:size]
	_ = unix.Madvise(aligned, unix.MADV_HUGEPAGE) // it is only advice
	return aligned[:0]
}
