//go:build e2e || container

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// containerHeading is the part of the manual that needs the image.
const containerHeading = "The container"

// A codeBlock is a fenced block of a page.
type codeBlock struct {
	heading, language, text string
}

func codeBlocksOf(t *testing.T, page string) []codeBlock {
	t.Helper()
	var (
		blocks  []codeBlock
		heading string
	)
	for i, part := range strings.Split("\n"+readFile(t, filepath.Join(root, page)), "\n```") {
		if isCode := i%2 == 1; isCode {
			language, text, _ := strings.Cut(part, "\n")
			blocks = append(blocks, codeBlock{heading, language, text + "\n"})
			continue
		}
		for line := range strings.Lines(part) {
			if strings.HasPrefix(line, "#") {
				heading = strings.Trim(line, "# \n")
			}
		}
	}
	return blocks
}

// codeUnder returns the first block of code under a heading.
func codeUnder(t *testing.T, page, heading string) string {
	t.Helper()
	for _, block := range codeBlocksOf(t, page) {
		if block.heading == heading {
			return block.text
		}
	}
	t.Fatalf("%s has no code under %q", page, heading)
	return ""
}

// folderOfManifests returns a kustomization and kpt package with the file driver.yaml.
func folderOfManifests(t *testing.T) shell {
	t.Helper()
	sh := shell{TB: t, dir: t.TempDir()}
	writeFile(t, sh.dir, "driver.yaml", underKustomize.Read(t, "input.yaml"))
	sh.run("kustomize", "create", "--resources", "driver.yaml")
	sh.run("kpt", "pkg", "init")
	return sh
}

func copyFolder(t *testing.T, from, to string) {
	t.Helper()
	must(t, os.CopyFS(to, os.DirFS(filepath.Join(root, from))))
}
