package prompt

import "strings"

// Code keeps a command or a file's name from being read as Markdown.
func Code(text string) string {
	text = strings.ReplaceAll(text, "\n", " ")
	if fence := Ticks(text); len(fence) > 1 {
		return fence + " " + text + " " + fence
	}
	return "`" + text + "`"
}

// Ticks is a run of backticks that a text does not have.
func Ticks(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
