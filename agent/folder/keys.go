package folder

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/goal"
	"agentzero/agent/table"
)

// Key is a named value in a file of settings, or a constant in code.
type Key struct {
	File       string
	Name       string // with those of its sections before it, as in database.port
	Value      string // as it is written, with any quotes
	Start, End int    // of Value in the file's text
}

// Own is the key's name without its sections'.
func (k Key) Own() string { return k.Name[strings.LastIndexByte(k.Name, '.')+1:] }

var (
	section = regexp.MustCompile(`^\s*\[+([^\]]+)\]+\s*(?:[#;].*)?$`)
	setting = regexp.MustCompile(`^(\s*(?:- )?)(?:(?:export|const|let|var|static|final|ENV|ARG|int|long|double|float) +)*["']?([\w.-]+)["']?(?:(?:: *| +)\w+ *=| *(?::=|\?=|=|:))[ \t]*`)
	spaced  = regexp.MustCompile(`^(\s*)(?:#define +)?([A-Za-z][\w.-]*)[ \t]+`)
	value   = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'[^']*')|^(.*?)[,;]?\s*(?:\s(?:#|//|/\*|;).*)?$`)
	literal = regexp.MustCompile(`^(?:["'\d-]|[Tt]rue$|[Ff]alse$)`)
)

// Keys finds the named values in JSON, YAML, TOML, INI, env and conf files, and in code.
func Keys(file, text string) (keys []Key) {
	if ending(file, ".json") && json.Valid([]byte(text)) {
		return jsonKeys(file, text)
	}
	type level struct {
		indent int
		name   string
	}
	var nest []level
	offset := 0
	for line := range strings.Lines(text) {
		start := offset
		offset, line = offset+len(line), strings.TrimSuffix(line, "\n")
		if m := section.FindStringSubmatch(line); m != nil && !IsCode(file) {
			nest = []level{{-1, m[1]}}
			continue
		}
		m := setting.FindStringSubmatch(line)
		if m == nil && (ending(file, ".conf") || path.Base(file) == "Dockerfile" || strings.HasPrefix(line, "#define")) {
			m = spaced.FindStringSubmatch(line)
		}
		// A make rule is no setting, nor is "8080:80".
		if m == nil || path.Base(file) == "Makefile" && !strings.Contains(m[0], "=") || ending(file, ".yaml .yml") && strings.HasSuffix(m[0], ":") && len(m[0]) < len(line) {
			continue
		}
		nest = slices.DeleteFunc(nest, func(l level) bool {
			return l.indent > len(m[1]) || l.indent == len(m[1]) && !strings.HasSuffix(m[1], "- ")
		})
		found := value.FindStringSubmatch(line[len(m[0]):])
		written := found[1]
		if written == "" && strings.ContainsAny(found[0], `"'`) {
			written = found[0]
		}
		if written == "" && !strings.Contains(m[0], "=") || strings.HasSuffix(written, "{") || written == "[" {
			nest = append(nest, level{len(m[1]), m[2]})
			continue
		}
		if IsCode(file) && !literal.MatchString(written) {
			continue
		}
		name := ""
		for _, l := range nest {
			name += l.name + "."
		}
		keys = append(keys, Key{file, name + m[2], written, start + len(m[0]), start + len(m[0]) + len(written)})
	}
	return keys
}

// jsonKeys takes valid JSON, and leaves lists whole.
func jsonKeys(file, text string) (keys []Key) {
	var walk func(prefix string, start, end int)
	walk = func(prefix string, start, end int) {
		dec := json.NewDecoder(strings.NewReader(text[start:end]))
		if open, _ := dec.Token(); open != json.Delim('{') || strings.Count(prefix, ".") > 16 {
			return
		}
		for dec.More() {
			token, _ := dec.Token()
			name, _ := token.(string)
			var raw json.RawMessage
			_ = dec.Decode(&raw)
			to := start + int(dec.InputOffset())
			if raw[0] == '{' {
				walk(prefix+name+".", to-len(raw), to)
			} else {
				keys = append(keys, Key{file, prefix + name, string(raw), to - len(raw), to})
			}
		}
	}
	walk("", 0, len(text))
	return keys
}

// Settings are the named values that a step may mean, the likeliest first: in the files
// that it names, or else in any.
func (v *View) Settings(s goal.Step) []Key {
	names := v.NamedFiles(s)
	if len(names) == 0 {
		names = Keep(v.Files(), func(name string) bool {
			return (IsSettings(name) || IsCode(name) || name == "Makefile") && !IsTest(name) && !strings.Contains(name, "example") && !strings.Contains(name, "sample")
		})
	}
	var keys []Key
	kept := s.Kept()
	for _, name := range First(names, maxScanned) {
		if !IsData(name) && (s.Kind < goal.Change || len(names) == 1 || Likeness(kept, strings.TrimSuffix(path.Base(name), path.Ext(name))) == 0) {
			keys = append(keys, Keys(name, v.Text(name))...)
		}
	}
	topics := s.Topics()
	score := func(k Key) int {
		own := k.Own()
		score := 4 * overlap(goal.Parts(own), topics)
		if slices.Contains(s.Tokens, own) {
			score += 2
		}
		if slices.Contains(s.Tokens, strings.Trim(k.Value, `"'`)) && !slices.Contains(s.Targets, strings.Trim(k.Value, `"'`)) {
			score += 3
		}
		if score > 0 && IsSettings(k.File) {
			score++
		}
		if within := overlap(goal.Parts(strings.TrimSuffix(k.Name, own)), topics); score > 0 || within > 0 {
			score += 3 * (within + overlap(goal.Parts(k.File), topics))
		}
		if _, figure := table.Number(strings.Trim(k.Value, `"'`)); !figure && s.Kind == goal.Change && len(s.Numbers) > 0 && len(s.Names)+len(s.Quoted) == 0 {
			score /= 2 // the new value is a figure, and so the old one will be
		}
		return score
	}
	ranked := Ranked(keys, score)
	return Keep(ranked, func(k Key) bool { return 2*score(k) > score(ranked[0]) || slices.Contains(s.Tokens, k.Name) })
}

// Spelt reports whether a step has every word of a key's own name, so that no other can be meant.
func Spelt(s goal.Step, k Key) bool {
	own := goal.Parts(k.Own())
	return overlap(own, s.Topics()) >= len(own) && (slices.ContainsFunc(s.Tokens, func(t string) bool { return strings.EqualFold(t, k.Name) }) || len(own) > 1 || len(s.Numbers)+len(s.Names) > 0)
}
