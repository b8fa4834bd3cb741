package recipe

import "testing"

func TestCodeGetsTheStandardImportsThatItLacks(t *testing.T) {
	for _, c := range []struct{ name, text, code, want string }{
		{"a.go", "package a\n\nvar x = 1\n", "return int(math.Ceil(x))", "package a\n\nimport \"math\"\n\nvar x = 1\n"},
		{"a.go", "package a\n\nimport (\n\t\"os\"\n)\n", "filepath.Base(os.Args[0])", "package a\n\nimport (\n\t\"os\"\n\t\"path/filepath\"\n)\n"},
		{"a.py", "#!/bin/python\n\"\"\"Days.\n\"\"\"\nfrom __future__ import annotations\nx = 1\n", "math.ceil(x)", "#!/bin/python\n\"\"\"Days.\n\"\"\"\nfrom __future__ import annotations\nimport math\nx = 1\n"},
		{"a.py", "import os, re\n", "re.sub(a, b, c)", ""},
		{"a.py", "def up(string):\n    pass\n", "return string.upper()", ""},
		{"a.py", "x = 1\n", "self.time.now() # see math.pi\nopen('data csv.txt')", ""},
		{"a.js", "let x\n", "math.ceil(x)", ""},
	} {
		if c.want == "" {
			c.want = c.text
		}
		if got := withImports(c.name, c.text, c.code); got != c.want {
			t.Errorf("%s in %q: got %q", c.code, c.text, got)
		}
	}
}
