package policy

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	gitTimeout    = 3 * time.Second // for all that is asked about one repository
	maxSubmodules = 64
)

var noRepository = doubtf("policy.git_finds_no_repository", "Git finds no repository here that can be checked.")

// inertKey matches the keys of a repository's own config that neither name a
// program nor make a reading command start one.
var inertKey = later(`^(?:` + strings.Join([]string{
	`core\.(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol|safecrlf)`,
	`core\.(?:quotepath|longpaths|untrackedcache|sparsecheckout|sparsecheckoutcone|whitespace|abbrev|worktree|hookspath)`,
	`remote\..+\.(?:url|pushurl|fetch|push|prune|tagopt|gh-resolved)|remote\.pushdefault`,
	`submodule\..+\.(?:url|active|branch)|submodule\.active`,
	`lfs\.(?:repositoryformatversion|.+\.access|.+\.locksverify)`,
	`extensions\.(?:objectformat|refstorage|worktreeconfig)`,
	`(?:commit|tag)\.gpgsign|commit\.template|fetch\.prune|gc\.auto|merge\.(?:ff|conflictstyle)|diff\.(?:renames|algorithm)`,
	// An alias cannot replace one of git's own commands.
	`(?:advice|alias|branch|color|init|maintenance|pull|push|rebase|rerere|user)\..+`,
}, "|") + `)$`)

// These variables do not change which repository git reads or what a reading command runs.
var inertVariable = later(`^GIT_(?:(?:AUTHOR|COMMITTER|PS1|SSL|SSH|PROMPT)(?:_\w+)?|PAGER|EDITOR|SEQUENCE_EDITOR|ASKPASS|TERMINAL_PROMPT|OPTIONAL_LOCKS)$`)

// repository checks the repository that git would find. git grep also reads
// tracked files through a folder that has become a link.
func (r run) repository(followsLinks bool) doubt {
	for _, name := range r.Env {
		if strings.HasPrefix(name, "GIT_") && !inertVariable().MatchString(name) {
			return doubtf("policy.set_shell_changes_what", "%s is set in this shell, and changes what the command does.", name)
		}
	}
	key := repoKey{r.dir, followsLinks}
	d, seen := r.repos[key]
	if seen {
		return d
	}
	path, d := r.find("git", r.dir)
	if d == nil {
		ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
		defer cancel()
		d = (&inspection{r.checker, ctx, path, followsLinks, maxSubmodules}).repository(r.dir)
	}
	r.repos[key] = d
	return d
}

type repoKey struct {
	dir          string
	followsLinks bool
}

// An inspection asks git itself, which alone knows how it finds a repository and
// reads its config. None of the three commands that it uses starts another.
type inspection struct {
	*checker
	ctx          context.Context
	git          string
	followsLinks bool
	submodules   int // that may still be looked at
}

func (in *inspection) ask(dir, separator string, args ...string) ([]string, bool) {
	cmd := exec.CommandContext(in.ctx, in.git, slices.Concat([]string{"--no-pager", "-C", dir}, args)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	out, err := cmd.Output()
	return strings.Split(strings.TrimSuffix(string(out), separator), separator), err == nil
}

func (in *inspection) repository(dir string) doubt {
	places, ok := in.ask(dir, "\n", "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "hooks")
	if !ok || len(places) != 4 {
		return noRepository
	}
	top, gitDir, common, hooks := places[0], places[1], places[2], places[3]
	if in.inside("/", top) != nil || (in.inside("/", gitDir) != nil || in.inside("/", common) != nil) && !in.linkedBack(gitDir, top) {
		return doubtf("policy.repository_reaches_outside_workspace", "The repository reaches outside the workspace.")
	}
	// Refreshing the index, which status and diff do, calls this one hook.
	if _, err := os.Lstat(filepath.Join(hooks, "post-index-change")); err == nil {
		return doubtf("policy.repository_hook", "The repository has a %s hook, which git would run.", "post-index-change")
	}
	if d := in.config(dir); d != nil {
		return d
	}
	if d := each(slices.Compact([]string{gitDir, common}), in.store); d != nil {
		return d
	}
	if in.followsLinks {
		if d := in.tree(top, through, map[string]bool{}); d != nil {
			return d
		}
	}
	return in.index(top)
}

// linkedBack recognises a work tree that the user added to a repository elsewhere.
// The proof lies outside the workspace, so nothing in it can forge that.
func (in *inspection) linkedBack(gitDir, top string) bool {
	back, err := os.ReadFile(filepath.Join(gitDir, "gitdir"))
	path, _ := resolve(under(gitDir, strings.TrimSpace(string(back))))
	return err == nil && in.inside("/", gitDir) != nil && path == filepath.Join(top, ".git")
}

func (in *inspection) config(dir string) doubt {
	fields, ok := in.ask(dir, "\x00", "config", "--list", "--show-scope", "-z")
	if !ok {
		return noRepository
	}
	for i := 0; i+1 < len(fields); i += 2 {
		key, value, _ := strings.Cut(fields[i+1], "\n")
		users := fields[i] == "system" || fields[i] == "global"
		// Even from the user's own config, the first enters submodules that only an
		// old commit names, and the second runs a file of the repository's.
		handsOver := key == "diff.submodule" && value == "diff" || key == "core.fsmonitor" && strings.HasPrefix(value, ".")
		if handsOver || !users && !inertKey().MatchString(key) {
			return doubtf("policy.repository_config", "The repository's config has %s, which may make git run a program.", key)
		}
	}
	return nil
}

// store checks that a git folder borrows nothing from outside.
func (in *inspection) store(gitDir string) doubt {
	if !within(in.root, gitDir) {
		return nil
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "objects", "info", "alternates")); err == nil {
		return doubtf("policy.repository_reaches_outside_workspace", "The repository reaches outside the workspace.")
	}
	return each([]string{gitDir, gitDir + "/objects", gitDir + "/objects/pack", gitDir + "/refs", gitDir + "/logs"}, func(dir string) doubt {
		entries, d := in.entries(dir)
		if d != nil {
			return d
		}
		return each(entries, func(e fs.DirEntry) doubt {
			if e.Type()&fs.ModeSymlink == 0 || e.Name() == "hooks" {
				return nil
			}
			return in.inside("/", filepath.Join(dir, e.Name()))
		})
	})
}

// index checks each submodule, since status and diff run git in them, and that no
// tracked path climbs out. It may be read only once the config has passed.
func (in *inspection) index(top string) doubt {
	entries, ok := in.ask(top, "\x00", "-c", "core.fsmonitor=", "ls-files", "--stage", "-z")
	if !ok {
		return noRepository
	}
	return each(entries, func(entry string) doubt {
		_, path, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(path, "/") || strings.Contains("/"+path+"/", "/../") {
			return doubtf("policy.repository_reaches_outside_workspace", "The repository reaches outside the workspace.")
		}
		if !strings.HasPrefix(entry, "16") {
			return nil
		}
		dir := filepath.Join(top, path)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			return nil
		}
		if in.submodules--; in.submodules < 0 {
			return tooMany
		}
		return in.repository(dir)
	})
}
