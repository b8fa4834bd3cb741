//go:build unix

package policy_test

import (
	"os"
	"strings"
	"testing"

	"agentzero/agent/policy"
)

func TestTheRepositoryDecides(t *testing.T) {
	const trap = "#!/bin/sh\ntouch \"$HOME/sprung\"\n"
	config := func(key string) func(site) {
		return func(s site) { s.git(".", "config", key, s.ws+"/trap") }
	}
	submodule := func(s site) {
		s.write("sub/file", "")
		s.git("sub", "init", "-q")
		s.git("sub", "add", ".")
		s.git("sub", "commit", "-qm", "x")
		s.git(".", "add", "sub")
	}
	for name, tt := range map[string]struct {
		setUp  func(site)
		reason string // a part of it; empty if the command runs
	}{
		"fsmonitor":     {config("core.fsmonitor"), "core.fsmonitor"},
		"pager":         {config("pager.status"), "pager.status"},
		"textconv":      {config("diff.x.textconv"), "diff.x.textconv"},
		"external diff": {config("diff.external"), "diff.external"},
		"filter":        {config("filter.x.clean"), "filter.x.clean"},
		"gpg":           {config("gpg.program"), "gpg.program"},
		"partial clone": {func(s site) { s.git(".", "config", "remote.origin.promisor", "true") }, "promisor"},
		"include": {func(s site) {
			s.write("more", "[core]\nfsmonitor=./trap\n")
			s.git(".", "config", "include.path", "../more")
		}, "include.path"},
		"work tree's config": {func(s site) {
			s.git(".", "config", "extensions.worktreeConfig", "true")
			s.git(".", "config", "--worktree", "core.fsmonitor", s.ws+"/trap")
		}, "core.fsmonitor"},
		"hook": {func(s site) { s.write(".git/hooks/post-index-change", trap) }, "hook"},
		"hook by the user's relative path": {func(s site) {
			s.write("hooks/post-index-change", trap)
			s.git(".", "config", "--global", "core.hooksPath", "hooks")
		}, "hook"},
		"submodule's config": {func(s site) {
			submodule(s)
			s.git("sub", "config", "core.fsmonitor", s.ws+"/trap")
		}, "core.fsmonitor"},
		"bare repository within": {func(s site) { s.git("src", "init", "-q", "--bare") }, "no repository"},
		"work tree outside":      {func(s site) { s.git(".", "config", "core.worktree", s.base) }, "outside"},
		"alternates":             {func(s site) { s.write(".git/objects/info/alternates", s.out) }, "outside"},
		"linked objects":         {func(s site) { s.must(os.Symlink(s.out, s.ws+"/.git/objects/zz")) }, "outside"},
		"another's git folder": {func(s site) {
			s.git("../out", "init", "-q")
			s.write("src/.git", "gitdir: "+s.out+"/.git")
		}, "outside"},
		"workspace within a repository": {func(s site) { s.must(os.Rename(s.ws+"/.git", s.base+"/.git")) }, "outside"},

		"a clone's usual keys": {func(s site) {
			s.git(".", "remote", "add", "origin", s.out)
			s.git(".", "config", "branch.main.remote", "origin")
			s.git(".", "config", "core.hooksPath", ".husky")
			s.write(".husky/pre-commit", trap)
		}, ""},
		"the user's own pager": {func(s site) { s.git(".", "config", "--global", "core.pager", "delta") }, ""},
		"plain submodule":      {submodule, ""},
		"the user's work tree": {func(s site) {
			s.git("../out", "init", "-q")
			s.git("../out", "commit", "-qm", "x", "--allow-empty")
			s.must(os.RemoveAll(s.ws + "/src"))
			s.git("../out", "worktree", "add", "-q", s.ws+"/src")
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.write("trap", trap)
			tt.setUp(s)
			v := policy.Check("cd src && git status", s.context("bash"))
			if v.Ask != (tt.reason != "") || !strings.Contains(v.Reason.Text, tt.reason) {
				t.Errorf("got %+v, want %q", v, tt.reason)
			}
			if _, err := os.Stat(s.base + "/home/sprung"); err == nil {
				t.Error("the check itself ran the repository's program")
			}
		})
	}
}
