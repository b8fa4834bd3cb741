package recipe

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

// editable are the files, in part, whose lines a step may want changed.
func editable(f facts) []folder.Excerpt {
	if f.Failure != "" || f.Step.Kind == goal.Mend {
		suspects, _ := f.Suspects(f.Step, f.Failure)
		return suspects
	}
	var excerpts []folder.Excerpt
	for _, name := range or(back(f, func(s goal.Step) []string { return sources(f, s) }), f.Mentioning(f.Step)) {
		if text := f.Text(name); text != "" && (!folder.IsData(name) || f.Small(name)) {
			excerpts = append(excerpts, folder.Excerpt{File: name, Lines: folder.First(strings.Split(text, "\n"), 150)})
		}
	}
	return excerpts
}

var (
	numbered  = regexp.MustCompile(`^(.*) \(line (\d+)\)$`)
	compiling = regexp.MustCompile(`\.(?:go|c|h|cc|cpp|rs):\d+:\d+: |SyntaxError|IndentationError`)
)

// ReplaceLine is how code is mended: the model picks a line that is really there, and writes only what takes its place.
var ReplaceLine = tools.Define(blank(writes("replace_line", "replaces one line of a file", func(f facts) forms {
	if f.Step.Kind != goal.Mend && !f.Step.Has(setting+", "+replacing+", comment, uncomment, remove, delete, take out") && f.Step.Original == "" || f.Step.Has("everywhere, rename, every, all") && f.Step.Kind != goal.Mend {
		return nil
	}
	return each(editable(f), func(e folder.Excerpt) forms {
		var lines []string
		all := strings.Split(f.Text(e.File), "\n")
		for n, line := range all {
			text := strings.TrimSpace(line)
			// A compiler knows where the fault is, and a traceback only where it showed.
			blamed := !compiling.MatchString(f.Failure) || f.Missed || len(e.Blamed) == 0 || slices.Contains(e.Blamed, line)
			if len(text) < 3 || len(text) > 200 || !slices.Contains(e.Lines, line) || !blamed {
				continue
			}
			if len(folder.Keep(all, func(other string) bool { return strings.TrimSpace(other) == text })) > 1 {
				text += fmt.Sprintf(" (line %d)", n+1)
			}
			lines = append(lines, text)
		}
		with := tools.Slot{Name: "with", Free: true, Most: 600}
		if m := unusedImport.FindStringSubmatch(f.Failure); m != nil && slices.Contains(lines, m[1]) {
			lines, with = []string{m[1]}, tools.Slot{Name: "with", Values: []string{""}}
		}
		return tools.If(f.Step.Kind != goal.Mend || !wrongResult(f, e), tools.One(tools.Pick("file", e.File), tools.Pick("line", lines...), with))
	})
}, always), "with"), func(w *world, a struct {
	File string `json:"file"`
	Line string `json:"line"`
	With string `json:"with"`
}) (intent, error) {
	return rewrite(w, a.File, a.With, func(text string) (string, error) {
		lines := strings.Split(text, "\n")
		i := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == a.Line })
		if m := numbered.FindStringSubmatch(a.Line); m != nil && i < 0 {
			if n, _ := strconv.Atoi(m[2]); n > 0 && n <= len(lines) && strings.TrimSpace(lines[n-1]) == m[1] {
				i = n - 1
			}
		}
		if i < 0 {
			return "", fmt.Errorf("%s has no such line: read it again", a.File)
		}
		return strings.Join(slices.Replace(lines, i, i+1, indented(lines[i], numbered.ReplaceAllString(a.With, "$1"))...), "\n"), nil
	})
})

// Mending are the recipes that are offered while a check fails.
var Mending = []tools.Name{ReplaceLine, RewriteCode, "add_lines", "make_executable", "repair_json"}

// indented gives new lines the indentation of the one that they replace, whether or not the model wrote it.
func indented(old, text string) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	indent, lines := folder.Margin(old), strings.Split(strings.Trim(text, "\n"), "\n")
	own := folder.Margin(lines[0])
	if own == "" && !slices.ContainsFunc(lines[1:], func(line string) bool { return line != "" && !strings.HasPrefix(line, indent) }) &&
		(len(lines) == 1 || !strings.HasSuffix(lines[0], ":") || len(folder.Margin(lines[1])) > len(indent)) {
		own = indent // all but the first line have it already
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = indent + strings.TrimPrefix(line, own)
		}
	}
	return lines
}

var unusedImport = regexp.MustCompile(`("[^"]+") imported and not used`)

var unloadable = regexp.MustCompile(`is not a function|Cannot find module|No module named|ImportError|imported and not used|No such file`)

// wrongResult reports whether a mend is of code that builds and loads, so that nothing points at one line.
func wrongResult(f facts, e folder.Excerpt) bool {
	return folder.IsCode(e.File) && len(folder.Blocks(e.Lines)) > 1 && !unloadable.MatchString(f.Failure) && (f.Missed || !compiling.MatchString(f.Failure)) && !strings.Contains(f.Failure, "SyntaxError")
}

// RewriteCode takes whole definitions, which a small model writes better than it picks the line that is wrong.
var RewriteCode = tools.Define(writes("write_code", "replaces or adds whole functions", func(f facts) forms {
	s := f.Step
	names := back(f, func(s goal.Step) []string { return or(folder.Keep(f.NamedFiles(s), folder.IsCode), f.Defining(s)) })
	if s.Kind == goal.Mend {
		names = nil
		for _, e := range editable(f) {
			names = append(names, when(wrongResult(f, e), e.File)...)
		}
	} else if !s.Has("function, method, helper, return, func, test") && len(f.Defining(s)) == 0 && s.Original == "" || s.Has("rename, delete, remove, comment, docstring") {
		return nil
	}
	return tools.One(tools.Pick("file", names...), tools.Free("code"))
}, always), func(w *world, a struct {
	File string `json:"file"`
	Code string `json:"code"`
}) (intent, error) {
	return rewrite(w, a.File, a.Code, func(text string) (string, error) { return merged(text, a.Code) })
})

var importing = regexp.MustCompile(`^(?:#include |import [^(]|from \S+ import |const .*require\()`)

// merged puts each definition of some code in the place of its namesake in a file, or else at the end, and brings its imports along.
// Whatever else the code has, such as a call to try it out, is left out.
func merged(text, code string) (string, error) {
	lines, given := strings.Split(strings.TrimRight(text, "\n"), "\n"), strings.Split(code, "\n")
	blocks := folder.Blocks(given)[1:]
	if len(blocks) == 0 {
		return "", errors.New("that code defines nothing: write a whole function, from its first line")
	}
	done := 0
	for i, b := range blocks {
		own := folder.Blocks(lines)
		at := slices.IndexFunc(own, func(o folder.Block) bool { return o.Name == b.Name })
		body := strings.Join(given[b.Start:b.End], "\n")
		switch holder := i+1 < len(blocks) && blocks[i+1].Start < b.End; {
		case b.Start < done, at >= 0 && holder && strings.Contains(given[b.Start], "class "): // its methods are taken one by one
			continue
		case at >= 0:
			lines = slices.Replace(lines, own[at].Start, own[at].End, reindent(body, folder.Margin(lines[own[at].Start]))...)
		default:
			lines = added(lines, own, body)
		}
		done = b.End
	}
	for _, line := range folder.Keep(given, importing.MatchString) {
		module := strings.Trim(line[strings.LastIndexByte(line, ' ')+1:], `"`)
		if !slices.ContainsFunc(lines, func(own string) bool { return own == line || strings.TrimSpace(own) == `"`+module+`"` }) && strings.Contains(code, strings.Trim(module, "<>.h")) && !strings.Contains(line, "require") {
			lines = slices.Insert(lines, slices.IndexFunc(lines, preamble.MatchString)+1, line)
		}
	}
	return asFile(lines), nil
}

// added puts a method at the end of the file's last class, and a function at the end of the file, but before what runs or exports it.
func added(lines []string, own []folder.Block, body string) []string {
	at, margin := own[len(own)-1].End, ""
	for _, b := range own[1:] {
		if at = max(at, b.End); strings.Contains(lines[b.Start], "class ") && (strings.Contains(body, "(self") || strings.Contains(body, "this.")) {
			at, margin = b.End, folder.Margin(append(folder.Unique(lines[b.Start+1:b.End]), "    ")[0])
			if strings.TrimSpace(lines[at-1]) == "}" {
				at--
			}
			break
		}
	}
	return slices.Insert(lines, at, append([]string{""}, reindent(body, margin)...)...)
}

func reindent(body, margin string) []string {
	lines := strings.Split(body, "\n")
	own := folder.Margin(lines[0])
	for i, line := range lines {
		if line != "" {
			lines[i] = margin + strings.TrimPrefix(line, own)
		}
	}
	return lines
}

var _ = tools.Define(tools.Spec{Name: tools.PutBack, About: "takes back an edit that did not help", Cues: []string{}, Writes: true}, func(w *world, _ struct{}) (intent, error) {
	edit := w.Found
	return w.Changing(edit.Paths, func() (*files.Change, error) {
		return w.Root.Rewrite(edit.Paths, func(name, text string) (string, error) {
			if edit.After == "" || text != edit.After {
				return "", fmt.Errorf("%s is not as the last edit left it, so it stays as it is", name)
			}
			return edit.Before, nil
		})
	})
})
