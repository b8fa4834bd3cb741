package recipe

import "testing"

func TestMerged(t *testing.T) {
	const class = "import os\n\nclass A:\n    def f(self):\n        return 1\n\nA().f()\n"
	for name, c := range map[string][3]string{
		"a method in its place":   {class, "def f(self):\n    return 2\n\nprint(1)", "import os\n\nclass A:\n    def f(self):\n        return 2\n\nA().f()\n"},
		"a new method and import": {class, "import re\ndef g(self):\n    return re", "import os\nimport re\n\nclass A:\n    def f(self):\n        return 1\n\n    def g(self):\n        return re\n\nA().f()\n"},
		"one line":                {"int f() {\n  return 1 + 2\n}\n", "return 1 + 2;", "int f() {\n  return 1 + 2;\n}\n"},
		"a part of a function":    {"func f() {\n\ta := 1\n\tlonger(a, 1)\n}\n", "func f() {\n\t// ...\n\tlonger(a, 2)\n}", "func f() {\n\ta := 1\n\tlonger(a, 2)\n}\n"},
		"one more export":         {"module.exports = { a, b };\n", "module.exports = { ...module.exports, c };", "module.exports = { a, b, c };\n"},
		"before the exports":      {"function a() {\n}\n\nmodule.exports = { a };\n", "function b() {\n}\nmodule.exports = { a, b };", "function a() {\n}\n\nfunction b() {\n}\n\nmodule.exports = { a, b };\n"},
	} {
		if got := merged(c[0], c[1]); got != c[2] {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestAValueIsWrittenAsTheOldOneWas(t *testing.T) {
	for _, c := range [][4]string{
		{"a.py", "False", "true", "True"}, {"a.ini", "yes", "off", "no"}, {"a.json", `"1"`, "2", `"2"`},
		{"a.json", "1", `a"b`, `"a\"b"`}, {"a.yaml", "'a'", `"b"`, "'b'"}, {".env", "a", "b\nC=1", `"b\nC=1"`},
	} {
		if got := written(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: %s", c, got)
		}
	}
}

func FuzzMerged(f *testing.F) {
	f.Add("class A:\n  def f(self):\n    pass\n", "def g(self):\n  this.x\n}")
	f.Add("", "import a")
	f.Fuzz(func(t *testing.T, text, code string) {
		if got := merged(text, ""); merged(got, "") != got {
			t.Errorf("no code changes %q", got)
		}
		merged(text, code)
		indented(text, code)
		commas(text)
	})
}
