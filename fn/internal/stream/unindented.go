package stream

import (
	"encoding/binary"
)

// nextUnindented returns the start of the first line after an offset that is neither indented nor empty, or the end of the text.
// Most of a bundle is the indented lines of CustomResourceDefinitions, so it passes them 32 bytes at a time, and not line by line.
func nextUnindented(text []byte, at int) int {
	const step = 32
	for {
		for ; len(text)-at > step; at += step {
			b := (*[step + 1]byte)(text[at:])
			if (unindentedBreaks(b[0:])|unindentedBreaks(b[8:])|unindentedBreaks(b[16:])|unindentedBreaks(b[24:]))&(0x80*eachByte) != 0 {
				break
			}
		}
		if at = lineEnd(text, at); at == len(text) || text[at] != ' ' && text[at] != '\n' {
			return at
		}
	}
}

// eachByte repeats a byte that is multiplied with it.
const eachByte = 0x0101010101010101

// unindentedBreaks looks at the first eight bytes of a text at once. The top bit of a byte of the result is set if that byte of
// the text is a line break that no space follows. It may be set for a control character, and for a byte that is not ASCII.
func unindentedBreaks(text []byte) uint64 {
	word, next := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[1:])
	mayBeBreak := word - ('\n'+1)*eachByte
	isNoSpace := (next ^ ' '*eachByte) + 0x7f*eachByte | next
	return mayBeBreak & isNoSpace
}
