package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"placement.fn/set-placement/fn/internal/stream"
)

// An Edit is a file, and the text that it is to have.
type Edit struct {
	*File
	Edited  []byte
	Removes bool // the file, and the folders that are empty then
}

// A replacement is an edit on its way to the disk.
type replacement struct {
	Edit
	target string // the file itself, where Path is a symbolic link
	info   fs.FileInfo
	saved  []byte // its bytes, to put back
	draft  string
}

var errEdited = errors.New("it was edited during the run")

// CanReplace fails for what is there and is neither a file nor a directory. Ask before it is read: a pipe may never end.
func CanReplace(path string) error {
	if info, err := os.Stat(path); path == Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", Name(path))
	}
	return nil
}

// Replace makes all the edits or none. It writes each new text beside its file, and renames them only when all are safely
// on disk. An interrupt before that stops it, and an interrupt after that is too late.
func Replace(edits []Edit) error {
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	all := make([]replacement, len(edits))
	defer func() {
		for _, r := range all {
			if r.draft != "" {
				_ = os.Remove(r.draft) // it is hidden, and the run has failed already
			}
		}
		for _, r := range all {
			r.removeEmptyFolders()
		}
	}()

	var refusals []error
	for i, edit := range edits {
		all[i].Edit = edit
		if err := all[i].inspect(); err != nil {
			refusals = append(refusals, all[i].failure(err))
		}
	}
	if refusals != nil {
		return errors.Join(refusals...)
	}
	for i := range all {
		if err := all[i].prepare(); err != nil {
			return all[i].failure(err)
		}
		if interrupt.Err() != nil {
			return errors.New("interrupted; no file was changed")
		}
	}
	for i := range all {
		if err := all[i].commit(); err != nil {
			return undo(all[:i], &all[i], err)
		}
	}
	return nil
}

func (r *replacement) failure(err error) error {
	return fmt.Errorf("%s: %w; no file was changed", r.Path, WithoutPath(err))
}

// inspect fails if a new file in its place would not be what the user means, or would lose an edit.
func (r *replacement) inspect() (err error) {
	r.target = RealPath(r.Path)
	if r.IsNew {
		return r.checkUnchanged()
	}
	if r.info, err = os.Stat(r.target); err != nil {
		return err
	}
	switch {
	case !r.info.Mode().IsRegular():
		return errors.New("not a regular file")
	case r.isOutsideRoot():
		return fmt.Errorf("it is a link to a file outside %s. Name that file itself, or --exclude the link", r.Root)
	case r.info.Mode()&0o200 == 0:
		return errors.New("it is read-only. Make it writable, or --exclude it")
	case hardLinks(r.info) > 1:
		return errors.New("it has another hard link, which would keep the old text. Make it a copy, or --exclude it")
	}
	if r.saved, err = os.ReadFile(r.target); err != nil {
		return err
	}
	if text, err := stream.Read(bytes.NewReader(r.saved), stream.MaxInput); err != nil || !bytes.Equal(text, r.Text()) {
		return errEdited
	}
	return nil
}

func (r *replacement) prepare() error {
	if r.Removes {
		return nil
	}
	if r.IsNew {
		if err := os.MkdirAll(filepath.Dir(r.target), newFolderMode); err != nil {
			return err
		}
	}
	return r.writeDraft(r.Edited)
}

// removeEmptyFolders tidies up after a file that is removed, or that was not created after all.
func (r *replacement) removeEmptyFolders() {
	if r.target == "" || !r.Removes && !r.IsNew {
		return
	}
	for dir := filepath.Dir(r.target); syscall.Rmdir(dir) == nil; {
		dir = filepath.Dir(dir)
	}
}

func (r *replacement) writeDraft(text []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(r.target), draftPattern())
	if err != nil {
		return err
	}
	r.draft = draft.Name()
	mode := newFileMode
	if !r.IsNew {
		keepOwner(draft, r.info)
		mode = r.info.Mode()
	}
	if _, err = draft.Write(text); err == nil {
		err = errors.Join(draft.Chmod(mode), draft.Sync())
	}
	return errors.Join(err, draft.Close())
}

// commit looks at the file once more, since drafting a thousand takes a while.
func (r *replacement) commit() error {
	if err := r.checkUnchanged(); err != nil {
		return err
	}
	if r.Removes {
		return os.Remove(r.target)
	}
	return r.rename()
}

func (r *replacement) checkUnchanged() error {
	if r.IsNew && isMissing(r.target) {
		return nil
	}
	now, err := os.ReadFile(r.target)
	if err == nil && (r.IsNew || !bytes.Equal(now, r.saved)) {
		return errEdited
	}
	return err
}

func (r *replacement) putBack() error {
	if r.IsNew {
		return os.Remove(r.target)
	}
	if err := r.writeDraft(r.saved); err != nil {
		return err
	}
	return r.rename()
}

func (r *replacement) rename() error {
	if err := os.Rename(r.draft, r.target); err != nil {
		return errors.Unwrap(err)
	}
	r.draft = ""
	return nil
}

// undo puts back the files that were done before one failed.
func undo(done []replacement, failed *replacement, cause error) error {
	var notRestored []error
	for i := range done {
		if err := done[i].putBack(); err != nil {
			notRestored = append(notRestored, fmt.Errorf("%s: it was changed, and cannot be put back: %w", done[i].Path, WithoutPath(err)))
		}
	}
	if notRestored == nil {
		return failed.failure(cause)
	}
	return errors.Join(fmt.Errorf("%s: %w", failed.Path, WithoutPath(cause)), errors.Join(notRestored...))
}
