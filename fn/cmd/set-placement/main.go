// Command set-placement rewrites where Kubernetes workloads may run, for a chosen kind of cluster.
package main

import (
	"os"

	"placement.fn/set-placement/fn"
	"placement.fn/set-placement/fn/internal/collector"
)

func main() {
	collector.Pace()
	os.Exit(fn.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
