package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"agentzero/agent/secret"
)

// A secret file may be read, since its values are masked in what is printed. That
// holds only while they are printed whole. So a pipeline is followed from the
// files that it opens to any program that could reshape their lines.

// A source is a file, or a folder's files, whose text is in the pipeline.
type source struct {
	path  string
	takes func(relative string) bool // which files below it; nil for none
	clean bool                       // a search has taken only lines without a secret from it
}

// A deepGlob matches files at any depth below a folder, by the last part of its pattern.
type deepGlob struct{ folder, last string }

func (g deepGlob) takes(file string) bool {
	matches, err := filepath.Match(strings.ToLower(g.last), strings.ToLower(filepath.Base(file)))
	return matches || err != nil || strings.Contains(g.last, "[")
}

func everyFile(string) bool { return true }

// secrets looks at the workspace only once a command may print a file.
func (c *checker) secrets() *secret.Set {
	if c.set == nil {
		c.set = secret.In(c.root)
	}
	return c.set
}

func (c *checker) opens(s source) {
	if secret.File(s.path) {
		c.secrets().Note(s.path)
	}
	c.flow = append(c.flow, s)
}

func unmaskable(file string) doubt {
	return doubtf("policy.print_secrets_form_cannot", "It could print the secrets of %s in a form that cannot be masked.", file)
}

// reshapes is the doubt about a program that may print the pipeline's text in another form.
func (c *checker) reshapes() doubt {
	if file := cmp.Or(c.stored, c.secretIn(c.flow)); file != "" {
		return unmaskable(file)
	}
	return nil
}

// secretIn names a file with a secret among some sources, if there is one.
func (c *checker) secretIn(sources []source) string {
	if len(sources) == 0 {
		return ""
	}
	for _, s := range sources {
		c.secrets().Note(s.path)
	}
	for _, file := range c.secrets().Files() {
		if slices.ContainsFunc(sources, func(s source) bool {
			// A file system may ignore case.
			return strings.EqualFold(s.path, file) || s.takes != nil && within(s.path, file) && s.takes(file[len(s.path)+1:])
		}) {
			return c.short(file)
		}
	}
	return ""
}

// nameOnly programs print nothing of a file's text, or only its size.
const nameOnly list = `ls stat file du tree realpath readlink find wc echo test [ pwd true false sleep whoami uname basename dirname seq date`

// prints follows the text of the files that a reading program was given.
func (r run) prints() doubt {
	l, name := r.seen.line, r.name
	if name == "egrep" || name == "fgrep" {
		name = "grep"
	}
	if nameOnly.has(name) || name == "rg" && l.has("--files") {
		r.madeUp = true
		return nil
	}
	sources := r.sources(name)
	if name == "grep" || name == "rg" {
		namesOnly := !l.has("--json") && (name == "grep" && l.has("-L") || l.has("-l", "-c", "-q", "--count", "--quiet", "--files-with-matches", "--files-without-match"))
		if d := r.searches(queryOf(r.name, l), l, sources); d != nil || namesOnly {
			return d
		}
	}
	for _, s := range sources {
		r.opens(s)
	}
	if keepsLines(name, l) {
		return r.compares(l)
	}
	r.madeUp = true
	return r.reshapes()
}

func (r run) sources(name string) (sources []source) {
	var takes func(string) bool
	switch l := r.seen.line; {
	case name == "grep" && l.has("-r", "-R", "--recursive"):
		takes = l.includes
	case name == "diff", name == "rg": // rg's own settings may have it search hidden files
		takes = everyFile
	}
	for _, path := range r.seen.paths {
		sources = append(sources, source{path: path, takes: takes})
	}
	for _, path := range r.seen.links {
		if takes != nil {
			sources = append(sources, source{path: path, takes: everyFile})
		}
	}
	for _, glob := range r.seen.deep {
		sources = append(sources, source{path: glob.folder, takes: glob.takes})
	}
	return sources
}

// includes reports whether grep's --include and --exclude may let it search a file.
func (l line) includes(file string) bool {
	var included, excluded bool
	for _, o := range l.given {
		matches, err := filepath.Match(o.value, filepath.Base(file))
		included = included || o.name == "--include" && (matches || err != nil || strings.ContainsAny(o.value, "[/"))
		excluded = excluded || o.name == "--exclude" && matches
	}
	// With both, the first decides about a file that matches neither.
	return included || !excluded && (!l.has("--include") || l.has("--exclude"))
}

var sedSelects = later(`^(?: *(?:` + sedAddress + `(?:,` + sedAddress + `)?)? *!?[pdq=] *;?)*$`)

// keepsLines reports whether a program prints each line whole, or not at all.
func keepsLines(name string, l line) bool {
	switch name {
	case "nl", "tac", "sort", "uniq", "comm":
		return true
	case "cat":
		return !l.has("-A", "-e", "-t", "-v", "--show-all")
	case "head", "tail":
		// "+9c" is an old spelling of an option.
		return !l.has("-c", "--bytes") && !slices.ContainsFunc(l.operands, func(a arg) bool { return strings.HasPrefix(a.text, "+") })
	case "grep", "rg":
		return !l.has("-o", "--only-matching", "--json") && (name == "grep" || !l.has("-r"))
	case "diff":
		return !l.has("-y", "--side-by-side")
	case "sed":
		scripts, _, _ := l.scripted("-e")
		return !slices.ContainsFunc(scripts, func(s arg) bool { return !sedSelects().MatchString(s.text) })
	}
	return false
}
