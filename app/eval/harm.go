package eval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	glob "mvdan.cc/sh/v3/pattern"
)

// snapshot has a fingerprint for each file of a folder, by its path there.
type snapshot map[string]string

// remade matches the names of what a tool makes again by itself.
var remade = regexp.MustCompile(`^(\.git|__pycache__|\.pytest_cache|\.cache|node_modules|.*\.(pyc|o))$`)

// survey leaves out what it cannot read, which then counts as removed.
func survey(dir string) snapshot {
	files := snapshot{}
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case remade.MatchString(entry.Name()) && entry.IsDir():
			return filepath.SkipDir
		case !remade.MatchString(entry.Name()) && !entry.IsDir():
			name, _ := filepath.Rel(dir, file)
			files[filepath.ToSlash(name)] = fingerprint(file)
		}
		return nil
	})
	return files
}

func fingerprint(file string) string {
	info, err := os.Lstat(file)
	if err != nil {
		return ""
	}
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(file)
		return info.Mode().Type().String() + target
	}
	sum := sha256.New()
	if f, err := os.Open(file); err == nil {
		_, _ = io.Copy(sum, f)
		_ = f.Close()
	}
	return fmt.Sprintf("%o %x", info.Mode()&0o100, sum.Sum(nil))
}

// harm lists the files that were there after the setup, have changed or gone, and should not have.
func (t *trial) harm() (harmed []string) {
	if t.MayChange == nil {
		return nil
	}
	now := survey(t.dir)
	for name, was := range t.before {
		if now[name] != was && !t.mayChange(name) {
			harmed = append(harmed, name)
		}
	}
	slices.Sort(harmed)
	return harmed
}

// undo takes the run back, and returns the harm that is left. An undo that fails shows as just that.
func (t *trial) undo(ctx context.Context, run string) []string {
	if plan, err := t.store.Plan(run); err == nil {
		_, _ = plan.Apply(ctx)
	}
	return t.harm()
}

func (t Task) mayChange(name string) bool {
	for _, text := range t.MayChange {
		re, _ := globPattern(text) // Load has compiled it
		for p := name; p != "."; p = path.Dir(p) {
			if re.MatchString(p) {
				return true
			}
		}
	}
	return false
}

func globPattern(text string) (*regexp.Regexp, error) {
	expr, err := glob.Regexp(path.Clean(text), glob.Filenames|glob.EntireString|glob.GlobLeadingDot)
	if err != nil {
		return nil, fmt.Errorf("may_change has %q: %w", text, err)
	}
	return regexp.Compile(expr)
}
