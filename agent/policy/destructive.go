package policy

import (
	"os"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Marking is a warning to the user, not a guard: a command that it misses still asks.
var (
	destroys = later(`(?i)^(?:\w+=\S* )*` +
		`(?:(?:\S*/)?(?:sudo|doas|env|command|builtin|exec|eval|nohup|nice|time|timeout|xargs|find|ssh|(?:ba|z|da|fi)?sh) (?:.* )?)?(?:\S*/)?(?:` +
		strings.Join([]string{
			`rm|rmdir|unlink|shred|truncate|dd|mkfs\S*|wipefs|fdisk|parted|mv|del|rd|remove-item|clear-content|format-volume`,
			`kill|pkill|killall|stop-process|shutdown|reboot|poweroff|halt|dropdb`,
			`ch(?:mod|own|grp) (?:.* )?(?-i:-\w*R\w*|--recursive)`,
			`(?:sed|perl) (?:.* )?(?:-[a-z]*i\S*|--in-place\S*)`,
			`(?:find|rsync) (?:.* )?--?delete\S*|crontab (?:.* )?-r`,
			`git (?:-\S+ (?:\S+ )?)*(?:clean|restore|rm|filter-branch|stash (?:drop|clear)|reflog (?:expire|delete)` +
				`|reset (?:.* )?--hard|checkout (?:.* )?(?:--|\.|-f|--force)|(?:branch|tag) (?:.* )?(?:-d|--delete)` +
				`|push (?:.* )?(?:-f|-d|--force\S*|--delete|--mirror|[+:]\S+))`,
			`(?:docker|podman|kubectl|helm|terraform|aws|gcloud|gh) (?:.* )?(?:rmi?|prune|delete\S*|destroy|uninstall)`,
			`(?:apt|apt-get|dnf|brew) (?:.* )?(?:remove|purge|autoremove|uninstall)`,
			`(?:psql|mysql|sqlite3) .*(?:drop|truncate|delete from)`,
		}, "|") + `)(?: |$)`)
	downloadsAndRuns = regexp.MustCompile(`\b(?:curl|wget)\b[^;&\n]*\| *(?:sudo +)?(?:(?:ba|z|da)?sh|python3?)\b`)
	separators       = regexp.MustCompile("[;&|(){}`\n]")
	unquote          = strings.NewReplacer(`"`, "", "'", "", `\`, "")
)

// destructive reports whether a command looks as if it deletes, overwrites or kills.
func destructive(command, dir string) bool {
	command = command[:min(len(command), maxCommand)]
	if downloadsAndRuns.MatchString(command) {
		return true
	}
	file, err := parse(command)
	if err != nil {
		return anyDestroys(command)
	}
	source := func(n syntax.Node) string { return command[n.Pos().Offset():n.End().Offset()] }
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			text := source(node)
			// A quoted script is as good as typed.
			if destroys().MatchString(plain(text)) || strings.Contains(text, "sh -c ") && anyDestroys(text) {
				return true
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrOut || node.Op == syntax.RdrAll || node.Op == syntax.RdrClob {
				info, err := os.Stat(under(dir, unquote.Replace(source(node.Word))))
				if err == nil && info.Mode()&os.ModeCharDevice == 0 {
					return true
				}
			}
		}
	}
	return false
}

func anyDestroys(script string) bool {
	for _, piece := range separators.Split(script, -1) {
		if destroys().MatchString(plain(piece)) {
			return true
		}
	}
	return false
}

func plain(call string) string { return strings.Join(strings.Fields(unquote.Replace(call)), " ") }
