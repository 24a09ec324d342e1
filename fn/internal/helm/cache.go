package helm

import (
	"bytes"
	"cmp"
	"compress/flate"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
)

// A Cache pulls each chart once, and runs helm once for equal charts with equal arguments and values. Several Stores may share
// a Cache. It is safe for concurrent use.
type Cache struct {
	pulled   sync.Map // each func() (string, error) that pulls a chart, by its Reference
	rendered sync.Map // each func() ([]byte, error) that runs helm and compresses its output, by its renderKey
}

type renderKey struct {
	call       [sha256.Size]byte
	repetition int // how often its Series has made the same call before
}

// A Series is some renders that are compared with each other. Helm runs anew for a call that the Series repeats, so that what
// a chart makes at random differs. It is safe for concurrent use.
type Series struct {
	counts sync.Map // each *atomic.Int64, by the digest of its call
}

func (s *Series) keyFor(call [sha256.Size]byte) renderKey {
	if s == nil {
		return renderKey{call: call}
	}
	count, _ := s.counts.LoadOrStore(call, &atomic.Int64{})
	return renderKey{call, int(count.(*atomic.Int64).Add(1)) - 1}
}

// render returns what helm prints for a call whose last argument is the chart. An error is not shared, since it may name the chart's copy.
func (c *Cache) render(chart *Chart, call helmCall, series *Series) ([]byte, error) {
	if c == nil {
		return call.run(chart.scope)
	}
	content, err := chart.digest()
	if err != nil {
		return call.run(chart.scope)
	}
	key := series.keyFor(sha256.Sum256(fmt.Appendf(nil, "%q %q %q", content, call.args[:len(call.args)-1], call.inputs)))
	once, isShared := c.rendered.LoadOrStore(key, sync.OnceValues(func() ([]byte, error) {
		out, err := call.run(chart.scope)
		if err != nil {
			return nil, err
		}
		return compress(out)
	}))
	compressed, err := once.(func() ([]byte, error))()
	switch {
	case err == nil:
		return io.ReadAll(flate.NewReader(bytes.NewReader(compressed)))
	case isShared:
		return call.run(chart.scope)
	}
	return nil, err
}

// compress keeps a run's memory low: the search for a release's values takes several renders, and they may have megabytes each.
func compress(text []byte) ([]byte, error) {
	var compressed bytes.Buffer
	writer, err := flate.NewWriter(&compressed, flate.BestSpeed)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(text)
	err = cmp.Or(err, writer.Close())
	return compressed.Bytes(), err
}

// digestOfFolder covers the name and the content of each file.
func digestOfFolder(folder string) (string, error) {
	hash := sha256.New()
	files := os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, name)
		fmt.Fprintf(hash, "%q %d\n", name, len(text))
		hash.Write(text)
		return err
	})
	return string(hash.Sum(nil)), err
}
