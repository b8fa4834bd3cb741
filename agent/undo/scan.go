package undo

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"agentzero/agent/ignore"
	"agentzero/bridge/phrase"
)

// A tree of fewer entries is scanned sooner than another thread wakes.
const aloneUntil = 200

// scanner takes one checkpoint. It reads only the files whose stamps differ from the last one's.
type scanner struct {
	*Store
	ctx  context.Context
	fail context.CancelCauseFunc
	root string
	skip []string
	pack *pack // nil to measure only
	now  time.Time
	// midStep is set while a step is open. Folders are then entered as they were at its start,
	// or a changed .gitignore would read as files removed; and what is over a limit is left out, not refused.
	midStep bool
	spare   chan struct{} // a place for each further goroutine

	entries, bytes, readFiles, readBytes atomic.Int64
}

// errTooMuch is the cause when a folder is over the limits.
var errTooMuch = phrase.Errorf("undo.too_much_checkpoint", "too much for a checkpoint: list generated folders in .gitignore, or open a smaller folder")

func (s *Store) measure(root string) error {
	_, err := s.scan(context.Background(), root, &index{}, nil, false)
	return err
}

func (s *Store) scan(ctx context.Context, root string, last *index, p *pack, midStep bool) (*index, error) {
	sc := &scanner{Store: s, root: root, skip: s.skipped(), pack: p, now: time.Now(), midStep: midStep,
		spare: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8))}
	sc.ctx, sc.fail = context.WithCancelCause(ctx)
	defer sc.fail(nil)

	next := &index{copy: last.copy}
	if infos, err := list(root, -1); err == nil {
		var rules *ignore.Rules
		if slices.ContainsFunc(infos, fs.FileInfo.IsDir) { // only folders are ever ignored
			rules = ignore.Load(root)
		}
		next.Tree = node{State: state{Kind: folder}, Kids: sc.kids(root, infos, &last.Tree, rules)}
	} else if _, statErr := os.Lstat(root); !midStep || !os.IsNotExist(statErr) {
		return nil, phrase.Errorf("undo.cannot_read", "%s cannot be read (%w)", root, cause(err))
	}
	next.Bytes = sc.bytes.Load()
	next.unsavedFiles, next.unsavedBytes = last.unsavedFiles+sc.readFiles.Load(), last.unsavedBytes+sc.readBytes.Load()
	return next, context.Cause(sc.ctx)
}

// list returns at most n entries, or all for -1, by name.
func list(dir string, n int) ([]fs.FileInfo, error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	infos, err := f.Readdir(n)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	return infos, err
}

// kids scans a folder's entries. rules is nil inside an ignored folder.
func (sc *scanner) kids(dir string, infos []fs.FileInfo, last *node, rules *ignore.Rules) []node {
	if sc.entries.Add(int64(len(infos))) > sc.limits.entries && !sc.midStep {
		sc.fail(phrase.Errorf("undo.over_files", "%s has over %s files, which is %w", sc.root, humanize.Comma(sc.limits.entries), errTooMuch))
	}
	dir += string(os.PathSeparator)
	kids := make([]node, 0, len(infos))
	var others sync.WaitGroup
	var size int64
	for i, info := range infos {
		if sc.ctx.Err() != nil {
			break
		}
		name, old := info.Name(), &nothing
		if i < len(last.Kids) && last.Kids[i].Name == name {
			old = &last.Kids[i]
		} else {
			old = last.kid(name)
		}
		if info.IsDir() && slices.Contains(sc.skip, dir+name) {
			continue
		}
		kids = append(kids, node{Name: name})
		kid := &kids[len(kids)-1]
		switch {
		case isGitName(name):
			kid.State = gitState(info)
		case !info.IsDir():
			kid.State, kid.Stamp = sc.leaf(dir, info, old)
			size += kid.State.Size
		case sc.entries.Load() < aloneUntil:
			kid.State, kid.Kids = sc.folder(dir+name, info, old, rules)
		default:
			select {
			case sc.spare <- struct{}{}:
				others.Go(func() {
					kid.State, kid.Kids = sc.folder(dir+name, info, old, rules)
					<-sc.spare
				})
			default:
				kid.State, kid.Kids = sc.folder(dir+name, info, old, rules)
			}
		}
	}
	if sc.bytes.Add(size) > sc.limits.tree && !sc.midStep {
		sc.fail(phrase.Errorf("undo.holds_over", "%s holds over %s, which is %w", sc.root, humanize.IBytes(uint64(sc.limits.tree)), errTooMuch))
	}
	others.Wait()
	return kids
}

func (sc *scanner) folder(dir string, info fs.FileInfo, last *node, rules *ignore.Rules) (state, []node) {
	name := info.Name()
	ignored := rules == nil || rules.Ignores(name, true)
	entered := sc.midStep && last.State.Kind == folder
	if !entered {
		shut := isDependency(name) || sc.midStep && (last.State.Kind == unopened && !last.State.isGit() || sc.entries.Load() > sc.limits.entries)
		if shut || ignored {
			if st, small := glance(dir, info); shut || !small {
				return st, nil
			}
		}
	}
	infos, err := list(dir, -1)
	if err == nil && isRepository(infos) {
		return gitState(info), nil
	}
	if err != nil || !entered && has(infos, "pyvenv.cfg") {
		st, _ := glance(dir, info)
		return st, nil
	}
	var inner *ignore.Rules
	if !ignored {
		inner = rules.Enter(name, ruleFiles(infos))
	}
	return state{Kind: folder, Mode: info.Mode() & modeBits}, sc.kids(dir, infos, last, inner)
}

// leaf scans an entry that is no folder. dir ends in a separator.
func (sc *scanner) leaf(dir string, info fs.FileInfo, last *node) (state, stamp) {
	now := stampOf(info)
	if now == last.Stamp && (last.State.Kind == link || last.State.Mode == info.Mode()&modeBits) && (sc.midStep || last.State.covered()) {
		return last.State, now
	}
	if !now.settled(sc.now) {
		now = stamp{}
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		if target, err := os.Readlink(dir + info.Name()); err == nil {
			return state{Kind: link, Sum: raw(target)}, now
		}
	}
	switch {
	case !info.Mode().IsRegular() || info.Size() > sc.limits.file:
		return outline(info), now
	case sc.pack == nil:
		return state{Kind: file, Size: info.Size()}, now
	case sc.readBytes.Add(info.Size()) > sc.limits.tree && last.State.Kind != file:
		return outline(info), now
	}
	content, err := sc.read(os.OpenFile, dir+info.Name(), info)
	if err != nil {
		return outline(info), now
	}
	sc.readFiles.Add(1)
	st := state{Kind: file, Mode: info.Mode() & modeBits, Sum: hash(content), Size: int64(len(content)), At: last.State.At}
	if last.State.Kind != file || last.State.Sum != st.Sum {
		if st.At, err = sc.pack.put(content); err != nil {
			sc.fail(sc.unwritable(err))
		}
	}
	return st, now
}

func (s *Store) read(open func(string, int, fs.FileMode) (*os.File, error), path string, info fs.FileInfo) ([]byte, error) {
	f, err := open(path, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if n, err := content.ReadFrom(io.LimitReader(f, s.limits.file+1)); err != nil || n > s.limits.file {
		return nil, errors.Join(err, errTooMuch)
	}
	return content.Bytes(), nil
}
