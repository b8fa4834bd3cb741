package term

import (
	"slices"

	"agentzero/bridge/screen"
)

// draft is the cursor's line as it was before the user typed on it.
type draft struct {
	begun bool
	line  int
	cells []screen.Cell
	// unseen is how much output there had been when text was last typed, or -1 after any other key.
	unseen int
}

func (v *View) cursorRow() screen.Row {
	if f := &v.frame; f.Cursor.Y < len(f.Rows) {
		return f.Rows[f.Cursor.Y]
	}
	return screen.Row{}
}

func (v *View) noteDraft(keys []byte) {
	if string(keys) == "\r" {
		v.draft = draft{}
		return
	}
	if row := v.cursorRow(); !v.draft.begun || v.draft.line != row.Start.Line {
		v.draft = draft{true, row.Start.Line, slices.Clone(row.Cells), -1}
	}
	if v.draft.unseen = -1; len(keys) > 0 && keys[0] >= ' ' && keys[0] != '\x7f' {
		v.draft.unseen = v.frame.Fed
	}
}

// Drafting reports whether the cursor's line has text of the user's. Keys alone cannot say, since some erase.
func (v *View) Drafting() bool {
	v.paint()
	text := func(cells []screen.Cell) (runes []rune) {
		for _, c := range cells {
			if c.Rune > ' ' {
				runes = append(runes, c.Rune)
			}
		}
		return runes
	}
	row := v.cursorRow()
	return v.draft.begun && v.draft.line == row.Start.Line && (v.draft.unseen == v.frame.Fed || !slices.Equal(text(v.draft.cells), text(row.Cells)))
}
