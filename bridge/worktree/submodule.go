package worktree

import (
	"context"
	"path/filepath"
	"strings"

	"agentzero/bridge/phrase"
)

// link is a submodule, or another repository within a checkout.
type link struct{ path, commit string }

func (g git) links() (links []link, err error) {
	entries, err := g.list("ls-files", "-z", "--stage")
	for _, entry := range entries {
		if rest, found := strings.CutPrefix(entry, "160000 "); found {
			commit, _, _ := strings.Cut(rest, " ")
			_, path, _ := strings.Cut(rest, "\t")
			links = append(links, link{path, commit})
		}
	}
	return links, err
}

// clonedRef marks the commit at which a submodule was handed over.
const clonedRef = "refs/remotes/origin/agentzero-start"

// cloneSubmodules takes each from the user's own copy, which needs no network. One that they have not checked out stays empty.
func (r *Repo) cloneSubmodules(ctx context.Context, from, to string) error {
	if !exists(filepath.Join(to, ".gitmodules")) {
		return nil
	}
	links, err := r.host.in(ctx, to).links()
	if err != nil {
		return err
	}
	for _, l := range links {
		source, clone := filepath.Join(from, l.path), filepath.Join(to, l.path)
		if !exists(filepath.Join(source, ".git")) || r.host.in(ctx, source).commit(l.commit) == "" {
			continue
		}
		if err := r.host.in(ctx, to).do("clone", "-q", "--no-checkout", "--origin", "origin", "--", source, clone); err != nil {
			return err
		}
		for _, args := range [][]string{{"checkout", "-q", "--detach", l.commit}, {"update-ref", clonedRef, l.commit}} {
			if err := r.host.in(ctx, clone).do(args...); err != nil {
				return err
			}
		}
		if err := r.cloneSubmodules(ctx, source, clone); err != nil {
			return err
		}
	}
	return nil
}

// innerWork fails if a repository within the worktree holds work that is nowhere else. No commit of the outer one would keep it.
func (t Tree) innerWork(staged git) error {
	links, err := staged.links()
	for _, l := range links {
		dir := filepath.Join(t.Dir, l.path)
		if !exists(filepath.Join(dir, ".git")) {
			continue
		}
		inner := t.repo.host.in(staged.ctx, dir)
		loose, looseErr := inner.line("status", "--porcelain", "--untracked-files=normal")
		own, ownErr := inner.line("rev-list", "-1", "--all", "--not", "--remotes", "--tags")
		if loose != "" || own != "" || looseErr != nil || ownErr != nil {
			return phrase.Errorf("work.inner_work", "the submodule %s holds work that is only there: commit it and push it from %s, or discard it", l.path, dir)
		}
	}
	return err
}
