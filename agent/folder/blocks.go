package folder

import (
	"regexp"
	"strings"
)

var definition = regexp.MustCompile(`^\s*(?:export +)?(?:default +)?(?:async +)?(?:def|func|function|class|fn|pub fn|type) +(?:\([^)]*\) *)?(\w+)` +
	`|^(?:export +)?(?:const|let|var) +(\w+) *=|^(?:module\.)?exports\.(\w+) *=|^[A-Za-z_][\w *]*[ *](\w+)\([^;]*$|^(?:#define +)?([A-Z_]{2,})\b *[= ]` +
	`|^ {2,4}(?:async |static |get )?(\w+)\([\w, ={}]*\) \{$`)

// Block is a definition in source code, by its lines. A class's block holds its methods' blocks.
type Block struct {
	Name       string
	Start, End int
}

// Margin is a line's indentation.
func Margin(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// Definitions are the names of a file's blocks.
func (v *View) Definitions(name string) (names []string) {
	for _, b := range Blocks(strings.Split(v.Text(name), "\n")) {
		names = append(names, b.Name)
	}
	return names
}

// Blocks finds definitions by their indentation, in any language that is laid out as usual.
// The first block has no name, and is what comes before them all.
func Blocks(lines []string) []Block {
	found := []Block{{End: len(lines)}}
	for i, line := range lines {
		m := definition.FindStringSubmatch(line)
		if m == nil || strings.HasPrefix(line, "return ") {
			continue
		}
		b := Block{strings.Join(m[1:], ""), i, i + 1}
		for j := i + 1; j < len(lines); j++ {
			text := strings.TrimSpace(lines[j])
			if text == "" {
				continue
			} else if len(Margin(lines[j])) <= len(Margin(line)) && !strings.ContainsAny(text[:1], "{})]") || len(Margin(lines[j])) < len(Margin(line)) {
				break
			}
			b.End = j + 1
		}
		found[0].End = min(found[0].End, i)
		found = append(found, b)
	}
	return found
}
