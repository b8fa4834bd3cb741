package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"sort"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agentzero/bridge/phrase"
	"agentzero/ui/prefs"
)

const (
	maxSize = 1 << 20
	bom     = "\uFEFF"
)

// TOML has no True or FALSE, but people do.
var boolean = regexp.MustCompile(`(?im)^[\w. \t]+=[ \t]*(?:true|false)\b`)

// load reads the file. One that is not there is an empty one.
func load(path string) (*document, prefs.Settings, error) {
	raw, err := read(path)
	if err != nil {
		return nil, prefs.Settings{}, phrase.Errorf("settings.cannot_read_settings", "cannot read the settings: %w", err)
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	if err != nil {
		return nil, prefs.Settings{}, phrase.Errorf("settings.cannot_read_settings", "cannot read the settings: %w", err)
	}
	doc := &document{text: text, marked: bytes.HasPrefix(raw, []byte(bom))}
	settings, line, err := doc.settings()
	if err != nil {
		return nil, settings, phrase.Errorf("settings.line", "%s, line %d: %w. Correct that line; until then the file is left as it is", path, line, err)
	}
	return doc, settings, nil
}

func read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	raw, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if len(raw) > maxSize {
		return nil, phrase.Errorf("settings.larger_than_1_mb", "%s is larger than 1 MB: move it away to start afresh", path)
	}
	return raw, err
}

// source is the text for the parser. It has the same offsets as the user's.
func (d *document) source() []byte {
	return []byte(boolean.ReplaceAllStringFunc(d.text, strings.ToLower))
}

// settings decodes the document, or gives the line of its first mistake.
func (d *document) settings() (s prefs.Settings, line int, err error) {
	s = prefs.Defaults()
	s.Providers = nil
	err = toml.Unmarshal(d.source(), &s)
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decodeErr.Position()
		// The decoder would name only the first byte of what a word processor put there.
		if strings.Contains(err.Error(), "U+00") && strings.ContainsAny(strings.Split(d.text, "\n")[line-1], "“”‘’\u00a0") {
			return s, line, phrase.Errorf("settings.curly_quote_no_break", "it has a curly quote or a no-break space where a plain one belongs")
		}
		return s, line, d.explain(line, decodeErr)
	} else if err != nil {
		return s, 1, err
	}
	err = s.Check()
	if m, ok := errors.AsType[*prefs.Mistake](err); ok {
		line = d.lineOf(m)
		err = d.explain(line, err)
	}
	return s, line, err
}

// explain says what kind of value a line needs, if it has another kind. The
// decoder would speak of Go types, and takes a bare 30 for nanoseconds.
func (d *document) explain(line int, err error) error {
	entries := d.entries()
	if i := sort.Search(len(entries), func(i int) bool { return d.line(entries[i].start) >= line }); i < len(entries) && !entries[i].header {
		e := entries[i]
		for _, f := range fields(new(prefs.Settings)) {
			if e.path == join(f.table, f.key) && d.line(e.start) == line {
				if want := misfit(f, d.text[e.value:e.end]); want != nil {
					return &prefs.Mistake{Key: e.path, Err: want}
				}
			}
		}
	}
	if _, ours := errors.AsType[*prefs.Mistake](err); ours {
		return err
	}
	return errors.New(strings.TrimPrefix(err.Error(), "toml: "))
}

func misfit(f field, value string) error {
	if d, ok := f.value.Interface().(prefs.Duration); ok {
		return d.UnmarshalText([]byte(strings.Trim(value, `"'`)))
	}
	holder := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "V", Type: f.value.Type()}}))
	if toml.Unmarshal([]byte("V = "+value), holder.Interface()) == nil {
		return nil
	}
	return map[reflect.Kind]error{
		reflect.Bool:    phrase.Errorf("settings.must_true_false", "must be true or false"),
		reflect.Int:     phrase.Errorf("settings.must_whole_number", "must be a whole number"),
		reflect.Float64: phrase.Errorf("settings.must_number", "must be a number"),
		reflect.String:  phrase.Errorf("settings.must_text_quotes", "must be text in quotes"),
	}[f.value.Kind()]
}

// Ignored describes the file's mistake, or else the keys in it that mean nothing to
// this version. Those are kept, but one may be a setting misspelt or misplaced.
func (f *File) Ignored() error {
	doc, _, err := load(f.path)
	if err != nil {
		return err
	}
	known := map[string]bool{"providers": true, "rules": true, "worktrees": true, "worktrees.dir": true, "worktrees.setup": true}
	for table, list := range map[string][]field{"": fields(new(prefs.Settings)), "providers": fields(new(prefs.Provider)), "rules": fields(new(prefs.Rule))} {
		for _, f := range list {
			known[join(table+f.table, f.key)], known[f.table] = true, true
		}
	}
	const most = 5
	var unknown []string
	for _, e := range doc.entries() {
		if !e.header && !known[e.path] && len(unknown) < most {
			unknown = append(unknown, fmt.Sprintf("%q (%d)", e.path, doc.line(e.start)))
		}
	}
	if unknown == nil {
		return nil
	}
	return phrase.Errorf("settings.keys_not_settings_no", "%s has keys that are not settings and have no effect, with their lines: %s", f.path, strings.Join(unknown, ", "))
}

// lineOf finds a value's line, or its table's if the value is missing.
func (d *document) lineOf(m *prefs.Mistake) int {
	table, _, _ := strings.Cut(m.Key, ".")
	for _, path := range []string{m.Key, table} {
		for _, e := range d.entries() {
			if e.path == path && e.index == m.Index {
				return d.line(e.start)
			}
		}
	}
	return 1
}

func (d *document) line(offset int) int { return 1 + strings.Count(d.text[:offset], "\n") }
