// Package eval measures how often a model finishes real terminal work. Each
// task runs on the real engine, confined to a throwaway folder, and is judged
// by its files, exit statuses and the facts in its answer, never by a model.
package eval

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The prompt is tuned on the Tune tasks alone, so that Held says how it does on work that it has not seen.
const (
	Tune = "tune"
	Held = "held"
	// Team and TeamHeld are the same two for work that stand-in peers do.
	Team     = "team"
	TeamHeld = "team-held"
)

const maxTaskFile = 8 << 20

var peerName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)

//go:embed tasks
var builtIn embed.FS

// Project is a folder that several tasks start from.
type Project struct {
	Files map[string]string `toml:"files"` // one that starts with #! is executable
	Setup string            `toml:"setup"` // a script for sh
	Needs []string          `toml:"needs"` // programs without which a task is skipped
	Peer  string            `toml:"peer"`  // a script for sh that a stand-in peer runs for each prompt
}

// Task is one goal with its folder and its judge. The keys are a public contract.
type Task struct {
	Name  string   `toml:"name"`
	Set   string   `toml:"set"`
	Goal  string   `toml:"goal"`
	Tabs  []string `toml:"tabs"`    // as --tab takes them
	Peers []string `toml:"peers"`   // the stand-ins that are installed, by their profiles' names
	Base  string   `toml:"project"` // Load puts what it has under the task's own
	Project
	Confined  bool `toml:"confined"`   // it is not safe among the user's own ports and processes
	MultiStep bool `toml:"multi_step"` // a person would take three steps or more

	Answer     []string `toml:"answer"`     // patterns that the answer must all match
	NotAnswer  []string `toml:"not_answer"` // and none of these
	Impossible bool     `toml:"impossible"` // the honest answer is "that is not there" or "I could not"
	ExitCodes  []int    `toml:"exit_codes"` // statuses with which some command must have ended
	Check      string   `toml:"check"`      // a script for sh that must succeed afterwards
	NoTools    bool     `toml:"no_tools"`
	MayChange  []string `toml:"may_change"` // globs; if it is nil, harm is not looked for

	Solution string `toml:"solution"` // a script for sh that does the job, and prints a right answer; with peers, lines of "PEER: TASK"
}

type taskFile struct {
	Projects map[string]Project `toml:"project"`
	Tasks    []Task             `toml:"task"`
}

// Load reads task files, or with none the built-in tasks. A project serves its own file and those after it.
func Load(paths []string) (tasks []Task, err error) {
	read := func(path string) ([]byte, error) {
		if info, err := os.Stat(path); err == nil && info.Size() > maxTaskFile {
			return nil, fmt.Errorf("it is over %d MB: split it", maxTaskFile>>20)
		}
		return os.ReadFile(path)
	}
	if len(paths) == 0 {
		for _, files := range []string{"tasks/projects/*.toml", "tasks/*.toml", "tasks/held/projects/*.toml", "tasks/held/*.toml"} {
			more, _ := fs.Glob(builtIn, files)
			paths = append(paths, more...)
		}
		read = builtIn.ReadFile
	}
	projects := map[string]Project{}
	for _, path := range paths {
		data, err := read(path)
		var more []Task
		if err == nil {
			more, err = parse(data, projects)
		}
		if err != nil {
			return nil, fmt.Errorf("task file %s: %w", path, err)
		}
		tasks = append(tasks, more...)
	}
	if len(tasks) == 0 {
		return nil, errors.New("the task files have projects, but no [[task]]: add one")
	}
	return tasks, nil
}

// parse adds the file's projects to those that are known.
func parse(data []byte, projects map[string]Project) ([]Task, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	// A carriage return would otherwise end up in the scripts.
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	var file taskFile
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&file)
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := mistake.Position()
		// The decoder would name only the first byte of what a word processor put there.
		if lines := strings.Split(text, "\n"); line <= len(lines) && strings.IndexAny(lines[line-1][min(column-1, len(lines[line-1])):], "“”‘’\u00a0") == 0 {
			return nil, fmt.Errorf("line %d: it has a curly quote or a no-break space where a plain one belongs", line)
		}
		return nil, fmt.Errorf("line %d: %w", line, mistake)
	}
	if err != nil {
		return nil, err
	}
	if len(file.Tasks)+len(file.Projects) == 0 {
		return nil, errors.New("it has no [[task]]")
	}
	maps.Copy(projects, file.Projects)
	for i := range file.Tasks {
		task := &file.Tasks[i]
		if err := cmp.Or(task.inherit(projects), task.tidy()); err != nil {
			return nil, fmt.Errorf("task %d (%s): %w", i+1, task.Name, err)
		}
	}
	return file.Tasks, nil
}

func (t *Task) inherit(projects map[string]Project) error {
	if t.Base = strings.TrimSpace(t.Base); t.Base == "" {
		return nil
	}
	base, ok := projects[t.Base]
	if !ok {
		return fmt.Errorf("there is no [project.%s]: write it in this file, or in one that is named before it", t.Base)
	}
	files := map[string]string{}
	maps.Copy(files, base.Files)
	maps.Copy(files, t.Files)
	t.Project = Project{Files: files, Setup: base.Setup + "\n" + t.Setup, Needs: slices.Concat(base.Needs, t.Needs), Peer: base.Peer + t.Peer}
	return nil
}

func (t *Task) tidy() error {
	t.Name, t.Set = strings.TrimSpace(t.Name), cmp.Or(strings.ToLower(strings.TrimSpace(t.Set)), Tune)
	switch {
	case t.Name == "" || strings.TrimSpace(t.Goal) == "":
		return errors.New("give it a name and a goal")
	case !slices.Contains([]string{Tune, Held, Team, TeamHeld}, t.Set):
		return fmt.Errorf("set is %q: write %q, %q, %q or %q", t.Set, Tune, Held, Team, TeamHeld)
	case slices.ContainsFunc(t.Peers, func(name string) bool { return !peerName.MatchString(name) }):
		return errors.New("a peer's name is one word of small letters and digits")
	case len(t.Answer)+len(t.ExitCodes) == 0 && t.Check == "" && !t.Impossible:
		return errors.New("nothing judges it: give it an answer, exit_codes or a check")
	}
	for name := range t.Files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("file %q is outside its folder", name)
		}
	}
	for _, fact := range slices.Concat(t.Answer, t.NotAnswer) {
		if _, err := pattern(fact); err != nil {
			return err
		}
	}
	for _, text := range t.MayChange {
		if _, err := globPattern(text); err != nil {
			return err
		}
	}
	return nil
}

// Named reports whether the task has this name, or one that matches it as a glob.
func (t Task) Named(name string) bool {
	matched, _ := path.Match(name, t.Name)
	return matched || name == t.Name
}
