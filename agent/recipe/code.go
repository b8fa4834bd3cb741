package recipe

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// Code is WriteCode's arguments.
type Code struct {
	File string `json:"file"`
	Code string `json:"code"`
}

// WriteCode takes whole definitions, which a small model writes better than it picks the line that is wrong.
var WriteCode = tools.Define(composed(writes("write_code", "replaces or adds whole functions", func(f facts) forms {
	s := f.Step
	names := back(f, func(s goal.Step) []string {
		return or(folder.Keep(f.NamedFiles(s), folder.IsCode), f.Defining(s), folder.Keep(folder.Unique(f.Mentioning(s), f.Described(s)), func(name string) bool {
			return folder.IsCode(name) && (!folder.IsTest(name) || s.Has("a test, new test, test case"))
		}))
	})
	asked := s.Has("function, method, helper, return, func, a test, handle, raise an, throw") || len(f.Defining(s)) > 0 || s.Original != ""
	return tools.If(asked && s.Kind != goal.Mend && !s.Has("rename, call it, delete, remove, comment, move, copy"), tools.One(tools.Pick("file", names...), tools.Free("code")))
}, always)), func(w *world, a Code) (intent, error) {
	return rewrite(w, phrase.New("recipe.write_code", "Write code in %s", a.File), a.File, a.Code, func(text string) (string, error) { return withImports(a.File, merged(text, a.Code), a.Code), nil })
})

// Placed is the call that puts code into whichever of some files defines it, or else gains the fewest lines by it.
func Placed(view *folder.View, names []string, code string) tools.Call {
	best := folder.Best(names, func(name string) int {
		text := view.Text(name)
		after := merged(text, code)
		defines := slices.ContainsFunc(folder.Blocks(strings.Split(code, "\n")), func(b folder.Block) bool { return b.Name != "" && slices.Contains(view.Definitions(name), b.Name) })
		switch changes := after != ended(text); {
		case defines && changes:
			return 2001
		case defines: // it is not to be copied into another file
			return 2000
		case !changes:
			return 0
		}
		return max(1000-(strings.Count(after, "\n")-strings.Count(text, "\n")), 1)
	})
	return tools.NewCall(WriteCode, Code{append(best, names...)[0], code})
}

var unusedImport = regexp.MustCompile(`(?m)^(?:\./)?(\S+\.go):\d+:\d+: ("[^"]+") imported and not used`)

var swapName = tools.Define(tools.Spec{Name: "swap_name", About: "corrects a name in one file", Cues: []string{}, Writes: true}, func(w *world, a folder.Swap) (intent, error) {
	return rewrite(w, phrase.New("recipe.swap_name", "Correct a name in %s", a.File), a.File, a.New, func(text string) (string, error) {
		// Before a colon it would be a make rule's own target.
		name := regexp.MustCompile(`(?m)(^|\W)` + regexp.QuoteMeta(a.Old) + `([^\w:]|$)`)
		return name.ReplaceAllString(text, "${1}"+strings.ReplaceAll(a.New, "$", "$$")+"${2}"), nil
	})
})

// Mechanical are the mends that a failure's own words call for, the likeliest first.
func Mechanical(f facts) (edits []tools.Call) {
	if m := unusedImport.FindStringSubmatch(f.Failure); m != nil {
		for line := range strings.Lines(f.Text(m[1])) {
			if line = strings.TrimSpace(line); strings.TrimPrefix(line, "import ") == m[2] {
				edits = append(edits, tools.NewCall(replaceLine, lineEdit{m[1], line, ""}))
			}
		}
	}
	edits = slices.Concat(edits, missingImports(f), missingHeader(f))
	if broken := repairable(f); len(broken) == 1 && (f.Failure == "" || strings.Contains(strings.ToLower(f.Failure), "json")) {
		edits = append(edits, tools.NewCall(repairJSON, map[string]string{"file": broken[0]}))
	}
	for _, swap := range f.Misnamed(f.Step, f.Failure) {
		edits = append(edits, tools.NewCall(swapName, swap))
	}
	return edits
}

// repairable are the JSON files whose only fault is in their commas.
func repairable(f facts) []string {
	return folder.Keep(or(folder.Keep(f.NamedFiles(f.Step), folder.IsSettings), folder.First(f.Files(), 50)), func(name string) bool {
		if path.Ext(name) != ".json" || folder.Syntax(name, f.Text(name)) == nil || slices.Contains([]string{"tsconfig.json", "jsconfig.json"}, path.Base(name)) {
			return false
		}
		_, mended := commas(f.Text(name))
		return mended
	})
}

var _ = tools.Define(tools.Spec{Name: tools.PutBack, About: "takes back an edit that did not help", Cues: []string{}, Writes: true}, func(w *world, _ struct{}) (intent, error) {
	edit := w.Found
	return changing(w, edit.Paths, phrase.New("recipe.put_back", "Take back the last edit of %s", strings.Join(edit.Paths, ", ")), func() (*files.Change, error) {
		return w.Root.Rewrite(edit.Paths, func(name, text string) (string, error) {
			if edit.After == "" || text != edit.After {
				return "", fmt.Errorf("%s is not as the last edit left it, so it stays as it is", name)
			}
			return edit.Before, nil
		})
	})
})

var repairJSON = tools.Define(writes("repair_json", "puts the commas of a JSON file right", func(f facts) forms {
	return tools.One(tools.Pick("file", repairable(f)...))
}, "fix, repair, correct, mend, syntax, invalid, broken, parse, valid"), func(w *world, a struct {
	File string `json:"file"`
}) (intent, error) {
	return rewrite(w, phrase.New("recipe.repair_json", "Put the commas of %s right", a.File), a.File, "", func(text string) (string, error) {
		text, _ = commas(text)
		return text, nil
	})
})

// commas adds each comma that a JSON text lacks, and drops each that it has too many.
func commas(text string) (mended string, valid bool) {
	for range 20 {
		fault, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
		if !broken || fault.Offset == 0 {
			return text, !broken
		}
		before := strings.TrimRight(text[:fault.Offset-1], " \t\n")
		if shorter, extra := strings.CutSuffix(before, ","); extra {
			text = shorter + text[len(before):]
		} else {
			text = before + "," + text[len(before):]
		}
	}
	return text, false
}
