package kubectl

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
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
	InNamespace       []string // the resources that could be listed only in the fallback namespace
	lacksNodes        bool
	ContextNamespace  string // empty if kubectl's context names none
	lists             [][]byte
}

// IsPartial reports whether the snapshot lacks the nodes, or the pods of other namespaces.
func (s *Snapshot) IsPartial() bool {
	return s.lacksNodes || slices.Contains(s.InNamespace, "pods")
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
//
// Given a fallback namespace, it lists there what it may not list across the cluster, and can do without the nodes.
func Take(ctx context.Context, kubectl Kubectl, fallbackNamespace string, show func(Progress)) (*Snapshot, error) {
	kubectl, err := kubectl.locate(ctx)
	if err != nil {
		return nil, err
	}
	all := resources()
	l := &lister{kubectl: kubectl, fallbackNamespace: fallbackNamespace, show: show, progress: Progress{AllKinds: len(all)}}
	lists := make([]listing, len(all))
	errs := make([]error, len(all))

	// The nodes come first and alone, so that the user logs in once, and a cluster out of reach fails once.
	lists[0], errs[0] = l.list(ctx, all[0])
	switch isForbidden := hasReason(errs[0], "Forbidden"); {
	case isForbidden && fallbackNamespace == "":
		return nil, fmt.Errorf("%w; with the rights of one namespace, use `set-placement audit --live -n NAME`", errs[0])
	case errs[0] != nil && !isForbidden:
		return nil, errs[0]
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

	if err := recordPlugins(lists); err != nil {
		return nil, err
	}
	snapshot := &Snapshot{ContextNamespace: kubectl.namespace, lacksNodes: errs[0] != nil}
	for i, r := range all {
		switch {
		case errs[i] == nil:
			snapshot.lists = append(snapshot.lists, lists[i].text())
			if lists[i].isInNamespace {
				snapshot.InNamespace = append(snapshot.InNamespace, r.String())
			}
		case r.kind == "Pod" && fallbackNamespace != "": // there would be nothing to say
			return nil, errs[i]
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
	kubectl           Kubectl
	fallbackNamespace string
	show              func(Progress)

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

// A listing is the typed list of one resource.
type listing struct {
	apiVersion, kind string
	items            []item
	isInNamespace    bool
}

// text writes an object to a line.
func (l listing) text() []byte {
	text := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"items":[`, l.apiVersion, l.kind+"List")
	separator := "\n"
	for _, kept := range l.items {
		text = append(text, separator...)
		text = append(text, kept.text...)
		separator = ",\n"
	}
	return append(text, "\n]}\n"...)
}

// list returns the objects of all namespaces, or else those of the fallback namespace.
func (l *lister) list(ctx context.Context, r resource) (list listing, err error) {
	list, err = l.listIn(ctx, r, "")
	if hasReason(err, "Forbidden") && l.fallbackNamespace != "" {
		switch {
		case r.isNamespaced():
			list, err = l.listIn(ctx, r, l.fallbackNamespace)
		case r.kind == "Namespace":
			list, err = l.ownNamespace(ctx, r)
		}
		list.isInNamespace = true
	}
	l.count(1, 0)
	if err != nil {
		return listing{}, fmt.Errorf("listing %s: %w", r, err)
	}
	return list, nil
}

// listIn takes the first of the resource's versions that the cluster serves.
func (l *lister) listIn(ctx context.Context, r resource, namespace string) (list listing, err error) {
	for _, version := range r.versions {
		if list, err = l.listVersion(ctx, r, version, namespace); !hasReason(err, "NotFound") {
			break
		}
	}
	return list, err
}

// ownNamespace returns a list with the fallback namespace alone, which a role in that namespace may get and not list.
func (l *lister) ownNamespace(ctx context.Context, r resource) (listing, error) {
	whole, err := l.kubectl.get(ctx, r.path("v1", "")+"/"+url.PathEscape(l.fallbackNamespace))
	if err != nil {
		return listing{}, err
	}
	kept, err := prune(whole, r.fields)
	return listing{apiVersion: "v1", kind: r.kind, items: []item{{text: kept}}}, err
}

// A page is a part of a list, as the API server sends it.
type page struct {
	Kind     string
	Metadata struct{ Continue string }
	Items    []json.RawMessage
}

// listVersion never holds more than one page whole.
func (l *lister) listVersion(ctx context.Context, r resource, version, namespace string) (listing, error) {
	list := listing{apiVersion: r.apiVersion(version), kind: r.kind}
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	for {
		answer, err := l.kubectl.get(ctx, r.path(version, namespace)+"?"+query.Encode())
		if err != nil {
			return listing{}, err
		}
		var p page
		if err := json.Unmarshal(answer, &p); err != nil || p.Kind != r.kind+"List" {
			return listing{}, fmt.Errorf("what kubectl printed is not a %sList in JSON", r.kind)
		}
		for _, whole := range p.Items {
			kept, err := newItem(r, version, whole)
			if err != nil {
				return listing{}, err
			}
			list.items = append(list.items, kept)
		}
		l.count(0, len(p.Items))
		if p.Metadata.Continue == "" {
			return list, nil
		}
		query.Set("continue", p.Metadata.Continue)
	}
}
