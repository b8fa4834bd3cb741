package review

import (
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// matched keeps each name's lexer, since chroma tries every one of its patterns to find it.
var matched = map[string]chroma.Lexer{}

func lexerFor(name string) chroma.Lexer {
	if matched[name] == nil {
		if matched[name] = lexers.Match(name); matched[name] == nil {
			matched[name] = lexers.Fallback
		}
	}
	return matched[name]
}
