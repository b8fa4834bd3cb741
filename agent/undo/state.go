package undo

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
)

type kind uint8

// The kinds are stored by number.
const (
	absent kind = iota
	file
	link
	folder
	unstored // a file that is huge, unreadable or special
	unopened // a folder that is not entered
)

const modeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// state is what a path holds. The zero value is "nothing".
type state struct {
	Kind kind        `json:",omitempty"`
	Mode fs.FileMode `json:",omitempty"`
	// Sum is a file's hash or a link's target. For what is not stored, it changes with any evident change.
	Sum raw `json:",omitempty"`
	// Size and At place a file's content in a pack.
	Size int64 `json:",omitempty"`
	At   int64 `json:",omitempty"`
}

func (a state) same(b state) bool { return a.Kind == b.Kind && a.Mode == b.Mode && a.Sum == b.Sum }
func (a state) covered() bool     { return a.Kind != unstored && a.Kind != unopened }
func (a state) isDir() bool       { return a.Kind == folder || a.Kind == unopened }

// raw is any bytes. JSON would mangle those of a string that are not UTF-8.
type raw string

func (r raw) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, []byte(r)), nil
}

func (r *raw) UnmarshalText(text []byte) error {
	b, err := base64.StdEncoding.AppendDecode(nil, text)
	*r = raw(b)
	return err
}

func hash(content []byte) raw {
	sum := sha256.Sum256(content)
	return raw(sum[:])
}

// node is an entry of a checkpoint. It never changes once its scan has ended.
type node struct {
	Name  string
	State state
	Stamp stamp  // zero if the file must be read again
	Kids  []node // by name
}

var nothing node

func (n *node) kid(name string) *node {
	if i, ok := slices.BinarySearchFunc(n.Kids, name, func(k node, name string) int { return strings.Compare(k.Name, name) }); ok {
		return &n.Kids[i]
	}
	return &nothing
}

// stamp is what the system says of a file without reading it.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// clockTick is how far a file system's clock may lag behind ours.
const clockTick = 50 * time.Millisecond

// settled reports whether a write from the time now on is sure to alter the
// stamp. Within one tick of the file system's clock, it would not.
func (s stamp) settled(now time.Time) bool {
	tick := clockTick
	if s.Changed%1e9 == 0 { // FAT and HFS+ count in seconds
		tick = 3 * time.Second
	}
	return s.Changed < now.Add(-tick).UnixNano()
}

// outline stands for a file whose content is not read.
func outline(info fs.FileInfo) state {
	st := state{Kind: unstored, Mode: info.Mode() & modeBits, Sum: raw(info.Mode().Type().String())}
	if info.Mode().IsRegular() {
		st.Sum = hash(fmt.Append(nil, stampOf(info)))
	}
	return st
}
