package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"agentzero/bridge/phrase"
)

const maxRewritten = 200_000_000 // bytes, before and after, that one Change holds in memory

// ErrNoChange is in the error of a change that would leave everything as it is.
var ErrNoChange = errors.New("nothing would change")

// Edit prepares to replace old, which must occur once, by text. With all it replaces every
// occurrence, and path may be a folder: then in each text file there that git does not ignore.
func (r Root) Edit(ctx context.Context, path, old, text string, all bool) (*Change, error) {
	old, text = toLF(strings.TrimPrefix(old, utf8BOM)), toLF(strings.TrimPrefix(text, utf8BOM))
	p := r.Locate(path)
	paths := []string{path}
	switch {
	case old == "":
		return nil, errors.New("old is empty. Give the exact text to replace. To add a line, give the line before it as old, and both lines as new")
	case old == text:
		return nil, fmt.Errorf("%w: old and new are the same. Put the changed text in new", ErrNoChange)
	case p.IsDir && !all:
		return nil, fmt.Errorf("%s is a folder. Give one file, or set all to true to replace in every file there", p.Path)
	case p.IsDir:
		var err error
		if paths, err = r.holding(ctx, p, old); err != nil {
			return nil, err
		}
	}
	c, places := &Change{root: r}, 0
	for _, path := range paths {
		d, err := r.load(r.Locate(path))
		if err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
		old, text := d.atTheEnd(old, text)
		n := strings.Count(d.text, old)
		switch {
		case n == 0 && p.IsDir:
			continue
		case n == 0:
			return nil, notFound(d, old, text)
		case !all && strings.Index(d.text, old) != strings.LastIndex(d.text, old):
			return nil, ambiguous(d, old)
		case len(d.text)+n*(len(text)-len(old)) > maxRewritten:
			return nil, errTooMuch
		}
		places += n
		if err := c.rewrite(d, d.replace(old, text)); err != nil {
			return nil, err
		}
	}
	if places == 0 {
		return nil, fmt.Errorf("old is in no file in %s. Search for a part of it to see how it is written", p.Path)
	}
	if len(c.steps) == 0 {
		return nil, fmt.Errorf("%w: old and new are the same but for the last newline", ErrNoChange)
	}
	if c.Summary = phrase.New("step.edit", "Edit %s", c.Subject()); places > 1 {
		c.Summary = phrase.New("step.edit_places", "Edit %s in %d places", c.Subject(), places)
	}
	return c.ready()
}

// holding returns the files that may hold old: those with its longest line.
func (r Root) holding(ctx context.Context, dir Place, old string) (paths []string, err error) {
	lines := strings.FieldsFunc(old, func(c rune) bool { return c == '\n' || c == '\r' })
	if len(lines) == 0 {
		return nil, errors.New("old has only line breaks. Give some text with them")
	}
	m, err := newMatcher(Query{Text: slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })})
	if err != nil {
		return nil, err
	}
	s := search{matcher: m, hit: func(path string, _ int, _ []Match) { paths = append(paths, path) }}
	err = s.tree(ctx, r, glob{base: dir, pattern: "**"}, true)
	slices.Sort(paths)
	return paths, err
}

// atTheEnd lets old end with a newline that the file's last line lacks, which Read does not show.
func (d *document) atTheEnd(old, text string) (string, string) {
	line := strings.TrimSuffix(old, "\n")
	if line != "" && strings.HasSuffix(d.text, line) && !strings.Contains(d.text, old) && strings.Count(d.text, line) == 1 {
		return line, strings.TrimSuffix(text, "\n")
	}
	return old, text
}

// replace returns the raw text with every old replaced, and every other byte as it was.
func (d *document) replace(old, text string) string {
	var b strings.Builder
	c, eol, lineEnd := cursor{raw: d.raw}, d.eol, -1
	for {
		i := strings.Index(d.text[c.at:], old)
		if i < 0 {
			break
		}
		b.WriteString(c.upTo(c.at + i))
		if c.at > lineEnd { // once a line, or a long line with many matches takes quadratic time
			rest, _, _ := strings.Cut(d.text[c.at:], "\n")
			eol, lineEnd = endOf(c.raw, d.eol), c.at+len(rest)
		}
		b.WriteString(withEnds(c.upTo(c.at+len(old)), text, eol))
	}
	raw := b.String() + c.raw
	if c.raw != "" || raw == "" {
		return raw
	}
	// The edit reaches the end. The last newline stays as it was, unless it is all that the edit is about.
	kept := raw
	if was, now := d.lastEnd(d.raw), d.lastEnd(raw); was == "" {
		kept = strings.TrimSuffix(raw, now)
	} else if now == "" {
		kept += was
	}
	if kept == d.raw {
		return raw
	}
	return kept
}

func (d *document) lastEnd(raw string) string {
	for _, end := range []string{"\r\n", "\n", d.eol} {
		if strings.HasSuffix(raw, end) {
			return end
		}
	}
	return ""
}

// Write prepares to make a file and its folders, or to replace a file's text. That file keeps its line ends, BOM and mode.
func (r Root) Write(path, text string) (*Change, error) {
	c, p := &Change{root: r}, r.Locate(path)
	if p.Exists {
		d, err := r.load(p)
		if err != nil {
			return nil, err
		}
		if text = strings.TrimPrefix(text, utf8BOM); strings.Contains(d.text, "\n") {
			text = withEnds(d.raw, toLF(text), d.eol)
		}
		if err := c.rewrite(d, text); err != nil {
			return nil, err
		} else if len(c.steps) == 0 {
			return nil, fmt.Errorf("%w: %s has this text already", ErrNoChange, p.Path)
		}
		c.Summary = phrase.New("step.overwrite", "Replace the text of %s", label(p.Path))
		return c.ready()
	}
	if namesFolder(path) {
		return nil, fmt.Errorf("%s names a folder. Add the file's name", path)
	}
	if err := c.vacant(p, true); err != nil {
		return nil, err
	}
	c.Summary = phrase.New("step.create", "Create %s (%s)", label(p.Path), someLines(countLines(text)))
	c.diff("/dev/null", p.Path, "", toLF(text))
	c.step("write", p, func(a *applying) error { return a.create(p.Real, 0o666, strings.NewReader(text)) })
	return c.ready()
}

// Rewrite prepares to pass each file's text through f, which sees and returns it with LF ends and no BOM.
func (r Root) Rewrite(paths []string, f func(path, text string) (string, error)) (*Change, error) {
	c := &Change{root: r}
	for _, p := range r.distinct(paths, true) {
		d, err := r.load(p)
		if err != nil {
			return nil, err
		}
		text, err := f(p.Path, d.text)
		if err != nil {
			return nil, err
		}
		if err := c.rewrite(d, withEnds(d.raw, text, d.eol)); err != nil {
			return nil, err
		}
	}
	if len(c.steps) == 0 {
		return nil, fmt.Errorf("%w: the text is like that already", ErrNoChange)
	}
	c.Summary = phrase.New("step.edit", "Edit %s", c.Subject())
	return c.ready()
}

var errTooMuch = fmt.Errorf("the change is too large (over %s of text). Change fewer files at a time", size(maxRewritten))

// rewrite adds the step that gives d a new raw text, if it is new.
func (c *Change) rewrite(d *document, raw string) error {
	p, info, before, after := d.Place, d.info, d.data, d.encode(raw)
	c.held += len(before) + len(after)
	switch {
	case bytes.Equal(before, after):
		c.held -= len(before) + len(after)
		return nil
	case c.held > maxRewritten:
		return errTooMuch
	case info.Mode()&0o200 == 0:
		return fmt.Errorf("%s is read-only. Tell the user, or make it writable first", p.Path)
	case !utf8.ValidString(d.raw) && strings.Count(raw, "\ufffd") > strings.Count(d.raw, "\ufffd"):
		return fmt.Errorf("%s is not UTF-8, and writing \ufffd would lose its bytes. Edit only a part that has no \ufffd", p.Path)
	}
	c.guard(p, true, stampOf(info, before))
	text := toLF(raw)
	if d.eol == "\r" {
		text = strings.ReplaceAll(raw, "\r", "\n")
	}
	c.diff("a/"+p.Path, p.Path, d.text, text)
	c.step("write", p, func(a *applying) error { return a.replace(p.Real, info, before, after) })
	return nil
}

func (c *Change) diff(from, path, before, after string) {
	edits := lineEdits(before, after)
	shown := edits[:min(len(edits), maxDiffPlaces)]
	// The only error is for edits that do not fit the text.
	diff, _ := udiff.ToUnified(label(from), label("b/"+path), before, shown, udiff.DefaultContextLines)
	if diff == "" {
		diff = fmt.Sprintf("--- %s\n+++ %s\n", label(from), label("b/"+path))
	}
	c.show(diff)
	for _, e := range edits[len(shown):] {
		c.hidden += countLines(before[e.Start:e.End]) + countLines(e.New)
	}
}
