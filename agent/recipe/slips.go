package recipe

import (
	"fmt"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/tools"
)

// maxSlips bounds the edits that are tried for one failure.
const maxSlips = 10

// slips are the one-word mistakes that programmers make most, the commonest first. A small model
// often cannot see them, and the project's own tests can.
var slips = [][2]string{
	{" > ", " >= "}, {" >= ", " > "}, {" < ", " <= "}, {" <= ", " < "},
	{"= 1; ", "= 0; "}, {"range(1, ", "range(0, "}, {" - 1", ""}, {" + 1", ""},
	{"floor(", "ceil("}, {"min(", "max("}, {"max(", "min("}, {" - ", " + "}, {" + ", " - "}, {" -= ", " += "},
	{" > ", " < "}, {" < ", " > "}, {" == ", " != "}, {" != ", " == "},
	{" and ", " or "}, {" or ", " and "}, {" && ", " || "}, {" || ", " && "},
	{" // ", " / "}, {" + ", " * "}, {" * ", " / "}, {" / ", " * "},
}

// Slips are the edits that would each mend one such mistake in the code that a failure points at.
func Slips(f facts) (edits []tools.Call) {
	suspects, _ := f.Suspects(f.Step, f.Failure)
	for _, e := range folder.Keep(suspects, func(e folder.Excerpt) bool { return folder.IsCode(e.File) }) {
		lines := strings.Split(f.Text(e.File), "\n")
		for _, slip := range slips {
			for n, line := range lines {
				text := strings.TrimSpace(line)
				comment := strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "*")
				if before, _, found := strings.Cut(text, slip[0]); found && !comment && strings.Count(before, `"`)%2 == 0 && e.Has(line) {
					edits = append(edits, tools.NewCall(replaceLine, lineEdit{e.File, fmt.Sprintf("%s (line %d)", text, n+1), strings.Replace(text, slip[0], slip[1], 1)}))
				}
			}
		}
	}
	return folder.First(edits, maxSlips)
}
