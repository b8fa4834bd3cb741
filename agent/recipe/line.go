package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

var numbered = regexp.MustCompile(`^(.*) \(line (\d+)\)$`)

type lineEdit struct {
	File string `json:"file"`
	Line string `json:"line"`
	With string `json:"with"`
}

// ReplaceLine has the model pick a line that is really there, and write only what takes its place.
var ReplaceLine = tools.Define(blank(writes("replace_line", "replaces one line of a file", func(f facts) forms {
	s := f.Step
	if !s.Has(setting+", "+replacing+", comment, uncomment, remove, delete, take out") && s.Original == "" || s.Has("everywhere, rename, every, all") || s.Kind == goal.Mend {
		return nil
	}
	return each(or(back(f, func(s goal.Step) []string { return sources(f, s) }), f.Mentioning(s)), func(name string) forms {
		var lines []string
		all := folder.First(strings.Split(f.Text(name), "\n"), 150)
		for n, line := range all {
			text := strings.TrimSpace(line)
			if len(folder.Keep(all, func(other string) bool { return strings.TrimSpace(other) == text })) > 1 {
				text += fmt.Sprintf(" (line %d)", n+1)
			}
			lines = append(lines, when(len(strings.TrimSpace(line)) > 2 && len(line) < 200, text)...)
		}
		return tools.If(!folder.IsData(name) || f.Small(name), tools.One(tools.Pick("file", name), tools.Pick("line", lines...), tools.Slot{Name: "with", Free: true, Most: 600}))
	})
}, always), "with"), func(w *world, a lineEdit) (intent, error) {
	return rewrite(w, phrase.New("recipe.replace_line", "Change a line of %s", a.File), a.File, a.With, func(text string) (string, error) {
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
	return shifted(lines, own, indent)
}
