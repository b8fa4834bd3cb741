package cards

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

var shellLanguages = []string{"", "sh", "bash", "zsh", "fish", "shell", "console", "powershell", "pwsh", "ps1", "cmd"}

// commandIn returns what Run would type for a block of code, or "". Of a
// transcript, it is the lines that follow a prompt.
func commandIn(block, language string) string {
	if !slices.Contains(shellLanguages, strings.ToLower(language)) {
		return ""
	}
	if block = strings.TrimSpace(block); !strings.HasPrefix(block, "$ ") {
		return block
	}
	var typed string
	for line := range strings.Lines(block) {
		if command, prompted := strings.CutPrefix(line, "$ "); prompted || strings.HasSuffix(typed, "\\\n") {
			typed += command
		}
	}
	return strings.TrimSpace(typed)
}

// code draws a block under a bar with its language, Copy and Run. One that is cut short cannot be run.
func (d document) code(n ast.Node) {
	const bar = 22
	block, language := strings.TrimRight(string(n.Lines().Value(d.source)), "\n"), ""
	if fenced, ok := n.(*ast.FencedCodeBlock); ok {
		language = string(fenced.Language(d.source))
	}
	lines := d.spend(sketch.Wrap([]sketch.Span{{Text: block, Style: code}}, d.width-16, true))
	if len(lines) == 0 {
		return
	}
	r, height := sketch.R(d.x+8, d.y+3, d.width-12, bar), float32(len(lines))*code.LineHeight()
	d.Fill(sketch.R(d.x, d.y+2, d.width, bar+height+8), look.Sunken, 6)
	button := func(icon sketch.Icon, label, hint string, tap func()) {
		width := small.Width(label) + 28
		r.W -= width
		d.Icon(sketch.R(r.X+r.W+5, r.Y, 14, bar), 12, icon, look.Acting)
		d.Text(sketch.R(r.X+r.W+22, r.Y, width, bar), label, small.In(look.Acting))
		d.Spot(sketch.Spot{Rect: sketch.R(r.X+r.W, r.Y+1, width, bar-2), Hint: hint, Tap: tap})
	}
	button(sketch.Copy, words.T("Copy"), words.T("Copy this block"), func() { d.field.copyOut(block) })
	if command := commandIn(block, language); command != "" && !d.budget.cut && !d.clipped {
		button(sketch.Prompt, words.T("Run"), words.T("Type it into a shell, as your own command"), func() { d.field.actions.Run(command) })
	}
	d.Text(r, language, small)
	d.y += d.Lines(d.x+8, d.y+bar+4, code.LineHeight(), lines) + bar + 10 + gap
}
