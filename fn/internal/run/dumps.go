package run

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/kubectl"
	"placement.fn/set-placement/fn/internal/tree"
)

// This file reads the real clusters.

// A dumpReader gives each SetPlacement its real cluster. It is safe for concurrent use.
type dumpReader struct {
	env    Env
	from   Sources
	config configFile
}

// A dumpKey is the source of a dump. Just one of its fields is set, but none for kubectl's current context.
type dumpKey struct {
	context, namedFile, snapshot string
}

// A dump is what one source has given.
type dump struct {
	items            config.Dump
	isPartial        bool
	contextNamespace string
	err              error
}

// addTo returns some settings with their real cluster. --live and --nodes beat the settings' snapshot.
func (r *dumpReader) addTo(s settings) *settings {
	s.Loader = s.Clone()
	add := func(source string, key dumpKey, read func() dump) dump {
		once, _ := r.from.dumpsRead.LoadOrStore(key, sync.OnceValue(read))
		d := once.(func() dump)()
		if d.err != nil {
			s.Fail(source, d.err)
		} else {
			s.AddToCluster(source, d.items)
		}
		return d
	}
	switch snapshot := s.Target.Snapshot; {
	case r.from.Live:
		s.access = r.from.Access
		s.access.Context = cmp.Or(s.access.Context, s.Target.Context)
		s.KubectlFlags = s.access.Flags()
		live := add("--live", dumpKey{context: s.access.Context}, func() dump { return r.readLive(s.access) })
		s.Settings.IsClusterPartial = live.isPartial
		s.Settings.ContextNamespace = live.contextNamespace
	case r.from.Access.Kubeconfig != "":
		s.Fail("--kubeconfig", errors.New("it names the cluster that --live reads; give that too"))
	case r.from.Access.Context != "":
		s.Fail("--context", errors.New("it names the cluster that --live reads; give that too"))
	case snapshot != "" && len(r.from.dumps()) == 0:
		path := r.config.pathOf(snapshot)
		add(s.OriginOf("destination.snapshot")+": destination.snapshot: "+snapshot, dumpKey{snapshot: path}, func() dump { return r.readSnapshot(path) })
	}
	for _, path := range r.from.dumps() {
		add(tree.Name(path), dumpKey{namedFile: path}, func() dump { return r.readNamed(path) })
	}
	if names := s.Settings.NodeNames(); len(names) > 0 && s.Settings.Cluster != nil && !r.from.placeByNodes {
		fmt.Fprintf(r.env.Stderr, "Not used, since the real cluster takes their place: the nodes in the settings (%s).\n", strings.Join(names, ", "))
	}
	return &s
}

func (r *dumpReader) readLive(access kubectl.Access) dump {
	snapshot, err := takeSnapshot(r.env, access, r.from.fallbackNamespace)
	if err != nil {
		return dump{err: err}
	}
	d := dump{isPartial: snapshot.IsPartial(), contextNamespace: snapshot.ContextNamespace}
	d.items, d.err = config.ReadDump(snapshot.Reader())
	return d
}

// readNamed reads a file or a folder that the user has named, wherever it is.
func (r *dumpReader) readNamed(path string) (d dump) {
	if folder, isFolder := tree.Folder(path); isFolder {
		d.items, d.err = config.ReadDumpFolder(folder)
		return d
	}
	d.err = tree.Use(path, r.env.Stdin, func(file io.Reader) (err error) {
		d.items, err = config.ReadDump(file)
		return err
	})
	return d
}

// readSnapshot reads a file or a folder that the config names. The config may be a stranger's, so that must be in its repository.
func (r *dumpReader) readSnapshot(path string) (d dump) {
	if r.config.tree.Root == "" {
		return dump{err: errors.New("only a config in a file can name a snapshot")}
	}
	if r.config.tree.IsDir(path) {
		d.items, d.err = config.ReadDumpFolder(r.config.tree.FS(path))
		return d
	}
	file, err := r.config.tree.Open(path)
	if err != nil {
		return dump{err: err}
	}
	defer file.Close()
	d.items, d.err = config.ReadDump(file)
	return d
}
