package mark

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// An Encoding is what a file's byte order mark says. It is empty for a file with none.
type Encoding string

func encodings() map[Encoding]encoding.Encoding {
	return map[Encoding]encoding.Encoding{
		"utf-8":    unicode.UTF8BOM,
		"utf-16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"utf-16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
}

// EncodingOf reads the byte order mark at the start of a file's bytes.
func EncodingOf(saved []byte) Encoding {
	for name := range encodings() {
		if space := name.Encode([]byte(" ")); bytes.HasPrefix(saved, space[:max(len(space)/2, 2)]) {
			return name
		}
	}
	return ""
}

// Encode returns a text as a file in the encoding holds it.
func (e Encoding) Encode(text []byte) []byte {
	known, isKnown := encodings()[e]
	if !isKnown {
		return text
	}
	encoded, _ := known.NewEncoder().Bytes(text) // every text has a form in Unicode
	return encoded
}
