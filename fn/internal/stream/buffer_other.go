//go:build !linux

package stream

// newBuffer returns an empty buffer with room for some bytes.
func newBuffer(size int) []byte {
	return make([]byte, 0, size)
}
