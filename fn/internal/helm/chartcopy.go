package helm

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// This file makes the private copy of a chart, which is all that helm sees of it. The copy has no link, nothing of git's,
// and no schema that would have helm read another. Each archive in it was written here, so it holds nothing unseen.

// Limits on a chart's folder. It also has the files that its .helmignore names, which helm passes over in the copy.
const (
	folderSize    = 512 << 20
	folderEntries = 100_000
)

// A chartCopier copies one chart.
type chartCopier struct {
	ChartSource
	*copyTally
	files chartFiles // as the original has them
}

// A copyTally is shared by the copiers of a chart and of its dependencies.
type copyTally struct {
	reader      chartReader
	size        int64
	entries     int
	lacksSchema bool
	sources     []string
}

// copyTo returns the path of the copy, which is the target, with .tgz for an archive. The depth counts the charts above.
func (c *chartCopier) copyTo(target string, depth int) (string, error) {
	info, err := c.Tree.Stat(c.Path)
	if err != nil {
		return "", err
	}
	c.sources = append(c.sources, c.Path)
	if !info.IsDir() {
		return target + ".tgz", c.copyArchive(target + ".tgz")
	}
	if err := c.copyFolder(".", target); err != nil {
		return "", err
	}
	c.forgetIgnoredSubcharts()
	if err := c.addDependencies(target, depth); err != nil || c.Defaults == nil {
		return target, err
	}
	text, err := yamltree.JSON(c.Defaults)
	return target, cmp.Or(err, os.WriteFile(filepath.Join(target, "values.yaml"), text, 0o600))
}

// forgetIgnoredSubcharts keeps what .helmignore names in charts from being parsed. helm passes over it in the copy.
func (c *chartCopier) forgetIgnoredSubcharts() {
	rules := strings.NewReader(c.Tree.TextOf(filepath.Join(c.Path, ".helmignore")))
	ignored := sourceignore.NewMatcher(sourceignore.ReadPatterns(rules, nil))
	maps.DeleteFunc(c.files, func(name string, _ []byte) bool {
		return strings.HasPrefix(name, "charts/") && ignored.Match(strings.Split(name, "/"), false)
	})
}

func (c *chartCopier) copyArchive(target string) error {
	archive, err := c.Tree.ReadFile(c.Path, chartSize)
	if err != nil {
		return err
	}
	if err := (&chartReader{bytesLeft: chartSize}).addArchive(c.files, archive); err != nil {
		return err
	}
	if archive, err = c.repack(archive, 0); err != nil {
		return err
	}
	return os.WriteFile(target, archive, 0o600)
}

// copyFolder follows links, as Helm does. Names are paths in the chart.
func (c *chartCopier) copyFolder(folder, target string) error {
	if strings.Count(folder, "/") > 3*chartDepth {
		return fmt.Errorf("%s: it is nested too deeply", folder)
	}
	entries, err := c.Tree.ReadDir(filepath.Join(c.Path, folder))
	if err := cmp.Or(err, os.Mkdir(target, 0o700)); err != nil {
		return fmt.Errorf("%s: %w", folder, err)
	}
	for _, entry := range entries {
		if tree.IsOfGit(entry.Name()) {
			continue
		}
		if err := c.copyEntry(path.Join(folder, entry.Name()), filepath.Join(target, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (c *chartCopier) copyEntry(name, target string) error {
	info, err := c.Tree.Stat(filepath.Join(c.Path, name))
	switch c.entries++; {
	case c.entries > folderEntries:
		return limit.Error(fmt.Sprintf("it has more than the limit of %d files", folderEntries))
	case errors.Is(err, tree.ErrOutside):
		return fmt.Errorf("%s leads out of the repository", name)
	case errors.Is(err, fs.ErrNotExist) && !mayNameValues(name): // a link to nothing
		return nil
	case err != nil:
	case info.IsDir():
		return c.copyFolder(name, target)
	case info.Mode().IsRegular():
		err = c.copyFile(name, target, info.Size())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (c *chartCopier) copyFile(name, target string, size int64) error {
	if c.size += size; c.size > folderSize {
		return limit.Error(fmt.Sprintf("the chart's folder is larger than the limit of %d MiB", folderSize>>20))
	}
	text, err := c.Tree.ReadFile(filepath.Join(c.Path, name), folderSize)
	if err != nil {
		return err
	}
	if mayNameValues(name) {
		if err := c.reader.spend(size); err != nil {
			return err
		}
		c.files[name] = text
	}
	if text, err = c.confined(name, text, 0); err != nil {
		return err
	}
	return os.WriteFile(target, text, 0o600)
}

// confined returns what the copy has in the place of a file's text.
func (c *chartCopier) confined(name string, text []byte, depth int) ([]byte, error) {
	if name == "values.yaml" && depth == 0 && c.Defaults != nil {
		return yamltree.JSON(c.Defaults)
	}
	switch name = strings.ToLower(name); {
	case path.Base(name) == "values.schema.json" && !isSelfContained(text, c.MayFetchSchemas):
		c.lacksSchema = true
		return []byte("{}"), nil
	case path.Ext(name) == ".tgz" && path.Base(path.Dir(name)) == "charts":
		archive, err := c.repack(text, depth+1)
		if limit.Is(err) {
			return nil, err
		}
		return archive, nil // an archive that is broken is empty, and helm says so if it is a subchart
	}
	return text, nil
}

// repack writes an archive anew, with each of its files confined.
func (c *chartCopier) repack(archive []byte, depth int) ([]byte, error) {
	if depth > chartDepth {
		return nil, limit.Error(fmt.Sprintf("its archives are nested deeper than the limit of %d", chartDepth))
	}
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	entries := tar.NewWriter(zipped)
	err := c.reader.eachFile(archive, func(name string, text []byte) error {
		text, err := c.confined(name, text, depth)
		if err == nil {
			err = entries.WriteHeader(&tar.Header{Name: "chart/" + name, Mode: 0o600, Size: int64(len(text))})
		}
		if err == nil {
			_, err = entries.Write(text)
		}
		return err
	})
	if err := cmp.Or(err, entries.Close(), zipped.Close()); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

// eachFile visits the regular files of an archive, by their paths in the chart.
func (r *chartReader) eachFile(archive []byte, visit func(name string, text []byte) error) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return fmt.Errorf("want a chart's folder, or its .tgz: %w", err)
	}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := cmp.Or(r.spend(header.Size), r.spend(512)); err != nil {
			return err
		}
		_, name, _ := strings.Cut(path.Clean(strings.ReplaceAll(header.Name, `\`, "/")), "/")
		if header.Typeflag != tar.TypeReg || name == "" {
			continue
		}
		text, err := io.ReadAll(entries)
		if err == nil {
			err = visit(name, text)
		}
		if err != nil {
			return err
		}
	}
}
