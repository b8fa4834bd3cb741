// Package editor finds places in files where text names them, as in "main.go:12", and
// gives the command line that opens the user's editor there. It starts nothing itself.
package editor

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Place is a file, and a line and column in it, which are 0 if they are not known.
type Place struct {
	Path         string
	Line, Column int
}

// Mention is a place as bytes [From, To) of a text name it.
type Mention struct {
	Place
	From, To int
}

// A file has an extension, or is one of a few well-known ones. So "12:30" and "localhost:80" are none.
const file = `(?:\b[A-Za-z]:[\\/])?[\pL\pN_~@+./\\-]*(?:\.[A-Za-z][A-Za-z0-9]{0,9}|Makefile|Dockerfile)`

var (
	// Compilers and grep; Python; TypeScript and MSBuild.
	mention = regexp.MustCompile(`(` + file + `):(\d{1,9})(?::(\d{1,9}))?|File "([^"\n]+)", line (\d{1,9})()|(` + file + `)\((\d{1,9}),(\d{1,9})\)`)
	host    = regexp.MustCompile(`^//|^[^/\\]*\.(?:com|org|net|io|dev|kr|local|internal)$`)
)

// Find returns the places that a text names, in order.
func Find(text string) (found []Mention) {
	for _, m := range mention.FindAllStringSubmatchIndex(text, -1) {
		group := m[2:]
		for group[0] < 0 {
			group = group[6:]
		}
		number := func(i int) int {
			n, _ := strconv.Atoi(text[max(group[2*i], 0):max(group[2*i+1], 0)])
			return n
		}
		if path := text[group[0]:group[1]]; !host.MatchString(path) {
			found = append(found, Mention{Place{path, number(1), number(2)}, m[0], m[1]})
		}
	}
	return found
}

// Parse reads a file:// address, or one whole mention. An address may have a line, as in "#L12" or "#12".
func Parse(link string) (Place, bool) {
	address, err := url.Parse(link)
	if err == nil && address.Scheme == "file" && address.Path != "" {
		line, _ := strconv.Atoi(strings.TrimPrefix(address.Fragment, "L"))
		path := address.Path
		if len(path) > 2 && path[2] == ':' {
			path = path[1:] // /C:/src
		}
		return Place{Path: path, Line: max(line, 0)}, true
	}
	if found := Find(link); len(found) == 1 && found[0].To-found[0].From == len(link) {
		return found[0].Place, true
	}
	return Place{}, false
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return p.Path + ":" + strconv.Itoa(p.Line)
}

func (p Place) position() (line, column string) {
	return strconv.Itoa(cmp.Or(p.Line, 1)), strconv.Itoa(cmp.Or(p.Column, 1))
}
