// Package tree reads the files of a repository, as they are or with edits, and replaces them without losing anyone's work.
package tree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/transformers/bundle"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A File is one input.
type File struct {
	*stream.Stream // nil if it was not read
	Path           string
	Root           string        // the directory that it was found in; empty if it was named itself
	Kind           bundle.Reason // empty for plain manifests

	IsNew             bool // it is empty, and not on the disk yet
	IsGeneratedSecret bool // it holds a Secret that a kustomization has made from passwords or keys, and is on no disk
}

// Name returns what messages call the file at path.
func Name(path string) string {
	if path == Stdin {
		return "stdin"
	}
	return path
}

// Read returns the files that paths name, and the manifests in the directories, without the files that the patterns exclude.
// With no paths it reads stdin.
func Read(paths, exclude []string, stdin io.Reader) ([]*File, error) {
	files, err := List(paths, exclude)
	if err != nil {
		return nil, err
	}
	if err := ReadListed(files, stdin); err != nil {
		return nil, err
	}
	return files, nil
}

// ReadListed reads and classifies the files from List that have no Kind.
func ReadListed(files []*File, stdin io.Reader) error {
	left := stream.MaxInput
	for _, f := range files {
		if f.Kind != "" {
			continue
		}
		text, err := ReadText(f.Path, stdin, left)
		if err = cmp.Or(err, CheckKustomization(f.Path, text)); err != nil {
			return fmt.Errorf("%s: %w", Name(f.Path), err)
		}
		f.Stream = stream.Cut(text, 1)
		left -= len(text)
	}
	classify(files)
	return nil
}

// CheckKustomization fails for a kustomization with aliases that our own parser refuses. Kustomizations are read outside
// the bounds of a build too, by kustomize's parser, which would expand any number of aliases.
func CheckKustomization(path string, text []byte) error {
	if !kustomization.IsFile(path) || !bytes.Contains(text, []byte("*")) {
		return nil
	}
	_, err := stream.Cut(text, 1).Objects()
	return err
}

// ReadText returns the text of one file, of at most limit bytes.
func ReadText(path string, stdin io.Reader, limit int) (text []byte, err error) {
	err = Use(path, stdin, func(r io.Reader) (err error) {
		text, err = stream.Read(r, limit)
		return err
	})
	return text, err
}

// Use opens a file for read. Its errors don't name the file.
func Use(path string, stdin io.Reader, read func(io.Reader) error) error {
	if path == Stdin {
		return read(stdin)
	}
	opened, err := os.Open(path)
	if err != nil {
		return WithoutPath(err)
	}
	defer opened.Close()
	return WithoutPath(read(opened))
}

// WithoutPath returns the cause of a file's error, for a message that names the file as the user did.
func WithoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
