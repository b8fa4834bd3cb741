package recipe

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// rewrite is the intent of an edit to one file, which is refused if it breaks a file that could be parsed.
func rewrite(w *world, summary phrase.Phrase, name, added string, edit func(text string) (string, error)) (intent, error) {
	return rewriteEach(w, summary, []string{name}, added, func(_, text string) (string, error) { return edit(text) })
}

func rewriteEach(w *world, summary phrase.Phrase, names []string, added string, edit func(name, text string) (string, error)) (intent, error) {
	var was, is string
	step, err := changing(w, names, summary, func() (*files.Change, error) {
		if err := w.Unaltered(names[0], added); err != nil {
			return nil, err
		}
		return w.Root.Rewrite(names, func(name, before string) (string, error) {
			after, err := edit(name, before)
			if broken := folder.Syntax(name, after); err == nil && broken != nil && (folder.Syntax(name, before) == nil || path.Ext(name) == ".json") {
				return "", fmt.Errorf("that would break the file, so it was not changed: %w", broken)
			}
			was, is = before, after
			return after, err
		})
	})
	return noting(step, func(r *tools.Result) { r.Before, r.After = was, is }), err
}

const setting = "set, change, update, bump, raise, increase, lower, decrease, reduce, turn, enable, disable, switch, point, use, should, make, double, modify, edit, put, listen, need, want, give, allow, limit"

var _ = tools.Define(blank(writes("set_value", "gives a setting or constant a new value", func(f facts) forms {
	s := f.Step
	keys := f.Settings(s)
	if named := back(f, f.NamedFiles); len(named) > 0 {
		keys = folder.Keep(keys, func(k folder.Key) bool { return slices.Contains(named, k.File) })
		// The step's words may be none of the file's.
		if len(keys) == 0 && !folder.IsData(named[0]) && !s.Has("add, function, method") && (!folder.IsCode(named[0]) || len(s.Numbers)+len(s.Quoted) > 0) {
			keys = folder.First(folder.Keys(named[0], f.Text(named[0])), 30)
		}
	}
	if s.Kind == goal.Mend || s.Has("rename, branch, line, invalid, everywhere, wherever") && !s.Has("set") || len(f.Absent(s)) > 0 && len(f.NamedFiles(s)) == 0 {
		return nil
	}
	if s.Has("stop") && s.Has("process, listening, running, port") || s.Has("name, call") && len(folder.Keep(s.Names, goal.IsIdentifier)) > 1 {
		return nil
	}
	// A function is changed by its code, and a file that cannot be parsed is repaired first.
	if len(keys) > 0 && (!folder.Spelt(s, keys[0]) && len(f.Defining(s)) > 0 || folder.Syntax(keys[0].File, f.Text(keys[0].File)) != nil) {
		return nil
	}
	// Unless the step spells a key out, its words only point at the file.
	if len(keys) > 0 && !folder.Spelt(s, keys[0]) {
		keys = slices.Concat(keys, folder.First(folder.Keys(keys[0].File, f.Text(keys[0].File)), 20))
	}
	keys = folder.Keep(keys, func(k folder.Key) bool { return !f.Used(k.File, k.Name) })
	// One more value for a list is no new value for it.
	if s.Has("as well, also, too, add") && len(keys) > 0 && strings.HasPrefix(keys[0].Value, "[") {
		return nil
	}
	var names []string
	for _, k := range folder.First(keys, 30) {
		names = folder.Unique(names, []string{k.File})
	}
	if len(keys) > 0 && s.Has("every, each, all, both") {
		var all []string
		for _, k := range folder.Keep(keys, func(k folder.Key) bool { return k.Name == keys[0].Name }) {
			all = folder.Unique(all, []string{k.File})
		}
		if len(all) > 1 {
			return tools.One(tools.Pick("key", keys[0].Name), tools.Pick("in", strings.Join(all, ", ")), tools.Slot{Name: "to", Free: true, Most: 200})
		} else if len(folder.Keep(keys, func(k folder.Key) bool {
			return k.File == keys[0].File && k.Own() == keys[0].Own() && k.Name != keys[0].Name
		})) > 0 && len(s.Spared) == 0 {
			return tools.One(tools.Pick("key", every+keys[0].Own()), tools.Pick("in", keys[0].File), tools.Slot{Name: "to", Free: true, Most: 200})
		}
	}
	return each(names, func(name string) forms {
		var own []string
		for _, k := range folder.Keep(keys, func(k folder.Key) bool { return k.File == name }) {
			own = append(own, k.Name)
		}
		return tools.One(tools.Pick("key", own...), tools.Pick("in", name), newValue(s, keys))
	})
}, setting), "to"), func(w *world, a struct {
	Key string `json:"key"`
	In  string `json:"in"`
	To  string `json:"to"`
}) (intent, error) {
	names := or(when(w.Root.Locate(a.In).Exists, a.In), strings.Split(a.In, ", "))
	return rewriteEach(w, phrase.New("recipe.set_value", "Set %s in %s", a.Key, a.In), names, a.To, func(name, text string) (string, error) {
		keys := folder.Keep(folder.Keys(name, text), func(k folder.Key) bool { return k.Name == a.Key || every+k.Own() == a.Key })
		if len(keys) == 0 || len(keys) > 1 && !strings.HasPrefix(a.Key, every) {
			return "", fmt.Errorf("%s has %s named %s: change its line instead", name, files.Count(len(keys), "value"), a.Key)
		}
		for _, k := range slices.Backward(keys) {
			text = text[:k.Start] + written(name, k.Value, a.To) + text[k.End:]
		}
		return text, nil
	})
})

// newValue is the step's own figure, where every setting that it may mean holds one and nothing is to be worked out.
func newValue(s goal.Step, keys []folder.Key) tools.Slot {
	plain := !s.Has("by, more, less, fewer, extra, double, half, time, percent, second, minute, hour, day, week, month, year, kb, mb, gb") &&
		!s.Korean() && len(s.Quoted) == 0 && !strings.Contains(s.Text, "%")
	if plain && len(s.Numbers) == 1 && !slices.ContainsFunc(keys, func(k folder.Key) bool { return strings.Trim(k.Value, "0123456789") != "" || k.Value == s.Numbers[0] }) {
		return tools.Pick("to", s.Numbers...)
	}
	return tools.Slot{Name: "to", Free: true, Most: 200}
}

// every starts a key that stands for its namesakes in all sections.
const every = "every "

// written spells a new value as the old one was: with its quotes, and with True or true.
func written(file, old, value string) string {
	if len(value) > 1 && strings.ContainsAny(value[:1], `"'`) && value[0] == value[len(value)-1] {
		value = value[1 : len(value)-1]
	}
	for _, pair := range [][2]string{{"true", "false"}, {"True", "False"}, {"yes", "no"}, {"on", "off"}} {
		if i := slices.Index([]string{"true", "false", "yes", "no", "on", "off", "enabled", "disabled"}, strings.ToLower(value)); i >= 0 && slices.Contains(pair[:], old) {
			return pair[i%2]
		}
	}
	switch {
	case strings.HasPrefix(old, "'") && !strings.Contains(value, "'"):
		return "'" + value + "'"
	case strings.HasPrefix(old, `"`), strings.HasPrefix(old, "'"), strings.Contains(value, "\n"),
		(path.Ext(file) == ".json" || path.Ext(file) == ".toml") && !json.Valid([]byte(value)):
		return string(tools.JSON(value))
	}
	return value
}

var _ = tools.Define(writes("add_setting", "adds a setting that is not there yet", func(f facts) forms {
	if f.Step.Has("new section, list, deps") || len(f.Step.Literals()) == len(f.Step.Paths) && !f.Step.Has("setting, key, option, script") {
		return nil // only a passage written anew has the shape of those
	} else if named := f.NamedFiles(f.Step); !slices.ContainsFunc(named, folder.IsSettings) && (len(named) > 0 && !f.Step.Has("package") || !f.Step.Has("setting, config, key, option, dependency, script")) {
		return nil
	}
	return each(f.Meant(f.Step, folder.IsSettings), func(name string) forms {
		sections := []string{}
		for _, k := range folder.Keys(name, f.Text(name)) {
			if i := strings.LastIndexByte(k.Name, '.'); i > 0 && folder.Likeness(f.Step, k.Name[:i]) > 0 {
				sections = append(sections, k.Name[:i])
			}
		}
		return tools.One(tools.Slot{Name: "key", Free: true, Most: 60}, tools.Pick("in", name), tools.Given("under", sections...), tools.Slot{Name: "value", Free: true, Most: 200})
	})
}, "add, new setting, new key"), func(w *world, a struct {
	Key   string `json:"key"`
	In    string `json:"in"`
	Under string `json:"under,omitempty"`
	Value string `json:"value"`
}) (intent, error) {
	return rewrite(w, phrase.New("recipe.add_value", "Add %s to %s", a.Key, a.In), a.In, a.Key+a.Value, func(text string) (string, error) {
		prefix := strings.TrimPrefix(a.Under+".", ".")
		key := strings.TrimPrefix(a.Key, prefix)
		all := folder.Keys(a.In, text)
		siblings := folder.Keep(all, func(k folder.Key) bool {
			return strings.HasPrefix(k.Name, prefix) && !strings.Contains(k.Name[len(prefix):], ".")
		})
		if slices.ContainsFunc(siblings, func(k folder.Key) bool { return k.Name == prefix+key }) {
			return "", fmt.Errorf("%s is there already: set it instead", key)
		} else if len(siblings) == 0 {
			return "", errors.New("there is no setting there to put it beside: add a line instead")
		}
		// The new line is written as the last of its section is.
		last := siblings[len(siblings)-1]
		start := strings.LastIndexByte(text[:last.Start], '\n') + 1
		lead := text[start:last.Start]
		at := strings.LastIndex(lead, last.Name[len(prefix):])
		if path.Ext(a.In) == ".json" {
			return fmt.Sprintf("%s,\n%s%s: %s%s", text[:last.End], folder.Margin(lead), tools.JSON(key), written(a.In, "", a.Value), text[last.End:]), nil
		}
		end := last.End + strings.IndexByte(text[last.End:]+"\n", '\n')
		return text[:end] + "\n" + lead[:max(at, 0)] + key + lead[max(at, 0)+len(last.Name)-len(prefix):] + written(a.In, "", a.Value) + text[end:], nil
	})
})
