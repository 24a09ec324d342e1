package stream

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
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
	info := infoOf(r)
	if sizeOf(info) > int64(limit) {
		return nil, errTooLarge
	}
	limited := &io.LimitedReader{R: r, N: int64(limit) + 1}
	decoded := decode(bufio.NewReaderSize(limited, bytes.MinRead)) // larger reads pass the buffer by
	room := roomFor(info)
	buffer := bytes.NewBuffer(room)
	expected := int64(cap(room) - bytes.MinRead)
	count, err := buffer.ReadFrom(io.LimitReader(decoded, expected))
	text := buffer.Bytes()
	if err == nil && count == expected { // there may be more
		text, err = io.ReadAll(io.MultiReader(buffer, decoded))
	}
	switch {
	case err != nil:
		return nil, err
	case limited.N == 0:
		return nil, errTooLarge
	case count == expected && len(text) > 16<<20:
		runtime.GC() // it was in memory twice for a moment, which must not set the heap's size for the whole run
	}
	return text, nil
}

// roomFor returns an empty buffer that the text of a file or a pipe probably fits in.
// A buffer that has to grow costs a fifth of a typical run.
func roomFor(info fs.FileInfo) []byte {
	const forPipe = 4 << 20 // what is not filled takes no memory
	if info != nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return make([]byte, 0, forPipe)
	}
	room := make([]byte, sizeOf(info)+1+bytes.MinRead) // one byte that stays empty shows that the text has ended
	populate(room)
	return room[:0]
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
func sizeOf(info fs.FileInfo) int64 {
	if info != nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return 0
}

// infoOf returns nil for what is no file.
func infoOf(r io.Reader) fs.FileInfo {
	file, isFile := r.(*os.File)
	if !isFile {
		return nil
	}
	info, _ := file.Stat() // reading tells of an error
	return info
}
