//go:build peers

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkValues counts the renders for the example's chart, and compares the whole run with those renders alone.
func BenchmarkValues(b *testing.B) {
	sh, bin := shell{TB: b, dir: root + "/examples/chart-values"}, b.TempDir()
	helm, err := exec.LookPath("helm4")
	must(b, err)
	log := writeFile(b, bin, "log", "")
	writeFile(b, bin, "helm", "#!/bin/sh\necho >> '"+log+"'\nexec '"+helm+"' \"$@\"\n")
	b.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	var whole, ofHelm time.Duration
	renders := 0
	for b.Loop() {
		writeFile(b, bin, "log", "")
		start := time.Now()
		sh.run("set-placement", "values", "--profile=dedicated-controller-pool", "--chart=chart", "-f", "values.yaml")
		whole += time.Since(start)
		renders = strings.Count(readFile(b, log), "\n")
		start = time.Now()
		for range renders {
			sh.run("helm", "template", "chart", "-f", "values.yaml")
		}
		ofHelm += time.Since(start)
	}
	b.ReportMetric(float64(renders), "renders")
	b.ReportMetric(float64(whole-ofHelm)/float64(ofHelm), "own/helm")
}
