package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var tooMany = doubtf("policy.covers_too_many_files", "It covers too many files to check.")

const maxLinks = 40

// under joins without cleaning, since "link/.." is not ".".
func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

func within(dir, path string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// resolve follows a path as the kernel does. Unlike filepath.EvalSymlinks it goes
// on past what does not exist, and it gives up in /proc and /dev/fd, where a path
// leads elsewhere for the shell than for us.
func resolve(path string) (string, bool) {
	at, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		if next == "/proc" || next == "/dev/fd" || links > maxLinks {
			return next, false
		}
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			// Links past the longest path that can be named would go unseen.
			if len(at) >= 1000 {
				return at, false
			}
			continue
		}
		if links++; filepath.IsAbs(target) {
			at = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return at, true
}

// inside checks that a path leads to a plain file or folder of the workspace, or
// to nothing there.
func (c *checker) inside(dir, path string) doubt {
	if path == null {
		return nil
	}
	if c.budget--; c.budget < 0 {
		return tooMany
	}
	resolved, ok := resolve(under(dir, path))
	if !ok || !within(c.root, resolved) {
		if plain := filepath.Clean(under(dir, path)); within(c.root, plain) {
			return doubtf("policy.leads_outside_workspace_through", "%s leads outside the workspace through a link.", c.short(path))
		}
		return doubtf("policy.outside_workspace", "%s is outside the workspace.", path)
	}
	if holds(c.vaults, resolved) {
		return doubtf("policy.holds_keys_passwords", "%s holds keys or passwords.", c.short(resolved))
	}
	if info, err := os.Lstat(resolved); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return doubtf("policy.device_pipe_socket", "%s is a device, a pipe or a socket.", c.short(path))
	}
	return nil
}

func (c *checker) short(path string) string {
	if within(c.root, path) {
		return strings.TrimPrefix(filepath.Clean(path), c.root+"/")
	}
	return path
}

// A reach is how far past an operand a program reads.
type reach int

const (
	itself  reach = iota // or only the names below it
	below                // the files below it, not following links
	through              // also what links below it lead to
)

// operand checks all that a program can read through one of its arguments.
func (c *checker) operand(dir string, a arg, r reach) doubt {
	return c.eachPath(dir, a, func(path string) doubt {
		if d := c.inside(dir, path); d != nil {
			return d
		}
		resolved, _ := resolve(under(dir, path))
		if c.seen.paths = append(c.seen.paths, resolved); r == itself {
			return nil
		}
		return c.tree(resolved, r, map[string]bool{})
	})
}

// eachPath checks an argument as it is written, and all that it could match.
func (c *checker) eachPath(dir string, a arg, check func(path string) doubt) doubt {
	paths := []string{a.text}
	if a.glob {
		matches, d := c.glob(dir, a.text)
		if d != nil {
			return d
		}
		paths = append(paths, matches...)
	}
	return each(paths, check)
}

// tree checks what is below a folder, which is itself known to be inside.
func (c *checker) tree(path string, r reach, seen map[string]bool) doubt {
	path, _ = resolve(path)
	for _, vault := range c.vaults {
		if within(strings.ToLower(path), strings.ToLower(vault)) {
			return doubtf("policy.holds_keys_passwords", "%s holds keys or passwords.", c.short(vault))
		}
	}
	if r != through || seen[path] {
		return nil
	}
	seen[path] = true
	entries, d := c.entries(path)
	if d != nil {
		return d
	}
	return each(entries, func(e fs.DirEntry) doubt {
		if e.Type().IsRegular() {
			return nil
		}
		child := filepath.Join(path, e.Name())
		if d := c.inside("/", child); d != nil {
			return d
		}
		if !e.IsDir() {
			target, _ := resolve(child)
			c.seen.links = append(c.seen.links, target)
		}
		return c.tree(child, r, seen)
	})
}

// entries lists a folder. What we cannot list, the command cannot either.
func (c *checker) entries(dir string) ([]fs.DirEntry, doubt) {
	if !isDir(dir) {
		return nil, nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return nil, nil
	}
	defer f.Close()
	entries, _ := f.ReadDir(max(0, c.budget) + 1)
	if c.budget -= len(entries); c.budget < 0 {
		return nil, tooMany
	}
	return entries, nil
}

// Taking each of these for "*" matches at least what any shell would, in any locale.
var wildcard = regexp.MustCompile(`(?s)\[.*\]|[*?\[]|[^\x00-\x7f]`)

// glob returns every path that a pattern could give, whatever the shell's
// settings for hidden files and letter case.
func (c *checker) glob(dir, pattern string) ([]string, doubt) {
	paths, parts := []string{""}, strings.Split(pattern, "/")
	for i, part := range parts {
		if strings.Count(part, "[") != strings.Count(part, "]") {
			return nil, quoting(pattern)
		}
		var next []string
		for _, path := range paths {
			names, d := c.matches(dir, path, part, parts[i+1:])
			if d != nil {
				return nil, d
			}
			for _, name := range names {
				if i == 0 && strings.HasPrefix(name, "-") {
					return nil, doubtf("policy.matches", "%s matches %s, which would be taken for an option.", pattern, name)
				}
				if i < len(parts)-1 {
					name += "/"
				}
				next = append(next, path+name)
			}
		}
		if paths = next; strings.Contains(part, "**") {
			return paths, nil
		}
	}
	return paths, nil
}

// matches returns the names in a folder that one part of a pattern could match.
func (c *checker) matches(dir, folder, part string, rest []string) ([]string, doubt) {
	if !strings.ContainsAny(part, "*?[") {
		return []string{part}, nil
	}
	if d := c.inside(dir, folder+"."); d != nil {
		return nil, d
	}
	pieces := wildcard.Split(part, -1)
	// "**" goes to any depth, so all below must be inside, and nothing may climb out.
	if strings.Contains(part, "**") {
		if climbs(part) || slices.ContainsFunc(rest, climbs) {
			return nil, quoting(part)
		}
		if d := c.tree(under(dir, folder), through, map[string]bool{}); d != nil {
			return nil, d
		}
		deep, _ := resolve(under(dir, folder))
		c.seen.deep = append(c.seen.deep, deepGlob{deep, append([]string{part}, rest...)[len(rest)]})
		pieces = []string{"", ""}
	}
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}
	match, err := regexp.Compile(`(?is)^` + strings.Join(pieces, ".*") + `$`)
	if err != nil {
		return nil, quoting(part)
	}
	entries, d := c.entries(under(dir, folder))
	var names []string
	// Before bash 5.2, ".*" matches these.
	for _, name := range []string{".", ".."} {
		if strings.HasPrefix(part, ".") && match.MatchString(name) {
			names = append(names, name)
		}
	}
	for _, e := range entries {
		if match.MatchString(e.Name()) {
			names = append(names, e.Name())
		}
	}
	return names, d
}

func climbs(part string) bool {
	return part == ".." || strings.HasPrefix(part, ".") && strings.ContainsAny(part, "*?[")
}
