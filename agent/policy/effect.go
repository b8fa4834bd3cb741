package policy

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An effect is what the commands that match a pattern would do, in the card's words.
type effect struct {
	says    doubt
	pattern func() *regexp.Regexp
}

const (
	wrapped = `(?i)^(?:\w+=\S* )*` +
		`(?:(?:\S*/)?(?:sudo|doas|env|command|builtin|exec|eval|nohup|nice|time|timeout|xargs|find|ssh|(?:uv|poetry) run|(?:ba|z|da|fi)?sh) (?:.* )?)?(?:\S*/)?`
	anyGit = `git (?:-\S+ (?:\S+ )?)*`
)

var discards = doubtf("policy.discards_changes_not_committed", "It discards changes that are not committed.")

func does(says doubt, patterns ...string) effect {
	return effect{says, later(wrapped + `(?:` + strings.Join(patterns, "|") + `)(?: |$)`)}
}

// Marking is a warning to the user, and keeps rules from a command. One that it misses still asks.
var destroying = []effect{
	does(doubtf("policy.deletes_files", "It deletes files."), `rm|rmdir|unlink|shred|del|rd|remove-item|(?:find|rsync) (?:.* )?--?delete\S*`, anyGit+`(?:clean|rm)`),
	does(doubtf("policy.overwrites_file_disk", "It overwrites a file or a disk."), `truncate|dd|mkfs\S*|wipefs|fdisk|parted|clear-content|format-volume`),
	does(doubtf("policy.moves_files_replaces_any", "It moves files, and replaces any that are in the way."), `mv`, anyGit+`mv (?:.* )?(?:-f|--force)`),
	does(doubtf("policy.ends_running_programs", "It ends running programs."), `kill|pkill|killall|stop-process|shutdown|reboot|poweroff|halt`),
	does(doubtf("policy.changes_who_use_whole", "It changes who may use a whole folder."), `ch(?:mod|own|grp) (?:.* )?(?-i:-\w*R\w*|--recursive)`),
	does(doubtf("policy.rewrites_files_place", "It rewrites files in place."), `(?:sed|perl) (?:.* )?(?:-[a-z]*i\S*|--in-place\S*)`),
	does(discards, anyGit+`(?:restore|stash (?:drop|clear)|reset (?:.* )?--(?:h|me|k)\w*`+
		`|(?:checkout|switch) (?:.* )?(?:--|\.|-[a-z]*f[a-z]*|--f\w*|--di\S*|--ours|--theirs|--pathspec\S*))`),
	does(doubtf("policy.deletes_rewrites_git_history", "It deletes or rewrites git's history."), anyGit+`(?:filter-branch|reflog (?:expire|delete)|commit (?:.* )?--am\w*`+
		`|(?:branch|tag) (?:.* )?(?:-[a-z]*[df][a-z]*|(?-i:-[MC])|--de\w*|--forc\w*)|(?:checkout|switch) (?:.* )?(?-i:-[BC]\S*|--force-create)`+
		`|push (?:.* )?(?:-[a-z]*[fd][a-z]*|--for\S*|--de\w*|--mi\w*|--pru\w*|[+:]\S+))`),
	does(doubtf("policy.deletes_data_resources", "It deletes data or resources."), `dropdb|crontab (?:.* )?-r`, `(?:psql|mysql|sqlite3) .*(?:drop|truncate|delete from)`,
		`(?:docker|podman|kubectl|helm|terraform|aws|gcloud|gh) (?:.* )?(?:rmi?|prune|delete\S*|destroy|uninstall|down (?:.* )?(?:-v|--volumes))`),
	does(doubtf("policy.removes_installed_software", "It removes installed software."), `(?:apt|apt-get|dnf|brew) (?:.* )?(?:remove|purge|autoremove|uninstall)`),
}

var ordinary = []effect{
	{doubtf("policy.runs_command_administrator_rights", "It runs a command with an administrator's rights."), later(`^(?:sudo|doas|su) `)},
	{doubtf("policy.installs_packages", "It installs packages, which may run their own code."), later(`^(?:\S+ -m )?(?:pip3?|npm|pnpm|yarn|bun|uv|uv pip|poetry|cargo|go|gem|bundle|apt|apt-get|dnf|brew) (?:install|add|i|ci|get|sync)(?: |$)`)},
	{doubtf("policy.runs_project_tests", "It runs the project's tests, which can do all that a program can."), later(`^(?:\S+ -m )?(?:pytest|unittest|jest|vitest|(?:go|cargo|npm|npm run|pnpm|yarn|make) test|node --test)(?: |$)`)},
	{doubtf("policy.runs_project_build_one", "It runs the project's build or one of its scripts."), later(`^(?:make|just|cmake|ninja|mvn|gradle|(?:go|cargo) (?:build|run)|(?:npm|pnpm|yarn) (?:run|start)|\./\S+)(?: |$)`)},
	{doubtf("policy.runs_code", "It runs code, which can do all that a program can."), later(`^(?:python[\d.]*|node|ruby|perl|php|(?:ba|z|da|fi)?sh)(?: |$)`)},
	{doubtf("policy.sends_commits_another_repository", "It sends commits to another repository."), later(`^git push(?: |$)`)},
	{doubtf("policy.reaches_another_machine", "It reaches another machine."), later(`^(?:curl|wget|ssh|scp|git (?:fetch|pull|clone))(?: |$)`)},
	{doubtf("policy.changes_repository", "It changes the repository."), later(`^git (?:add|commit|checkout|switch|stash|branch|tag|merge|rebase|init|cherry-pick|revert|apply|reset|mv)(?: |$)`)},
	{doubtf("policy.makes_changes_files", "It makes or changes files."), later(`^(?:mkdir|touch|cp|ln|tee|chmod|unzip|gzip|gunzip|zip|patch)(?: |$)`)},
}

var (
	downloadsAndRuns = regexp.MustCompile(`\b(?:curl|wget)\b[^;&\n]*\| *(?:sudo +)?(?:(?:ba|z|da)?sh|python3?)\b`)
	separators       = regexp.MustCompile("[;&|(){}`\n]")
	unquote          = strings.NewReplacer(`"`, "", "'", "", `\`, "")
)

func firstOf(effects []effect, call string) doubt {
	return each(effects, func(e effect) doubt {
		if e.pattern().MatchString(call) {
			return e.says
		}
		return nil
	})
}

// effectOf says what one simple command would destroy, if it looks as if it does.
func effectOf(call string) doubt { return firstOf(destroying, plain(call)) }

// destruction says what a line would delete, overwrite or kill, if it looks as if it does.
func destruction(command, dir string) doubt {
	command = command[:min(len(command), maxCommand)]
	if downloadsAndRuns.MatchString(command) {
		return doubtf("policy.runs_what_downloads", "It runs what it downloads.")
	}
	file, err := parse(command)
	if err != nil {
		return each(separators.Split(command, -1), effectOf)
	}
	source := func(n syntax.Node) string { return command[n.Pos().Offset():n.End().Offset()] }
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			calls := []string{source(node)}
			// A quoted script is as good as typed.
			if strings.Contains(calls[0], "sh -c ") {
				calls = append(calls, separators.Split(calls[0], -1)...)
			}
			if d := each(calls, effectOf); d != nil {
				return d
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrOut || node.Op == syntax.RdrAll || node.Op == syntax.RdrClob {
				target := unquote.Replace(source(node.Word))
				if info, err := os.Stat(under(dir, target)); err == nil && info.Mode()&os.ModeCharDevice == 0 {
					return doubtf("policy.overwrites", "It overwrites %s.", target)
				}
			}
		}
	}
	return nil
}

// overwrites finds the uses of a program that destroy only because a file is there.
func (r run) overwrites(words []string) doubt {
	operands := slices.DeleteFunc(slices.Clone(words[1:]), func(w string) bool { return strings.HasPrefix(w, "-") })
	exists := func(path string) bool {
		_, err := os.Lstat(under(r.dir, path))
		matches, _ := filepath.Glob(under(r.dir, path))
		return err == nil || len(matches) > 0
	}
	var targets []string
	switch name := family(words[0]); {
	case name == "git" && len(operands) > 1 && operands[0] == "checkout" && !slices.Contains(words, "-b"):
		if len(operands) > 2 || exists(operands[1]) || strings.ContainsAny(operands[1], ":*?") {
			return discards
		}
	case name == "tee" && !slices.Contains(words, "-a"):
		targets = operands
	case list("cp ln install").has(name) && len(operands) > 1:
		last := operands[len(operands)-1]
		if targets = []string{last}; isDir(under(r.dir, last)) && !slices.Contains(words, "-T") {
			targets = nil
			for _, from := range operands[:len(operands)-1] {
				targets = append(targets, filepath.Join(last, filepath.Base(from)))
			}
		}
	}
	if i := slices.IndexFunc(targets, func(path string) bool { return path != null && exists(path) }); i >= 0 {
		return doubtf("policy.overwrites", "It overwrites %s.", targets[i])
	}
	return nil
}

func plain(call string) string { return strings.Join(strings.Fields(unquote.Replace(call)), " ") }
