package run

import (
	"fmt"
	"io"
	"strings"
)

// A progressLine is written over and over, if it is on a terminal. It never gets shorter.
type progressLine struct {
	out   io.Writer
	width int
}

func (e Env) progress() *progressLine {
	if e.Screen == nil {
		return &progressLine{out: io.Discard}
	}
	return &progressLine{out: e.Screen}
}

func (l *progressLine) show(text string) {
	l.width = len(text)
	fmt.Fprint(l.out, "\r", text)
}

// counting returns a function that shows how far some work has come.
func (l *progressLine) counting(what string) func(done, total int) {
	return func(done, total int) { l.show(fmt.Sprintf("%s: %d of %d", what, done, total)) }
}

func (l *progressLine) erase() {
	if l.width > 0 {
		fmt.Fprint(l.out, "\r", strings.Repeat(" ", l.width), "\r")
	}
}
