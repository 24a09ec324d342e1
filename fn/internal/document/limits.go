package document

import (
	"bytes"
	"fmt"
)

// maxEntries limits the keys and items of a document. Each takes some hundred bytes of memory, however short its text.
const maxEntries = 2_000_000

var errTooLarge = fmt.Errorf("the document exceeds the limit of %d keys and items; put --- between its objects", maxEntries)

// isTooLarge counts the signs of entries, because the parser cannot be stopped halfway.
func isTooLarge(text []byte) bool {
	return len(text) > maxEntries &&
		bytes.Count(text, []byte(":"))+bytes.Count(text, []byte(","))+bytes.Count(text, []byte("- ")) > maxEntries
}
