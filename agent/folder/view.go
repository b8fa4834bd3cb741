// Package folder looks at a folder as a person would before starting work, and says
// what a goal points at there. It only reads, and only what it is told that it may.
package folder

import (
	"context"
	"path"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/goal"
	"agentzero/agent/table"
)

// These keep a look at a huge folder as cheap as one at a small one.
const (
	maxEntries = 2000
	maxText    = 256 << 10 // bytes of a file that are looked through
	maxSample  = 1 << 20   // bytes of a table from which its columns and values are learnt
	maxScanned = 200       // files
)

// Access is what may be looked at with nobody asked.
type Access struct {
	// MayRead takes a file's real path.
	MayRead func(path string) bool
	Mask    func(text string) string
	// Git returns the program, or "" if the repository could make it start another.
	Git func() string
	// Installed reports whether a tab could run a program.
	Installed func(program string) bool
}

// View is a folder at one moment. It is not safe for concurrent use.
type View struct {
	Access
	Root    files.Root
	Entries []files.Entry // breadth first
	Cut     bool          // there are more

	ctx    context.Context
	texts  map[string]string
	tables map[string]*table.Table
	repo   *Repository
	git    string
}

// Look lists a folder. All else is read when it is first asked for.
func Look(ctx context.Context, dir string, access Access) *View {
	v := &View{Access: access, Root: files.Root{Dir: dir}, ctx: ctx, texts: map[string]string{}, tables: map[string]*table.Table{}}
	v.Entries, v.Cut, _ = v.Root.Walk(ctx, "", maxEntries) // what could be read is enough
	return v
}

// Entry finds a path exactly.
func (v *View) Entry(name string) (files.Entry, bool) {
	i := slices.IndexFunc(v.Entries, func(e files.Entry) bool { return e.Path == name })
	if i < 0 {
		return files.Entry{}, false
	}
	return v.Entries[i], true
}

// IsDir reports whether a path is a folder.
func (v *View) IsDir(name string) bool { return v.Root.Locate(name).IsDir }

func (v *View) has(name string) bool {
	_, found := v.Entry(name)
	return found
}

// Files are the paths of the files that git does not ignore.
func (v *View) Files() (paths []string) {
	for _, e := range v.Entries {
		if !e.IsDir && !e.Ignored && !strings.Contains("/"+e.Path, "/node_modules/") {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

func (v *View) raw(name string) string {
	place := v.Root.Locate(name)
	if place.Outside || !v.MayRead(place.Real) {
		return ""
	}
	text, _ := v.Root.Text(name) // a tool will say why, if it matters
	return text
}

// Text is a file's text with its secrets masked, or "" if it is large or may not be read.
func (v *View) Text(name string) string {
	text, seen := v.texts[name]
	if !seen {
		if e, found := v.Entry(name); !found || e.Size <= maxText {
			text = v.Mask(v.raw(name))
		}
		v.texts[name] = text
	}
	return text
}

// Table is the start of a file as rows, or nil. Its cells are not masked.
func (v *View) Table(name string) *table.Table {
	t, seen := v.tables[name]
	if !seen {
		text := v.raw(name)
		if len(text) > maxSample {
			text = text[:strings.LastIndexByte(text[:maxSample], '\n')+1]
		}
		if text != "" {
			t, _ = table.Parse(name, text)
		}
		v.tables[name] = t
	}
	return t
}

// Occurrences counts the lines that hold a text, in a file, a folder or everywhere.
func (v *View) Occurrences(text, in string) files.Found {
	return v.search(files.Query{Text: text, Path: in})
}

func (v *View) search(q files.Query) files.Found {
	if v.Cut && q.Path == "" || v.Root.Locate(q.Path).Outside {
		return files.Found{}
	}
	q.Limit, q.Skip = maxHits, func(name string) bool { return !v.MayRead(v.Root.Locate(name).Real) }
	found, _ := v.Root.Search(v.ctx, q)
	return found
}

func ending(name string, endings string) bool {
	return goal.Among(strings.ToLower(path.Ext(name)), endings)
}

// IsCode reports whether a file is a program's source, by its name.
func IsCode(name string) bool {
	return ending(name, ".py .go .js .mjs .cjs .ts .tsx .jsx .c .h .cc .cpp .hpp .rs .java .kt .rb .php .sh")
}

// IsSettings reports whether a file holds named values, by its name.
func IsSettings(name string) bool {
	base := strings.ToLower(path.Base(name))
	return ending(name, ".json .yaml .yml .toml .ini .cfg .conf .env .properties") && !isLock(name) ||
		strings.HasPrefix(base, ".env") || strings.HasPrefix(base, "config") || strings.HasPrefix(base, "settings")
}

// isLock reports whether a package manager wrote a file, such as yarn.lock or package-lock.json.
func isLock(name string) bool {
	base := strings.ToLower(path.Base(name))
	stem := strings.TrimSuffix(base, path.Ext(base))
	return ending(base, ".lock .lockb .lockfile") ||
		ending(base, ".json .yaml .yml .toml .hcl") && (strings.HasSuffix(stem, "-lock") || strings.HasSuffix(stem, ".lock"))
}

// IsData reports whether a file is a table or a log, by its name.
func IsData(name string) bool {
	return ending(name, ".csv .tsv .log .jsonl .ndjson .out") || strings.Contains(name, ".log.") && !IsArchive(name)
}

// IsArchive reports whether a file holds others, by its name.
func IsArchive(name string) bool { return ending(name, ".zip .tar .gz .tgz") }

// IsTest reports whether a file holds tests, by its path.
func IsTest(name string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/._-", r) }),
		func(part string) bool { return part == "test" || part == "tests" || part == "spec" })
}

// Keep returns the items that pass a test.
func Keep[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

// Unique drops repeats and empty strings, and keeps the order.
func Unique(lists ...[]string) (unique []string) {
	for _, item := range slices.Concat(lists...) {
		if item != "" && !slices.Contains(unique, item) {
			unique = append(unique, item)
		}
	}
	return unique
}

// First is at most n items.
func First[T any](items []T, n int) []T { return items[:min(len(items), n)] }
