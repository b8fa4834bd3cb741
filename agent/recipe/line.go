package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

var numbered = regexp.MustCompile(`^(.*) \(line (\d+)\)$`)

type lineEdit struct {
	File string `json:"file"`
	Line string `json:"line"`
	With string `json:"with"`
}

// replaceLine is the edit of a mend by rule.
var replaceLine = tools.Define(tools.Spec{Name: "replace_line", About: "replaces one line of a file", Cues: []string{}, Writes: true, Blank: []string{"with"}}, func(w *world, a lineEdit) (intent, error) {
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
