package folder

import (
	"slices"
	"strings"
	"testing"

	"agentzero/agent/goal"
)

func TestALineIsMaskedBeforeItIsCut(t *testing.T) {
	key := strings.Repeat("k3y", 20)
	line := strings.Repeat("x", longLine-40) + " " + key
	quiet := strings.Repeat("INFO all is well\n", 60)
	for _, c := range [][3]string{
		{"crew.csv", "name,note\nAda," + line + "\n" + strings.Repeat("Bo,none\n", 60), "What is in crew.csv?"},
		{"app.log", line + "\n" + quiet, "What is in app.log?"},
		{"app.log", quiet + "ERROR " + line + "\n", "Why did it fail, by app.log?"},
	} {
		v := look(t, c[0], c[1])
		v.Mask = strings.NewReplacer(key, "hidden").Replace
		if got := v.Describe(goal.Parse(c[2])); !strings.Contains(got, "hidden") || strings.Contains(got, "k3y") {
			t.Errorf("%s\n%s", c[2], got)
		}
	}
}

func TestOnlyLockFilesAreLeftOut(t *testing.T) {
	kept := []string{"blocks/a.go", "clock.py", "clock.toml", "file-lock.js", "lock.go"}
	var files []string
	for _, name := range append([]string{"Cargo.lock", "package-lock.json", "web/pnpm-lock.yaml", "packages.lock.json", ".terraform.lock.hcl"}, kept...) {
		files = append(files, name, "text")
	}
	if got := slices.Sorted(slices.Values(look(t, files...).Texts())); !slices.Equal(got, kept) {
		t.Errorf("texts: %v", got)
	}
	if !IsSettings("clock.toml") || IsSettings("package-lock.json") {
		t.Error("a lock file is told from settings by the letters alone")
	}
}
