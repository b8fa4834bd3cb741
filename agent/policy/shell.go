package policy

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// One grammar serves bash, zsh and fish: the part of bash's on which all three
// agree, whatever options the user has set.

var (
	unparsed = doubtf("policy.cannot_parsed", "It cannot be parsed.")
	compound = doubtf("policy.uses_loop_condition_other", "It uses a loop, a condition or other syntax that is not checked.")
	sets     = doubtf("policy.sets_variable", "It sets a variable, which can change what programs do.")
)

const maxFolders = 8

// folders is where the shell may be at some point of a command. There is more
// than one after a cd that may have failed or been skipped.
type folders []string

func (f folders) with(others folders) folders {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(f, others))))
}

// An outcome is where a statement leaves the shell, by its exit status.
type outcome struct{ ok, failed folders }

func (o outcome) either() folders { return o.ok.with(o.failed) }

func parse(text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
}

var bang = regexp.MustCompile(`(?:^|\s)![;&|<>)]`)

func (c *checker) script(command string) doubt {
	file, err := parse(command)
	if err != nil || strings.Contains(command, "\\\n") {
		return unparsed
	}
	// The shells' history expansion follows quotes less closely than their grammar does.
	if bang.MatchString(command) || strings.Contains(command, "!") && strings.Contains(command, `"$(`) {
		return quoting("!")
	}
	for node := range syntax.Preorder(file) {
		// To an interactive zsh, "ls # ; rm x" is two commands.
		if _, ok := node.(*syntax.Comment); ok {
			return doubtf("policy.comment", "It has a comment, which some shells would run.")
		}
	}
	_, d := c.list(file.Stmts, folders{c.Dir})
	return d
}

func (c *checker) list(stmts []*syntax.Stmt, in folders) (outcome, doubt) {
	out := outcome{in, in}
	for _, stmt := range stmts {
		var d doubt
		if out, d = c.statement(stmt, out.either()); d != nil {
			return out, d
		}
	}
	return out, nil
}

func (c *checker) statement(s *syntax.Stmt, in folders) (out outcome, d doubt) {
	out = outcome{in, in}
	switch {
	case s.Background || s.Coprocess || s.Disown:
		return out, doubtf("policy.leaves_process_background", "It leaves a process in the background.")
	case s.Negated, len(in) > maxFolders:
		return out, compound
	}
	if c.depth == 0 {
		c.flow, c.stored, c.madeUp = nil, "", false
	}
	if list, ok := s.Cmd.(*syntax.BinaryCmd); !ok || list.Op != syntax.AndStmt && list.Op != syntax.OrStmt {
		c.depth++
		defer func() { c.depth-- }()
	}
	for _, dir := range in {
		if d := each(s.Redirs, func(r *syntax.Redirect) doubt { return c.redirect(r, dir) }); d != nil {
			return out, d
		}
	}
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		out.ok = nil
		for _, dir := range in {
			next, d := c.call(cmd, dir)
			if d != nil {
				return out, d
			}
			out.ok = out.ok.with(folders{next})
		}
		return out, nil
	case *syntax.BinaryCmd:
		return c.binary(cmd, in)
	case *syntax.Subshell:
		// fish would run what the parentheses print.
		if c.Shell != "fish" {
			_, d = c.list(cmd.Stmts, in)
			return out, d
		}
	case *syntax.DeclClause:
		return out, sets
	}
	return out, compound
}

func (c *checker) binary(cmd *syntax.BinaryCmd, in folders) (outcome, doubt) {
	x, d := c.statement(cmd.X, in)
	if d != nil {
		return x, d
	}
	switch cmd.Op {
	case syntax.AndStmt:
		y, d := c.statement(cmd.Y, x.ok)
		return outcome{y.ok, y.failed.with(x.failed)}, d
	case syntax.OrStmt:
		y, d := c.statement(cmd.Y, x.failed)
		return outcome{y.ok.with(x.ok), y.failed}, d
	}
	// Shells differ on which ends of a pipe are subshells.
	y, d := c.statement(cmd.Y, in.with(x.either()))
	all := in.with(x.either()).with(y.either())
	return outcome{all, all}, d
}

// To zsh, "<1-9>" is a glob.
var numericRange = regexp.MustCompile(`^\d*-\d*$`)

func (c *checker) redirect(r *syntax.Redirect, dir string) doubt {
	if r.Hdoc != nil || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.N != nil && !slices.Contains([]string{"0", "1", "2"}, r.N.Value) {
		return compound
	}
	args, d := c.word(r.Word, dir)
	if d != nil {
		return d
	}
	target := args[0]
	switch {
	case len(args) > 1 || target.glob || target.unknown:
		return computed
	case r.Op == syntax.DplOut && (r.Word.Lit() == "1" || r.Word.Lit() == "2"):
		return nil
	case r.Op == syntax.RdrIn && !numericRange.MatchString(target.text):
		path, _ := resolve(under(dir, target.text))
		if d = c.inside(dir, target.text); d == nil {
			c.opens(source{path: path})
		}
		return d
	case slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll}, r.Op) && r.Word.Lit() == null:
		return nil
	case strings.Contains(r.Op.String(), ">"):
		return doubtf("policy.writes", "It writes to %s.", target.text)
	}
	return compound
}

// call checks a simple command, and returns the folder that it leads to.
func (c *checker) call(call *syntax.CallExpr, dir string) (string, doubt) {
	if len(call.Assigns) > 0 {
		return dir, sets
	}
	words, d := c.unalias(call.Args)
	if d != nil {
		return dir, d
	}
	name := words[0].Lit()
	check := program(name)
	switch {
	case name == "":
		return dir, doubtf("policy.program_name_quoted_computed", "The program's name is quoted or computed.")
	case slices.Contains(c.Globals, name):
		return dir, doubtf("policy.alias_shell", "%s is an alias in this shell.", name)
	case slices.Contains(c.Functions, name):
		return dir, doubtf("policy.function_shell", "%s is a function in this shell.", name)
	}
	unknown := doubtf("policy.not_reading", "%s is not known to only read.", name)
	var args []arg
	for _, w := range words[1:] {
		more, d := c.word(w, dir)
		if d != nil && check == nil && name != "cd" {
			return dir, cmp.Or(firstOf(ordinary, name), d)
		} else if d != nil {
			return dir, d
		}
		args = append(args, more...)
	}
	if name != "echo" && slices.ContainsFunc(args, func(a arg) bool { return a.unknown }) {
		return dir, computed
	}
	if name == "cd" {
		return c.cd(dir, args)
	}
	if c.inside(dir, ".") != nil {
		return dir, doubtf("policy.tab_folder_outside_workspace", "The tab's folder is outside the workspace.")
	}
	c.seen = reading{}
	r := run{c, name, dir}
	switch {
	// Only a plain name is sure to mean the file that was checked.
	case check == nil && !plainWord.MatchString(name):
		return dir, unknown
	case check == nil:
		return dir, r.byRule(args, unknown)
	}
	if !slices.Contains(builtins, name) {
		if _, d := c.find(name, dir); d != nil {
			return dir, d
		}
	}
	switch d := check(r, args); {
	case name == "git" && d != nil && len(args) > 0 && gitChanges.has(args[0].text) && !gitLooks(args):
		return dir, r.byRule(args, d)
	case name == "git" || d != nil:
		return dir, d
	}
	return dir, r.prints()
}

// unalias follows aliases such as ll='ls -l', whose value is one plain command.
func (c *checker) unalias(words []*syntax.Word) ([]*syntax.Word, doubt) {
	for seen := map[string]bool{}; ; {
		name := words[0].Lit()
		value, ok := c.Aliases[name]
		if !ok || seen[name] {
			return words, nil
		}
		seen[name] = true
		file, err := parse(value)
		// After a final blank, the shell takes the next word for an alias too.
		if err != nil || len(file.Stmts) != 1 || strings.ContainsAny(value, ";&|<>()`$#\n") || strings.TrimSpace(value) != value {
			return nil, doubtf("policy.alias", "%s is an alias for %s.", name, value)
		}
		call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
		if !ok || len(call.Assigns) > 0 || file.Stmts[0].Negated {
			return nil, doubtf("policy.alias", "%s is an alias for %s.", name, value)
		}
		// fish's abbreviations expand only when typed, so the name may mean either.
		if next := call.Args[0].Lit(); next != name && (program(next) == nil && c.Aliases[next] == "" || c.Shell == "fish") {
			return nil, doubtf("policy.alias", "%s is an alias for %s.", name, value)
		}
		words = slices.Concat(call.Args, words[1:])
	}
}

func (c *checker) cd(dir string, args []arg) (string, doubt) {
	// Alone, or with - or +1, cd goes to a folder that the shell remembers.
	if len(args) != 1 || args[0].glob || args[0].text == "" || strings.ContainsAny(args[0].text[:1], "-+") {
		return dir, doubtf("policy.changes_folder_cannot_told", "It changes to a folder that cannot be told beforehand.")
	}
	target := args[0].text
	first, _, _ := strings.Cut(target, "/")
	if slices.Contains(c.Env, "CDPATH") && first != "" && first != "." && first != ".." {
		return dir, doubtf("policy.set_shell_changes_what", "%s is set in this shell, and changes what the command does.", "CDPATH")
	}
	if d := c.inside(dir, target); d != nil {
		return dir, d
	}
	// By default cd takes "link/.." to be ".", but it can be set to follow the link.
	logical := filepath.Clean(under(dir, target))
	byName, _ := resolve(logical)
	byLinks, _ := resolve(under(dir, target))
	// A shell may correct the spelling of a folder that is not there.
	if byName != byLinks || !isDir(byLinks) {
		return dir, doubtf("policy.changes_folder_cannot_told", "It changes to a folder that cannot be told beforehand.")
	}
	return logical, nil
}
