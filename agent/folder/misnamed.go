package folder

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"agentzero/agent/goal"
)

// Swap is a name in a file, and what should stand in its place.
type Swap struct {
	File string `json:"file"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

var (
	noImport = regexp.MustCompile(`No module named '(?:[\w.]*\.)?(\w+)'`)
	unlinked = regexp.MustCompile(`undefined reference to .(\w+)'`)
	linked   = regexp.MustCompile(`(?m)^[^#\n]*?[ =]([\w/]+\.[co])\b`)
)

// Misnamed are the likely mends for a failure that says a name is unknown: the source file that defines it
// is not built, or the name is mistyped.
func (v *View) Misnamed(s goal.Step, output string) (swaps []Swap) {
	suspects, _ := v.Suspects(s, output)
	code := First(Keep(v.Files(), IsCode), maxScanned)
	if m := unlinked.FindStringSubmatch(output); m != nil {
		swaps = v.unbuilt(m[1], code)
	}
	var stems, names []string
	for _, name := range code {
		stems = append(stems, strings.TrimSuffix(path.Base(name), path.Ext(name)))
		names = append(names, v.Definitions(name)...)
	}
	for _, e := range suspects {
		swap := Swap{File: e.File}
		if m := noModule.FindStringSubmatch(output); m != nil {
			swap.Old, swap.New = v.module(e.File, m[1])
		} else if m := noImport.FindStringSubmatch(output); m != nil {
			swap.Old, swap.New = m[1], resembling(m[1], stems)
		} else if m := undefined.FindStringSubmatch(output); m != nil && !slices.Contains(names, strings.Join(m[1:], "")) {
			swap.Old = strings.Join(m[1:], "")
			swap.New = resembling(swap.Old, Unique(names, identifier.FindAllString(v.Text(e.File), 2000)))
		}
		if swap.New != "" && strings.Contains(v.Text(e.File), swap.Old) {
			swaps = append(swaps, swap)
		}
	}
	return swaps
}

// unbuilt adds the file that defines a function beside the first that the Makefile lists.
func (v *View) unbuilt(function string, code []string) []Swap {
	makefile := v.Text("Makefile")
	listed := linked.FindStringSubmatch(makefile)
	for _, name := range code {
		if listed != nil && ending(name, ".c") && slices.Contains(v.Definitions(name), function) {
			return []Swap{{"Makefile", listed[1], listed[1] + " " + strings.TrimSuffix(name, ".c") + path.Ext(listed[1])}}
		}
	}
	return nil
}

// module is a missing module as a file writes it, and the nearest real one written in the same way.
func (v *View) module(user, missing string) (old, actual string) {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	near := Best(Keep(v.Files(), func(name string) bool { return IsCode(name) && name != user }), func(name string) int {
		return len(stem(missing))/3 + 2 - levenshtein.Distance(strings.ToLower(stem(missing)), strings.ToLower(stem(name)), nil)
	})
	if len(near) == 0 {
		return "", ""
	}
	rel, err := filepath.Rel(path.Dir(user), near[0])
	if actual = filepath.ToSlash(rel); err != nil {
		return "", ""
	}
	if path.Ext(missing) == "" {
		actual = strings.TrimSuffix(actual, path.Ext(actual))
	}
	if strings.HasPrefix(missing, ".") && !strings.HasPrefix(actual, ".") {
		actual = "./" + actual
	}
	return missing, actual
}

var undefined = regexp.MustCompile(`undefined: (?:\w+\.)?(\w+)|\.(\w+) undefined|name '(\w+)'|no attribute '(\w+)'|(\w+) is not (?:defined|a function)|‘(\w+)’ undeclared|reference to .(\w+)'|declaration of function ‘(\w+)’`)

// resembling is the name that another was likeliest mistyped for, or "".
func resembling(name string, known []string) string {
	return append(Best(known, func(k string) int {
		if k == name || k == "" {
			return 0
		}
		return len(name)/3 + 1 - levenshtein.Distance(strings.ToLower(name), strings.ToLower(k), nil)
	}), "")[0]
}
