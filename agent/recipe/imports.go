package recipe

import (
	"path"
	"regexp"
	"strings"

	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// standard are the modules that code most often uses without its import, by the ending of a file's name.
var standard = map[string][]string{
	".go": strings.Fields("bufio bytes errors fmt io maps math os regexp slices sort strconv strings sync time unicode unicode/utf8 path/filepath encoding/json"),
	".py": strings.Fields("collections csv functools itertools json math os random re statistics string sys time"),
}

// importPlace matches what an import must follow: Go's package clause, or what Python has to have first.
var importPlace = map[string]*regexp.Regexp{
	".go": regexp.MustCompile(`(?m)^package \w+.*\n`),
	".py": regexp.MustCompile(`\A(?:#.*\n|\n)*(?:(?s:""".*?"""|'''.*?''').*\n)?(?:\n*from __future__ .*\n)*`),
}

// withImports adds to a file each standard module that some code calls into, unless the file imports it or gives its name to something else.
func withImports(name, text, code string) string {
	ext := path.Ext(name)
	for _, module := range standard[ext] {
		short := path.Base(module)
		if !strings.Contains(code, short+".") {
			continue // before any pattern is compiled
		}
		used := regexp.MustCompile(`(?m)^[^"'#/\n]*(?:^|[^\w."'#/])` + short + `\.\w`)
		taken := regexp.MustCompile(`(?m)[/"]` + short + `"|\bimport\b.*\b` + short + `\b|\b` + short + `(?:, \w+)* :?= |^(?:func|\s*def|\s*for|\s*var) .*\b` + short + `\b[^.]`)
		at := importPlace[ext].FindStringIndex(text)
		if at == nil || !used.MatchString(code) || taken.MatchString(text) {
			continue
		}
		before, line, after := text[:at[1]], "import "+module+"\n", text[at[1]:]
		if ext == ".go" {
			line = "\nimport \"" + module + "\"\n"
			if head, block, grouped := strings.Cut(after, "\nimport (\n"); grouped {
				// gofmt keeps the first group in order.
				rest := block
				for line = "\t\"" + module + "\"\n"; strings.HasPrefix(rest, "\t\"") && rest < line; {
					_, rest, _ = strings.Cut(rest, "\n")
				}
				before, after = before+head+"\nimport (\n"+strings.TrimSuffix(block, rest), rest
			}
		}
		text = before + line + after
	}
	return text
}

var (
	unimported = regexp.MustCompile(`(?m): undefined: (\w+)$|NameError: name '(\w+)' is not defined`)
	addImport  = tools.Define(tools.Spec{Name: "add_import", About: "imports a standard module", Cues: []string{}, Writes: true}, func(w *world, a Code) (intent, error) {
		return rewrite(w, phrase.New("recipe.add_import", "Import %s in %s", a.Code, a.File), a.File, a.Code, func(text string) (string, error) { return withImports(a.File, text, a.Code+".x"), nil })
	})
)

// undeclared matches a C compiler's word for a name that lacks its header.
var undeclared = regexp.MustCompile(`(?m)^(\S+\.c):\d+:\d+: \w+: (?:implicit declaration of function|call to undeclared function|unknown type name) \W+(\w+)`)

// cHeaders are the standard headers of the functions and types that are most often used without them.
var cHeaders = [][2]string{
	{"stdio.h", "printf fprintf snprintf puts fgets fopen FILE"}, {"stdlib.h", "malloc calloc realloc free exit atoi atof strtol qsort abs"},
	{"string.h", "strlen strcmp strncmp strcpy strncpy strcat strchr strstr memcpy memset"}, {"ctype.h", "isalpha isdigit isspace toupper tolower"},
	{"math.h", "sqrt pow fabs floor ceil round"}, {"stdbool.h", "bool"}, {"stddef.h", "size_t"}, {"stdint.h", "uint8_t uint16_t uint32_t uint64_t int32_t int64_t"},
}

// missingHeader is the edit that includes the header, the project's own or a standard one, which declares what a failure calls unknown.
func missingHeader(f facts) []tools.Call {
	m := undeclared.FindStringSubmatch(f.Failure)
	if m == nil {
		return nil
	}
	var headers []string
	for _, name := range f.Files() {
		declares := path.Ext(name) == ".h" && regexp.MustCompile(`\b`+m[2]+`\b`).MatchString(f.Text(name))
		headers = append(headers, when(declares, `"`+path.Base(name)+`"`)...)
	}
	for _, h := range cHeaders {
		headers = append(when(goal.Among(m[2], h[1]), "<"+h[0]+">"), headers...)
	}
	if len(headers) == 0 || strings.Contains(f.Text(m[1]), headers[0]) {
		return nil
	}
	return []tools.Call{tools.NewCall(addLines, addition{m[1], "top", "#include " + headers[0]})}
}

// missingImports are the edits for a failure that says a standard module is unknown.
func missingImports(f facts) (edits []tools.Call) {
	m := unimported.FindStringSubmatch(f.Failure)
	if m == nil {
		return nil
	}
	suspects, _ := f.Suspects(f.Step, f.Failure)
	for _, e := range suspects {
		if module, text := m[1]+m[2], f.Text(e.File); strings.Contains(text, module+".") && withImports(e.File, text, module+".x") != text {
			edits = append(edits, tools.NewCall(addImport, Code{e.File, module}))
		}
	}
	return edits
}
