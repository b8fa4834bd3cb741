package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"agentzero/bridge/phrase"
	"agentzero/ui/prefs"
)

// document is the file's text. It is edited in place, since encoding it afresh
// would lose the user's comments, order and unknown keys.
type document struct {
	text   string
	marked bool // it began with a byte order mark
}

// An entry is a table's header, or a key with its value.
type entry struct {
	path         string // in lower case, from the top: "agent.max_rounds"
	under        string // the header that it stands under
	index        int    // which element, in an array of tables
	header       bool
	start, value int // offsets of its first key and its value
	end          int
}

func (d *document) bytes() []byte {
	if d.marked {
		return []byte(bom + d.text)
	}
	return []byte(d.text)
}

func join(table, key string) string { return strings.TrimPrefix(table+"."+key, ".") }

// entries lists the document's entries, as far as it parses.
func (d *document) entries() []entry {
	var (
		p       unstable.Parser
		list    []entry
		section entry
		counts  = map[string]int{}
	)
	for p.Reset(d.source()); p.NextExpression(); {
		node := p.Expression()
		e := entry{start: -1, index: section.index, under: section.path, header: node.Kind != unstable.KeyValue}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			e.path, e.end = join(e.path, strings.ToLower(string(key.Data))), int(key.Raw.Offset+key.Raw.Length)
			if e.start < 0 {
				e.start = int(key.Raw.Offset)
			}
		}
		if e.header {
			array, _, _ := strings.Cut(e.path, ".")
			if node.Kind == unstable.ArrayTable && e.path == array {
				counts[array]++
			}
			e.index, e.under = max(0, counts[array]-1), e.path
			section = e
		} else {
			e.value = len(d.text) - len(strings.TrimLeft(d.text[e.end:], " \t="))
			e.path, e.end = join(section.path, e.path), int(node.Raw.Offset+node.Raw.Length)
		}
		list = append(list, e)
	}
	return list
}

// update edits the text from saying before to saying after.
func (d *document) update(before, after prefs.Settings) error {
	d.setChanged("", 0, fields(&before), fields(&after))

	// The file's own elements, with none added or dropped, so that they can be counted off.
	var listed prefs.Settings
	if err := toml.Unmarshal(d.source(), &listed); err != nil {
		return err
	}
	var present []string
	for i, p := range slices.Backward(listed.Providers) {
		is := func(q prefs.Provider) bool { return strings.EqualFold(q.Name, strings.TrimSpace(p.Name)) }
		if at := slices.IndexFunc(after.Providers, is); at < 0 {
			d.remove("providers", i)
		} else {
			now := after.Providers[at]
			d.setChanged("providers", i, fields(provider(before, now.Name)), fields(&now))
			present = append(present, now.Name)
		}
	}
	for _, p := range after.Providers {
		if !slices.Contains(present, p.Name) && p != prefs.Defaults().Providers[0] {
			d.add("providers", fields(&p))
		}
	}
	for i, r := range slices.Backward(listed.Rules) {
		if !slices.Contains(after.Rules, r.Tidy()) {
			d.remove("rules", i)
		}
	}
	for _, r := range after.Rules {
		if !slices.Contains(before.Rules, r) {
			d.add("rules", fields(&r))
		}
	}

	// Whatever way the file is written, it is saved only if it reads back right.
	got, _, err := d.settings()
	if err == nil && !reflect.DeepEqual(merge(after, after, got).Clone(), after.Clone()) {
		return phrase.Errorf("settings.edited_file_not_read", "the edited file does not read back")
	}
	return err
}

func (d *document) setChanged(array string, index int, before, after []field) {
	for i, f := range after {
		if f.differs(before[i]) {
			f.table += array
			d.set(f, index)
		}
	}
}

// set replaces a value, or adds it after the last one of its table.
func (d *document) set(f field, index int) {
	path := join(f.table, f.key)
	var last *entry
	for _, e := range d.entries() {
		switch {
		case e.index != index:
		case e.path == path && !e.header:
			d.text = d.text[:e.value] + literal(f) + d.text[e.end:]
			return
		case e.under == f.table, e.under == "" && strings.HasPrefix(e.path, f.table+"."):
			last = &e
		}
	}
	switch {
	case last != nil:
		d.insert(d.lineEnd(last.end), strings.TrimPrefix(path, last.under+".")+" = "+literal(f)+"\n")
	case f.table == "":
		d.insert(d.top(), f.key+" = "+literal(f)+"\n")
	default:
		d.append("[" + f.table + "]\n" + f.key + " = " + literal(f) + "\n")
	}
}

// top is the place for a first key: after the file's opening comment, if a blank
// line shows that the comment is not the first table's.
func (d *document) top() int {
	entries := d.entries()
	if len(entries) == 0 {
		return len(d.text)
	}
	top, offset := 0, 0
	for line := range strings.Lines(d.text[:d.lineStart(entries[0].start)]) {
		if offset += len(line); strings.TrimSpace(line) == "" {
			top = offset
		}
	}
	return top
}

func (d *document) add(array string, values []field) {
	for _, e := range d.entries() {
		if e.path == array && !e.header && strings.Trim(d.text[e.value:e.end], "[ ]") == "" {
			d.text = d.text[:e.start] + d.text[e.end:]
			break
		}
	}
	text := "[[" + array + "]]\n"
	for _, f := range values {
		if !f.value.IsZero() {
			text += f.key + " = " + literal(f) + "\n"
		}
	}
	d.append(text)
}

// remove drops an element of an array of tables, from its header to its last value.
func (d *document) remove(array string, index int) {
	for _, e := range slices.Backward(d.entries()) {
		if top, _, _ := strings.Cut(e.under, "."); top != array || e.index != index {
			continue
		}
		before := d.text[:d.lineStart(e.start)]
		if e.header && strings.HasSuffix(before, "\n"+d.newline()) {
			before = strings.TrimSuffix(before, d.newline())
		}
		d.text = before + d.text[d.lineEnd(e.end):]
	}
}

func (d *document) append(table string) {
	if d.text != "" {
		table = "\n" + table
	}
	d.insert(len(d.text), table)
}

func (d *document) insert(at int, lines string) {
	if at > 0 && d.text[at-1] != '\n' {
		lines = "\n" + lines
	}
	d.text = d.text[:at] + strings.ReplaceAll(lines, "\n", d.newline()) + d.text[at:]
}

func (d *document) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d *document) lineStart(offset int) int { return strings.LastIndexByte(d.text[:offset], '\n') + 1 }

func (d *document) lineEnd(offset int) int {
	if n := strings.IndexByte(d.text[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(d.text)
}

// literal writes a value as TOML, on one line.
func literal(f field) string {
	// The kinds of value that settings have cannot fail to encode.
	line, _ := toml.Marshal(struct{ V any }{f.value.Interface()})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "V ="))
}
