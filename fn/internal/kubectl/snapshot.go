package kubectl

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"sync"
)

const (
	pageSize    = 1000 // objects, which is about 10 MB of pods
	kindsAtOnce = 4
)

// A Snapshot is a typed list in JSON for each kind that could be read, with only the fields that are of use.
type Snapshot struct {
	Absent, Forbidden []string // the resources that are left out, as kubectl names them
	ContextNamespace  string   // empty if kubectl's context names none
	lists             [][]byte
}

// Reader returns the text of the lists.
func (s *Snapshot) Reader() io.Reader {
	var readers []io.Reader
	for _, list := range s.lists {
		readers = append(readers, bytes.NewReader(list))
	}
	return io.MultiReader(readers...)
}

// Progress is how much of a cluster has been read.
type Progress struct {
	Kinds, AllKinds, Objects int
}

// Take reads a snapshot. It calls show as it goes on, never twice at once.
func Take(ctx context.Context, kubectl Kubectl, show func(Progress)) (*Snapshot, error) {
	kubectl, err := kubectl.locate(ctx)
	if err != nil {
		return nil, err
	}
	all := resources()
	l := &lister{kubectl: kubectl, show: show, progress: Progress{AllKinds: len(all)}}
	lists := make([][]byte, len(all))
	errs := make([]error, len(all))

	// The nodes come first and alone, so that the user logs in once, and a cluster out of reach fails once.
	if lists[0], err = l.list(ctx, all[0]); err != nil {
		return nil, err
	}
	l.kubectl.Stdin, l.kubectl.Stderr = nil, nil

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var running sync.WaitGroup
	slots := make(chan struct{}, kindsAtOnce)
	for i := 1; i < len(all); i++ {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			lists[i], errs[i] = l.list(ctx, all[i])
			if errs[i] != nil && !hasReason(errs[i], "NotFound") && !hasReason(errs[i], "Forbidden") {
				cancel(errs[i])
			}
		})
	}
	running.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}

	snapshot := &Snapshot{ContextNamespace: kubectl.namespace}
	for i, r := range all {
		switch {
		case errs[i] == nil:
			snapshot.lists = append(snapshot.lists, lists[i])
		case hasReason(errs[i], "Forbidden"):
			snapshot.Forbidden = append(snapshot.Forbidden, r.String())
		default:
			snapshot.Absent = append(snapshot.Absent, r.String())
		}
	}
	return snapshot, nil
}

// A lister reads lists, and counts what it has read.
type lister struct {
	kubectl Kubectl
	show    func(Progress)

	mutex    sync.Mutex
	progress Progress
}

func (l *lister) count(kinds, objects int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.progress.Kinds += kinds
	l.progress.Objects += objects
	l.show(l.progress)
}

// list returns the objects of all namespaces, in the first of the resource's versions that the cluster serves.
func (l *lister) list(ctx context.Context, r resource) (list []byte, err error) {
	for _, version := range r.versions {
		if list, err = l.listVersion(ctx, r, version); !hasReason(err, "NotFound") {
			break
		}
	}
	l.count(1, 0)
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", r, err)
	}
	return list, nil
}

// A page is a part of a list, as the API server sends it.
type page struct {
	Kind     string
	Metadata struct{ Continue string }
	Items    []json.RawMessage
}

// listVersion writes an object to a line. Only one page is ever held whole.
func (l *lister) listVersion(ctx context.Context, r resource, version string) ([]byte, error) {
	list := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"items":[`, r.apiVersion(version), r.kind+"List")
	separator := "\n"
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	for {
		answer, err := l.kubectl.get(ctx, r.path(version)+"?"+query.Encode())
		if err != nil {
			return nil, err
		}
		var p page
		if err := json.Unmarshal(answer, &p); err != nil || p.Kind != r.kind+"List" {
			return nil, fmt.Errorf("what kubectl printed is not a %sList in JSON", r.kind)
		}
		for _, item := range p.Items {
			kept, err := prune(item, r.fields)
			if err != nil {
				return nil, err
			}
			list = append(list, separator...)
			list = append(list, kept...)
			separator = ",\n"
		}
		l.count(0, len(p.Items))
		if p.Metadata.Continue == "" {
			return append(list, "\n]}\n"...), nil
		}
		query.Set("continue", p.Metadata.Continue)
	}
}
