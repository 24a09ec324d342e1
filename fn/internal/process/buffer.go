package process

// A Buffer keeps the start of what a program writes.
type Buffer struct {
	Limit int
	Text  []byte

	// WhenFull is the error for a write past the Limit, which closes the program's pipe. If it is nil, the rest is dropped.
	WhenFull error
	IsFull   bool
}

func (b *Buffer) Write(text []byte) (int, error) {
	room := b.Limit - len(b.Text)
	b.Text = append(b.Text, text[:min(room, len(text))]...)
	if len(text) <= room {
		return len(text), nil
	}
	b.IsFull = true
	return len(text), b.WhenFull
}
