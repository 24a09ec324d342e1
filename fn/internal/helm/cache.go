package helm

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// A Cache pulls each chart once, and runs helm once for equal charts with equal arguments and values. Several Stores may share
// a Cache. It is safe for concurrent use.
type Cache struct {
	pulled   sync.Map // each func() (string, error) that pulls a chart, by its Reference
	rendered sync.Map // each func() ([]byte, error) that runs helm, by its renderKey
}

type renderKey [sha256.Size]byte

// render returns what helm prints for a call whose last argument is the chart. An error is not shared, since it may name the chart's copy.
func (c *Cache) render(chart *Chart, call helmCall) ([]byte, error) {
	if c == nil {
		return call.run(chart.scope)
	}
	content, err := chart.digest()
	if err != nil {
		return call.run(chart.scope)
	}
	key := renderKey(sha256.Sum256(fmt.Appendf(nil, "%q %q %q", content, call.args[:len(call.args)-1], call.inputs)))
	once, isShared := c.rendered.LoadOrStore(key, sync.OnceValues(func() ([]byte, error) { return call.run(chart.scope) }))
	out, err := once.(func() ([]byte, error))()
	if err != nil && isShared {
		return call.run(chart.scope)
	}
	return out, err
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
