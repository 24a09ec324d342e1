package mark

import (
	"io"

	"placement.fn/set-placement/fn/internal/tree"
)

// An Edit gives a file other values.
type Edit struct {
	tree.Edit
	Original Original // of the file as it is now; empty if it has no mark
}

// OriginalOf returns the original of a file that has been read. For a file with no mark, it looks at how the file is saved.
func OriginalOf(f *tree.File) (Original, error) {
	if f.IsNew {
		return Original{IsAbsent: true}, nil
	}
	if IsIn(f.Text()) || f.Path == "" {
		return Undo(f.Text())
	}
	original := Original{Text: f.Text()}
	err := tree.Use(f.Path, nil, func(saved io.Reader) error {
		start, err := io.ReadAll(io.LimitReader(saved, 4))
		original.Encoding = EncodingOf(start)
		return err
	})
	return original, err
}

// ToSave returns the edit with the bytes to write. A file that loses its mark gets its author's encoding back, or is
// removed if set-placement has created it.
func (e Edit) ToSave() tree.Edit {
	e.Removes = e.Original.IsAbsent && len(e.Edited) == 0
	if !IsIn(e.Edited) {
		e.Edited = e.Original.Encoding.Encode(e.Edited)
	}
	return e.Edit
}
