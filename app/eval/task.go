// Package eval measures how often a model finishes real terminal work. Each
// task runs on the real engine, confined to a throwaway folder, and is judged
// by its files, exit statuses and the facts in its answer, never by a model.
package eval

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The prompt is tuned on the Tune tasks alone, so that Held says how it does on work that it has not seen.
const (
	Tune = "tune"
	Held = "held"
)

const maxTaskFile = 8 << 20

//go:embed tasks/*.toml
var builtIn embed.FS

// Task is one goal with its folder and its judge. The keys are a public contract.
type Task struct {
	Name  string            `toml:"name"`
	Set   string            `toml:"set"`
	Goal  string            `toml:"goal"`
	Tabs  []string          `toml:"tabs"`  // as --tab takes them
	Files map[string]string `toml:"files"` // one that starts with #! is executable
	Setup string            `toml:"setup"` // a script for sh

	Answer    []string `toml:"answer"`     // patterns that the answer must all match
	NotAnswer []string `toml:"not_answer"` // and none of these
	ExitCodes []int    `toml:"exit_codes"` // statuses with which some command must have ended
	Check     string   `toml:"check"`      // a script for sh that must succeed afterwards
	NoTools   bool     `toml:"no_tools"`
}

// Load reads task files, or with none the built-in tasks.
func Load(paths []string) (tasks []Task, err error) {
	read := func(path string) ([]byte, error) {
		if info, err := os.Stat(path); err == nil && info.Size() > maxTaskFile {
			return nil, fmt.Errorf("it is over %d MB: split it", maxTaskFile>>20)
		}
		return os.ReadFile(path)
	}
	if len(paths) == 0 {
		paths, _ = fs.Glob(builtIn, "tasks/*.toml")
		read = builtIn.ReadFile
	}
	for _, path := range paths {
		data, err := read(path)
		var more []Task
		if err == nil {
			more, err = parse(data)
		}
		if err != nil {
			return nil, fmt.Errorf("task file %s: %w", path, err)
		}
		tasks = append(tasks, more...)
	}
	return tasks, nil
}

func parse(data []byte) ([]Task, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	var file struct {
		Tasks []Task `toml:"task"`
	}
	// A carriage return would otherwise end up in the scripts.
	err = toml.NewDecoder(bytes.NewReader(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))).DisallowUnknownFields().Decode(&file)
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := mistake.Position()
		return nil, fmt.Errorf("line %d: %w", line, mistake)
	}
	if err != nil {
		return nil, err
	}
	if len(file.Tasks) == 0 {
		return nil, errors.New("it has no [[task]]")
	}
	for i := range file.Tasks {
		if err := file.Tasks[i].tidy(); err != nil {
			return nil, fmt.Errorf("task %d (%s): %w", i+1, file.Tasks[i].Name, err)
		}
	}
	return file.Tasks, nil
}

func (t *Task) tidy() error {
	t.Name, t.Set = strings.TrimSpace(t.Name), cmp.Or(strings.ToLower(strings.TrimSpace(t.Set)), Tune)
	switch {
	case t.Name == "" || strings.TrimSpace(t.Goal) == "":
		return errors.New("give it a name and a goal")
	case t.Set != Tune && t.Set != Held:
		return fmt.Errorf("set is %q: write %q or %q", t.Set, Tune, Held)
	case len(t.Answer)+len(t.ExitCodes) == 0 && t.Check == "":
		return errors.New("nothing judges it: give it an answer, exit_codes or a check")
	}
	for name := range t.Files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("file %q is outside its folder", name)
		}
	}
	for _, fact := range append(t.Answer, t.NotAnswer...) {
		if _, err := pattern(fact); err != nil {
			return err
		}
	}
	return nil
}

func pattern(fact string) (*regexp.Regexp, error) { return regexp.Compile("(?is)" + fact) }
