package mention

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPaths(t *testing.T) {
	root := t.TempDir()
	for name := range strings.FieldsSeq(".gitignore README.md src/calc.py src/deep/Calendar.py build/calc.o 문서/계획.md") {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte("build/\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for typed, want := range map[string]string{
		"": "README.md build/ src/ 문서/", "read": "README.md", ".g": ".gitignore", "src/": "src/calc.py src/deep/",
		"cal": "src/calc.py src/deep/Calendar.py", "build/c": "build/calc.o", "계": "문서/계획.md", "src/Calen": "", "no/such": "",
	} {
		if got := strings.Join(Paths(root, typed), " "); got != want {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}
