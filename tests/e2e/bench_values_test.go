//go:build peers

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkValues gives the medians of the renders for a chart, and of our CPU time as a share of Helm's. It takes the
// example's chart, or each chart in the folder $CHARTS that has its values beside it, as NAME.yaml.
func BenchmarkValues(b *testing.B) {
	charts := map[string]string{root + "/examples/chart-values/chart": root + "/examples/chart-values/values.yaml"}
	if folder := os.Getenv("CHARTS"); folder != "" {
		files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
		if err != nil || len(files) == 0 {
			b.Fatalf("%s holds no values: %v", folder, err)
		}
		clear(charts)
		for _, file := range files {
			charts[strings.TrimSuffix(file, ".yaml")] = file
		}
	}
	log := timeHelm(b)
	var renders, shares []float64
	for b.Loop() {
		for chart, values := range charts {
			must(b, os.WriteFile(log, nil, 0o600))
			cmd := exec.Command("set-placement", "values", "--profile=dedicated-controller-pool", "--chart", chart, "-f", values)
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			count, ofHelm := readTimes(b, log)
			own := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime() - ofHelm
			renders = append(renders, float64(count))
			shares = append(shares, float64(own)/float64(ofHelm))
		}
	}
	slices.Sort(renders)
	slices.Sort(shares)
	medianRenders, medianShare := renders[len(renders)/2], shares[len(shares)/2]
	b.ReportMetric(medianRenders, "renders")
	b.ReportMetric(slices.Max(renders), "most-renders")
	b.ReportMetric(medianShare, "own/helm")
	b.ReportMetric(slices.Max(shares), "most-own/helm")
	if medianRenders > 6 || medianShare >= 0.2 {
		b.Errorf("want at most 6 renders and a share under 0.2, got %v and %.2f", medianRenders, medianShare)
	}
}

// timeHelm puts a helm on PATH that adds its CPU time to a log, and returns the path of that.
func timeHelm(b *testing.B) string {
	b.Helper()
	helm, err := exec.LookPath("helm4")
	must(b, err)
	bin := b.TempDir()
	log := filepath.Join(bin, "log")
	writeFile(b, bin, "helm", "#!/usr/bin/env bash\n'"+helm+"' \"$@\"\nstatus=$?\nLC_ALL=C times >> '"+log+"'\nexit $status\n")
	b.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return log
}

// readTimes returns how often helm ran, and for how long in all.
func readTimes(b *testing.B, log string) (runs int, total time.Duration) {
	b.Helper()
	const timesPerRun = 4 // user and system, of the shell and of helm
	times := strings.Fields(readFile(b, log))
	for _, text := range times {
		spent, err := time.ParseDuration(text)
		must(b, err)
		total += spent
	}
	return len(times) / timesPerRun, total
}
