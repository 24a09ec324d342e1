package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/pattern"
)

// The limits of a dump, in bytes.
const (
	maxDump   int64 = 4 << 30  // kubectl prints about 1.3 GB for the largest cluster that Kubernetes supports
	maxObject       = 64 << 20 // far more than the API server stores of an object
)

var (
	errDumpTooLarge   = fmt.Errorf("it is larger than the limit of %d GiB", maxDump>>30)
	errObjectTooLarge = fmt.Errorf("the object is larger than the limit of %d MiB", maxObject>>20)
)

// Scan passes each object in a dump of a cluster to read, and returns the results. It holds only a few objects at a time.
// The dump is a series of YAML or JSON documents, with or without the logs that `kubectl cluster-info dump` puts between them.
//
// A typed list, such as a PodList, is also passed to read itself, without its items. read is called concurrently.
func Scan[T any](r io.Reader, unread document.Unread, read func(*yaml.Node) (T, error)) ([]T, error) {
	if sizeOf(infoOf(r)) > maxDump {
		return nil, errDumpTooLarge
	}
	limited := &io.LimitedReader{R: r, N: maxDump + 1}
	parser := batchParser[T]{unread: unread, read: read}
	s := scanner{in: bufio.NewReaderSize(Decode(limited), bufferSize), line: 1, emit: parser.add}
	err := s.documents()
	if limited.N == 0 {
		return nil, errDumpTooLarge
	}
	if earlier := parser.flush(); earlier != nil {
		return nil, earlier
	}
	if err != nil {
		return nil, err
	}
	if s.count == 0 { // which is what a command leaves when it fails
		return nil, errors.New("it is empty, so it holds no nodes")
	}
	return parser.results, nil
}

// A scanner cuts a dump into chunks as it reads it.
type scanner struct {
	in     *bufio.Reader
	line   int    // the number of the line that is read next
	count  int    // of the documents so far
	buffer []byte // for a line that is too long for in
	emit   func(chunk) error

	lastJSONLine int // the last line that had more than white space
}

// jsonStart tells JSON from YAML in flow style, whose keys have no quotes.
var jsonStart = pattern.Lazy(`^\s*(\[\s*)?\{\s*"`)

// The lines that `kubectl cluster-info dump` prints beside its lists.
var (
	logsStart   = []byte("==== START logs for ")
	logsEnd     = []byte("==== END logs for ")
	dumpSummary = []byte("Cluster info dumped to ")
)

// documents reads each document with the reader for its kind, and passes over what lies between them.
func (s *scanner) documents() error {
	for s.count <= maxPieces {
		start, err := s.in.Peek(256)
		if len(start) == 0 {
			return withoutEOF(err)
		}
		switch {
		case bytes.HasPrefix(start, []byte(byteOrderMark)): // files that were joined with cat may each bring a mark
			_, err = s.in.Discard(len(byteOrderMark))
		case isMarker(start):
			_, err = s.in.Discard(len("---"))
		case bytes.HasPrefix(start, logsStart):
			err = s.skipLogs()
		case IsTextForPeople(start):
			err = fmt.Errorf("line %d: %w", s.line, ErrTextForPeople)
		case jsonStart().Match(start):
			s.count++
			err = s.jsonDocument()
		default:
			err = s.yamlDocument()
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("line %d: the file exceeds the limit of %d documents", s.line, maxPieces)
}

func withoutEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readLine returns the next line with its line break, or nothing at the end. It is valid until more is read.
func (s *scanner) readLine() ([]byte, error) {
	line, err := s.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		s.buffer = append(s.buffer[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) {
			if len(s.buffer) > maxObject {
				return nil, fmt.Errorf("line %d: %w", s.line, errObjectTooLarge)
			}
			line, err = s.in.ReadSlice('\n')
			s.buffer = append(s.buffer, line...)
		}
		line = s.buffer
	}
	s.line++
	return line, withoutEOF(err)
}

// skipLogs reads past the logs of one container. If they lack a final line break, their end is in the middle of a line.
func (s *scanner) skipLogs() error {
	first := s.line
	for {
		line, err := s.readLine()
		switch {
		case err != nil || bytes.Contains(line, logsEnd):
			return err
		case len(line) == 0:
			return fmt.Errorf("line %d: the dump is cut off in the logs that start here; save it again", first)
		}
	}
}
