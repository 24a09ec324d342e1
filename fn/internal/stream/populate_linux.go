package stream

import (
	"golang.org/x/sys/unix"
)

// populate has the kernel give a large buffer all its pages in one call, which is faster than a page fault for each.
func populate(buffer []byte) {
	const large = 256 << 10 // Go starts such a buffer at a page
	if len(buffer) >= large {
		_ = unix.Madvise(buffer, unix.MADV_POPULATE_WRITE) // it is only advice, which a kernel before 5.14 refuses
	}
}
