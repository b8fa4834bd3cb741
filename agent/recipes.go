package agent

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// recipeBytes keeps a generated build file from being read at every round.
const recipeBytes = 256 << 10

var (
	makeTarget = regexp.MustCompile(`(?m)^([A-Za-z][\w-]{0,30}) *:(?:[^=:]|$)`)
	scriptName = regexp.MustCompile(`^[A-Za-z][\w:-]{0,30}$`)
)

// recipes are the commands that a folder's build files offer. A small model
// otherwise guesses how the project is tested or built, and guesses wrong.
func recipes(dir string) (commands []string) {
	read := func(name string) []byte {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > recipeBytes {
			return nil
		}
		data, _ := os.ReadFile(path) // a hint can be done without
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	add := func(more ...string) {
		for _, command := range more {
			if !slices.Contains(commands, command) {
				commands = append(commands, command)
			}
		}
	}
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		for _, target := range makeTarget.FindAllSubmatch(read(name), glanceRead) {
			add("make " + string(target[1]))
		}
	}
	var npm struct{ Scripts map[string]string }
	_ = json.Unmarshal(read("package.json"), &npm) // npm itself will say what is wrong with it
	for _, name := range slices.Sorted(maps.Keys(npm.Scripts))[:min(len(npm.Scripts), glanceRead)] {
		if scriptName.MatchString(name) {
			add("npm run " + name)
		}
	}
	if read("go.mod") != nil {
		add("go test ./...", "go build ./...")
	}
	if read("Cargo.toml") != nil {
		add("cargo test", "cargo build")
	}
	return commands
}
