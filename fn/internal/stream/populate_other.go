//go:build !linux

package stream

func populate([]byte) {}
