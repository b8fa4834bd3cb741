package peer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/natefinch/atomic"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agentzero/assets/peers"
	"agentzero/bridge/phrase"
	"agentzero/bridge/screen"
)

const maxProfileBytes = 256 << 10

// The length is checked apart: a counted repeat of these classes takes milliseconds to compile, at every launch.
var nameLetters = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

func validName(name string) bool { return nameLetters.MatchString(name) && len([]rune(name)) <= 32 }

// BuiltIn returns the profiles that ship with the app. They are shared: change a copy from New.
var BuiltIn = sync.OnceValue(func() (profiles []Profile) {
	files, _ := fs.Glob(peers.Profiles, "*.toml")
	for _, file := range files {
		profiles = append(profiles, base(nameOf(file)))
	}
	return profiles
})

// Load returns the built-in profiles, overridden key by key or added to by the
// TOML files in dir, in order of name. A file with a mistake is left out and
// named in the error; the profiles are usable all the same.
func Load(dir string) ([]Profile, error) {
	byName := map[string]Profile{}
	for _, p := range BuiltIn() {
		byName[p.Name] = p
	}
	var problems []error
	entries, err := os.ReadDir(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		problems = append(problems, err)
	}
	seen := map[string]string{}
	for _, entry := range entries {
		file, name := filepath.Join(dir, entry.Name()), nameOf(entry.Name())
		if name == "" {
			continue
		}
		if first, twice := seen[name]; twice {
			problems = append(problems, phrase.Errorf("peer.both_profile", "%s and %s are both the profile %q: remove one", first, file, name))
			continue
		}
		seen[name] = file
		p, err := readProfile(file, name)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", file, err))
			continue
		}
		byName[name] = p
	}
	byNameOrder := func(a, b Profile) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(byName), byNameOrder), errors.Join(problems...)
}

// nameOf gives the profile that a file holds, or "" for any other file.
func nameOf(file string) string {
	name, ok := strings.CutSuffix(strings.ToLower(file), ".toml")
	if !ok || strings.HasPrefix(name, ".") {
		return ""
	}
	return strings.TrimSpace(name)
}

// base is what a user's file of that name starts from: the built-in profile,
// which itself starts from the generic one.
func base(name string) Profile {
	p := Profile{Name: name}
	if name != Generic {
		p = base(Generic)
		p.Name, p.Label, p.Tab, p.Command = name, name, name, name
	}
	if data, err := peers.Profiles.ReadFile(name + ".toml"); err == nil {
		if err := p.decode(data); err != nil {
			panic(fmt.Sprintf("built-in profile %s: %v", name, err))
		}
	}
	return p
}

func readProfile(file, name string) (Profile, error) {
	f, err := os.Open(file)
	if err != nil {
		return Profile{}, err
	}
	defer f.Close()
	text := transform.NewReader(f, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, maxProfileBytes+1))
	if err != nil {
		return Profile{}, err
	}
	if len(data) > maxProfileBytes {
		return Profile{}, phrase.Errorf("peer.profile_hold_most_256", "a profile may hold at most 256 KB")
	}
	p := base(name)
	if err := p.decode(data); err != nil {
		return Profile{}, err
	}
	return p, p.check()
}

// decode lays a file's keys over p.
func (p *Profile) decode(data []byte) error {
	inherited := p.Rules
	p.Rules = nil // or the file's would be appended
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(p)
	if p.Rules == nil {
		p.Rules = inherited
	}
	for _, s := range []*string{&p.Label, &p.Tab, &p.Command, &p.SkillPrefix, &p.ReportTool} {
		*s = strings.TrimSpace(*s)
	}
	p.Label = cmp.Or(p.Label, p.Name)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return phrase.Errorf("peer.line", "line %d: %q is not a key of a profile: docs/peers.md lists them", line, key)
	}
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := mistake.Position()
		if lines := strings.Split(string(data), "\n"); line <= len(lines) && strings.Contains(err.Error(), "U+00") && strings.ContainsAny(lines[line-1], "“”‘’\u00a0") {
			return fmt.Errorf("line %d: it has a curly quote or a no-break space where a plain one belongs", line)
		}
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(mistake.Error(), "toml: "))
	}
	if err != nil {
		// The library gives no place for a bare number that a Delay refuses.
		lines := bytes.SplitAfter(data, []byte("\n"))
		line := sort.Search(len(lines), func(n int) bool {
			return fmt.Sprint(toml.Unmarshal(bytes.Join(lines[:n], nil), new(Profile))) == err.Error()
		})
		return fmt.Errorf("line %d: %w", line, err)
	}
	return nil
}

func (p *Profile) check() error {
	switch {
	case !validName(p.Name) || p.Name == "shell":
		return phrase.Errorf("peer.cannot_name_profile", `%q cannot name a profile: use up to 32 letters, digits and dashes, other than "shell"`, p.Name)
	case !validName(p.Tab):
		return phrase.Errorf("peer.tab_cannot_start_tab", "tab = %q cannot start a tab's name: use up to 32 letters, digits and dashes", p.Tab)
	case p.Command == "" && p.Name != Generic:
		return phrase.Errorf("peer.command_empty", "command is empty: give the command line that starts the CLI")
	}
	for _, key := range p.Interrupt {
		if _, err := screen.New(2, 1, 0).KeyBytes(key); err != nil {
			return fmt.Errorf("interrupt: %w", err)
		}
	}
	for i, rule := range p.Rules {
		if rule.State.State == Unknown || rule.Title == nil && rule.Screen == nil {
			return phrase.Errorf("peer.rule_needs_state_title", "rule %d needs a state, and a title or screen pattern", i+1)
		}
	}
	return nil
}

// New returns the profile that a file of that name with no keys would give.
func New(name string) Profile { return base(strings.ToLower(strings.TrimSpace(name))) }

// Save writes p, which comes from Load or New, into dir. Only the keys that
// differ from the built-in profile are written, so the rest follow our updates.
func Save(dir string, p Profile) error {
	p.Name = strings.ToLower(strings.TrimSpace(p.Name))
	if err := p.check(); err != nil {
		return err
	}
	data, err := toml.Marshal(changes(p))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file := p.Name + ".toml"
	entries, _ := os.ReadDir(dir)
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return nameOf(e.Name()) == p.Name }); i >= 0 {
		file = entries[i].Name()
	}
	return atomic.WriteFile(filepath.Join(dir, file), bytes.NewReader(data))
}

// changes gives the keys in which p differs from its base.
func changes(p Profile) map[string]any {
	changed := map[string]any{}
	was := reflect.ValueOf(base(p.Name))
	for field, value := range reflect.ValueOf(p).Fields() {
		if !reflect.DeepEqual(value.Interface(), was.FieldByIndex(field.Index).Interface()) {
			changed[field.Tag.Get("toml")] = value.Interface()
		}
	}
	return changed
}
