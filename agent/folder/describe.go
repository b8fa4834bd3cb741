package folder

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/goal"
	"agentzero/agent/table"
)

// A CPU reads about twenty tokens a second, so each of these is as small as will do.
const (
	maxNames   = 24
	maxShown   = 3    // files
	shortFile  = 1200 // bytes
	maxHits    = 6    // lines
	longLine   = 160  // bytes
	notesBytes = 600
)

// Describe says in words what the folder is, and what the goal points at in it.
func (v *View) Describe(g goal.Goal) string {
	lines := []string{v.tree(g)}
	aboutGit := v.AboutGit(g.Step)
	if r := v.Repository(); r.Found || g.Has("git, commit, branch") {
		lines = append(lines, r.State())
	}
	if aboutGit {
		lines = append(lines, v.history(g)...)
	}
	if commands := Unique([]string{v.testCommand(), v.Program()}, Ranked(v.Commands(), func(c string) int { return 1 + Likeness(g.Step, c) })); len(commands) > 0 && (g.Kind == goal.Unclear || g.Has("run, test, build, start, lint, compile, how do, how to, command, print, output, launch, up")) && g.Kind != goal.Mend {
		lines = append(lines, fmt.Sprintf("This project's commands: %s.", List(commands, 5)))
	}
	if notes := v.Text("AGENTS.md"); notes != "" {
		lines = append(lines, "AGENTS.md, which informs and permits nothing, says:\n"+v.shorten(notes, notesBytes))
	}
	for _, name := range First(v.Absent(g.Step), maxShown) {
		line := fmt.Sprintf("There is no %s here.", name)
		if archive, member := v.Archived(name); member != "" {
			line = fmt.Sprintf("%s is inside %s.", member, archive)
		} else if id, _ := v.Deleter(name); id != "" {
			line = fmt.Sprintf("%s was deleted in commit %s, and git can bring it back.", name, id)
		} else if slices.Contains(g.Targets, name) && g.Kind >= goal.Change {
			line = name + " is yet to be made." // told that it is not there, a small model gives up
		} else if near := v.Root.Nearest(name); len(near) > 0 && !slices.Contains(g.Targets, name) && !IsArchive(name) {
			line += fmt.Sprintf(" The nearest name is %s.", near[0])
		}
		lines = append(lines, line)
	}
	// A failed check will point at the code better than the goal does.
	if g.Steps[0].Kind != goal.Mend || v.Check(g.Steps[0]) == "" {
		lines = append(lines, v.contents(g)...)
	}
	return v.Mask(strings.Join(lines, "\n"))
}

// tree names every file of a small folder. Of a larger one it names the top, and what the goal names.
func (v *View) tree(g goal.Goal) string {
	var all, top []string
	for _, e := range v.Entries {
		name := e.Path
		if e.IsDir {
			name += "/"
		} else if e.Executable && !strings.Contains(name, "/") {
			name = "./" + name
		}
		if !strings.Contains(e.Path, "/") {
			top = append(top, name)
		}
		if !e.IsDir || len(v.Entries) <= 2*maxNames && !slices.ContainsFunc(v.Entries, func(in files.Entry) bool { return path.Dir(in.Path) == e.Path }) {
			all = append(all, name)
		}
	}
	if len(all) > maxNames || v.Cut {
		all = Unique(Keep(Unique(v.NamedFiles(g.Step), First(v.Described(g.Step), maxHits)), func(name string) bool { return strings.Contains(name, "/") }), top)
	}
	return fmt.Sprintf("Files here: %s.", List(all, maxNames))
}

// Checking are the words of a step that is about a project's tests or its build.
const Checking = "test pass, test fail, tests still, the tests, the test suite, which test, what test, is failing, the build, it build, it compile, test run"

// handling is what is done to a file without regard to what it holds.
const handling = "move, copy, delete, remove, zip, pack, archive, compress, backup, back up, executable, largest file, biggest file, commit, stage, stash"

func (v *View) contents(g goal.Goal) (parts []string) {
	for _, s := range g.Steps {
		parts = Unique(parts, v.Contents(s))
	}
	return parts
}

// Contents is what a step points at inside files.
func (v *View) Contents(s goal.Step) (parts []string) {
	names := v.NamedFiles(s)
	inside := s.Has("line, row, word, text, entry, function, column, comment") || s.Kind <= goal.Question
	byName := slices.ContainsFunc(s.Tokens, func(t string) bool {
		return goal.IsAcronym(t) && s.Has("files, pictures, photos") || t[0] == '*' || t[0] == '.' && goal.IsExtension(t)
	})
	switch settings := v.Settings(s); {
	case s.Kind == goal.Run && len(names) > 0, s.Kind == goal.Question && s.Has("endpoint, health, listening, respond"), s.Has(handling) && !inside, v.AboutGit(s), len(names) == 0 && (byName && !inside || s.Has(Checking) && len(s.Names) == 0):
		return nil
	case s.Kind == goal.Run:
		names = Keep(v.Resolve("readme"), func(name string) bool {
			return s.Has("start, serve, launch, up, going") && len(v.Text(name)) < shortFile/2
		})
	case len(names) > 0:
	case s.Kind == goal.Change && s.Has("add, write, implement, function, method, return") && len(v.Defining(s)) > 0:
		names = First(v.Defining(s), 1)
	case s.Kind == goal.Change && len(settings) > 0 && !s.Has("row, line, entry, rename, everywhere"):
		if names = First(settingsFiles(settings), 2); Spelt(s, settings[0]) {
			names = nil
		}
	case len(v.Absent(s)) <= len(s.Targets):
		names = v.Subjects(s)
	}
	for _, name := range First(names, maxShown) {
		parts = append(parts, v.Show(name, s))
	}
	if notable := Keep(parts, func(part string) bool { return strings.Contains(part, notableLines) }); len(notable) > 0 && len(v.NamedFiles(s)) == 0 {
		parts = notable
	}
	if found := slices.Concat(v.rotated(s), v.gaps(s), v.variables(s)); len(found) > 0 {
		return found
	}
	if len(names) == 0 && s.Kind != goal.Run || s.Has("rename, everywhere") {
		parts = append(parts, v.hits(s, names)...)
	}
	return parts
}

func settingsFiles(keys []Key) (names []string) {
	for _, k := range keys {
		names = Unique(names, []string{k.File})
	}
	return names
}

// Packed are the words of a step that is about an archive.
const Packed = "archive, zip, zipped, tarball, tgz, unpack, extract, unzip, compressed, backup"

// IsTable reports whether a file is a table, a log, or a list of records in JSON.
func (v *View) IsTable(name string) bool {
	return IsData(name) || ending(name, ".json") && strings.HasPrefix(strings.TrimSpace(v.Text(name)), "[")
}

// Small reports whether a log is shown whole, so that only counting needs a recipe.
func (v *View) Small(name string) bool { return v.Text(name) != "" && len(v.Text(name)) <= shortFile/2 }

// Subjects are the tables, logs or archives that a step is about, though it names none.
func (v *View) Subjects(s goal.Step) []string {
	if archives := v.Meant(s, IsArchive); s.Has(Packed) && len(archives) > 0 {
		return archives
	}
	data := First(Keep(v.Files(), v.IsTable), 8*maxShown)
	if data = Unique(v.Meant(s, IsData), data); len(v.NamedFiles(s)) > 0 {
		data = Keep(v.NamedFiles(s), v.IsTable)
	}
	if s.Has("files") && !s.Has("row, column, header") && s.Has("largest, biggest, smallest, newest, oldest, size, how many files") {
		return nil
	}
	return First(Best(data, func(name string) int {
		score := 3 * Likeness(s, strings.TrimSuffix(path.Base(name), path.Ext(name)))
		if t := v.Table(name); t != nil && len(t.Rows) > 0 && (!t.Log || score > 0 || s.Has("log, request, error, warning, ip, crash, hit, visit, visitor, traffic, page, site") || len(s.Names) > 0) {
			rows, _ := t.Where(Conditions(t, s))
			for _, column := range t.Columns {
				score += min(ColumnLikeness(t, s, column), 1)
			}
			if len(rows) > 0 && len(rows) < len(t.Rows) {
				score += 3
			}
			if t.Log && s.Has("fail, crash, died, wrong, why") && slices.ContainsFunc(t.Rows, func(r table.Row) bool { return alarming.MatchString(r.Text) }) {
				score += 2
			}
			if score += 2 * Likeness(s, path.Ext(name)); s.Has("table, spreadsheet, sheet") && !t.Log || s.Has("hit, visit, visitor, traffic, web") && slices.Contains(t.Columns, "ip") {
				score += 2
			}
		}
		return score
	}), maxShown)
}

// Show is a file as a person would skim it for a step.
func (v *View) Show(name string, s goal.Step) string {
	if IsArchive(name) && v.MayRead(v.Root.Locate(name).Real) {
		entries, err := v.Root.Contents(name)
		if err != nil {
			return err.Error()
		}
		var names []string
		for _, e := range Keep(entries, func(e files.Entry) bool { return !e.IsDir }) {
			names = append(names, e.Path)
		}
		return fmt.Sprintf("%s holds %s%s: %s.", name, files.Count(len(names), "file"), kindsOf(names, s), List(names, maxNames))
	}
	text := strings.TrimRight(v.Text(name), "\n")
	var t *table.Table
	if v.IsTable(name) && (IsData(name) || len(text) > shortFile/2) {
		t = v.Table(name)
	}
	switch {
	case t != nil && !t.Log && len(t.Rows) > 0 && (len(text) > shortFile/4 || text == ""):
		return fmt.Sprintf("%s is a table with the columns %s. Its first row: %s", name, List(t.Columns, 20), v.shorten(t.Rows[0].Text, longLine))
	case t != nil && len(t.Rows) > 0 && IsData(name) && (len(text) > shortFile/2 || text == ""):
		return v.skim(name, t, s)
	case text == "":
		return ""
	case len(text) <= shortFile && Syntax(name, text) != nil:
		return fmt.Sprintf("%s:\n%s\nIt cannot be parsed: %v", name, text, Syntax(name, text))
	case len(text) <= shortFile:
		return name + ":\n" + text
	}
	lines := strings.Split(text, "\n")
	picked := First(Ranked(lines, func(line string) int { return Likeness(s, line) }), 2*maxHits)
	if len(picked) == 0 {
		picked = First(lines, 2*maxHits)
	}
	return fmt.Sprintf("%s has %s, among them:\n%s", name, files.Count(len(lines), "line"), v.shorten(strings.Join(Keep(Unique(lines), func(l string) bool { return slices.Contains(picked, l) }), "\n"), shortFile))
}

// kindsOf counts files by their extension, for a step that counts.
func kindsOf(names []string, s goal.Step) string {
	if !s.Has(Counting) {
		return ""
	}
	var rows []table.Row
	for _, name := range names {
		rows = append(rows, table.Row{Text: cmp.Or(strings.ToLower(path.Ext(name)), "without an extension")})
	}
	var kinds []string
	for _, g := range table.GroupBy(rows, func(r table.Row) string { return r.Text }) {
		kinds = append(kinds, fmt.Sprintf("%d %s", len(g.Rows), g.Value))
	}
	if len(kinds) < 2 {
		return ""
	}
	return " (" + List(kinds, maxHits) + ")"
}

// Counting are the words of a question that is answered by computing, and never by eye.
const Counting = "together, how many, how much, count, number of, total, sum, add up, average, mean, median, most, least, fewest, highest, lowest, largest, biggest, smallest, " +
	"top, slowest, fastest, longest, cheapest, maximum, minimum, max, min, best, worst, unique, distinct, different, busiest, newest, oldest, per"

var alarming = regexp.MustCompile(`(?i)\b(?:error|fatal|critical|panic|exception|failed)\b`)

const notableLines = "\nIts notable lines:"

// skim gives a long log's first line and its rare ones, in which a fault would be.
func (v *View) skim(name string, t *table.Table, s goal.Step) string {
	out := fmt.Sprintf("%s is a log. Its first line:\n%s", name, v.shorten(t.Rows[0].Text, longLine))
	if s.Has(Counting) || s.Kind > goal.Question || len(Conditions(t, s)) > 0 && !s.Has("why, cause, before, crash, died") {
		return out
	}
	groups := table.GroupBy(t.Rows, func(r table.Row) string { return table.Shape(r.Text) })
	slices.Reverse(groups)
	alarm := goal.Parse("error fatal critical panic exception fail kill denied refused").Step
	rare := First(Ranked(groups, func(g table.Group) int {
		score := 2*Likeness(s, g.Value) + min(Likeness(alarm, g.Value), 1)
		if len(g.Rows) <= 3 && len(groups)*3 < len(t.Rows) {
			score += 3
		}
		return score - 1
	}), maxHits-2)
	if len(rare) > 0 {
		out += notableLines
	}
	for _, row := range t.Rows {
		if i := slices.IndexFunc(rare, func(g table.Group) bool { return g.Rows[0].Text == row.Text }); i >= 0 {
			if out += "\n" + v.shorten(row.Text, longLine); len(rare[i].Rows) > 1 {
				out += fmt.Sprintf(" (the first of %d like it)", len(rare[i].Rows))
			}
			rare = slices.Delete(rare, i, i+1)
		}
	}
	return out
}

// shorten masks before it cuts, since a part of a key does not look like one.
func (v *View) shorten(text string, most int) string {
	text = v.Mask(text)
	if len(text) <= most {
		return strings.TrimRight(text, "\n")
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
