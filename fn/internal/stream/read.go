package stream

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxInput is the most that a run reads of its manifests, in bytes, and of a config.
const MaxInput = 256 << 20

var errTooLarge = fmt.Errorf("the input is larger than the limit of %d MiB", MaxInput>>20)

// Read returns the text of r in UTF-8, without a byte order mark. It fails if r holds more than limit bytes.
func Read(r io.Reader, limit int) ([]byte, error) {
	size := sizeOf(r)
	if size > int64(limit) {
		return nil, errTooLarge
	}
	limited := &io.LimitedReader{R: r, N: int64(limit) + 1}
	decoded := decode(bufio.NewReaderSize(limited, bytes.MinRead)) // larger reads pass the buffer by

	// A file is read into a buffer of its size, which saves a fifth of a typical run. A pipe has no size, and is all rest.
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(decoded, size))
	if err != nil {
		return nil, err
	}
	rest, err := io.ReadAll(decoded)
	switch {
	case err != nil:
		return nil, err
	case limited.N == 0:
		return nil, errTooLarge
	case buffer.Len() > 0:
		return append(buffer.Bytes(), rest...), nil
	case len(rest) > 16<<20:
		runtime.GC() // it was in memory twice for a moment, which must not set the heap's size for the whole run
	}
	return rest, nil
}

const bufferSize = 64 << 10

// Decode returns the text of r in UTF-8, without a byte order mark.
func Decode(r io.Reader) io.Reader {
	return decode(bufio.NewReaderSize(r, bufferSize))
}

func decode(buffered *bufio.Reader) io.Reader {
	if first, err := buffered.Peek(1); err == nil && first[0] < utf8.RuneSelf { // it has no mark, so it need not be copied
		return buffered
	}
	return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
}

// sizeOf returns the size of a regular file, and 0 for anything else.
func sizeOf(r io.Reader) int64 {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}
