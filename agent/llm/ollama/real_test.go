package ollama

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/llm"
	"agentzero/agent/llm/llmtest"
)

func quiet(llm.Progress) {}

func TestRealChat(t *testing.T) {
	s := connect(t, llmtest.Ollama(t))
	m := modelOn(s, llmtest.Model)
	var streamed string
	reply, err := m.Chat(t.Context(), ask("What is the capital of France?"), func(d llm.Delta) { streamed += d.Text })
	// A mistake in converting the weights would leave gibberish.
	if err != nil || !strings.Contains(reply.Text, "Paris") || streamed != reply.Text || reply.OutputTime == 0 {
		t.Fatalf("got %+v, %v; streamed %q", reply, err, streamed)
	}

	req := ask("Pick one.")
	req.Format = json.RawMessage(`{"enum":["shell"]}`)
	if reply, err = m.Chat(t.Context(), req, nil); err != nil || strings.TrimSpace(reply.Text) != `"shell"` || reply.Cut {
		t.Errorf("under a grammar: %+v, %v", reply, err)
	}
	req = ask("Tell a long story.")
	req.MaxTokens = 1
	if reply, err = m.Chat(t.Context(), req, nil); err != nil || !reply.Cut {
		t.Errorf("at the token limit: %+v, %v", reply, err)
	}
	req.Tools = []llm.ToolSpec{{Name: "wait", Parameters: json.RawMessage(`{"type":"object"}`)}}
	if _, err = m.Chat(t.Context(), req, nil); !errors.Is(err, llm.ErrNoTools) {
		t.Errorf("with tools: %v", err)
	}
	if _, err = m.Chat(t.Context(), ask(strings.Repeat("word ", 3000)), nil); !errors.Is(err, llm.ErrContext) {
		t.Errorf("past the context: %v", err)
	}
	if _, err = modelOn(s, "absent").Describe(t.Context()); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("an absent model: %v", err)
	}
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func weights(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile(llmtest.Weights(t))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestExportThenImportElsewhere(t *testing.T) {
	from, to, dir := connect(t, llmtest.Ollama(t)), connect(t, llmtest.OllamaOn(t, t.TempDir())), t.TempDir()
	odd := recipe{Template: "\"\"\"{{ range .Messages }}\"{{ .Content }}\"\nFROM x\n{{ end }}", System: `say "hi"`, License: "a \"\"\" licence\n",
		Parameters: map[string]any{"top_k": 7, "stop": []string{"<a b>"}}}.request("odd:1")
	odd.From = llmtest.Model
	if err := from.submit(t.Context(), odd); err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	var last llm.Progress
	if err := from.Export(t.Context(), "odd:1", &file, func(p llm.Progress) { last = p }); err != nil || last.Done != last.Total || last.Done == 0 {
		t.Fatalf("export: %v at %+v", err, last)
	}
	path := write(t, filepath.Join(dir, "모델 1.tar"), file.Bytes())
	if err := to.Import(t.Context(), path, ExportedName(path), dir, quiet); err != nil {
		t.Fatal(err)
	}
	got, err := to.show(t.Context(), "odd:1")
	if err != nil || got.Template != odd.Template || got.System != odd.System || got.License != odd.License ||
		!strings.Contains(got.Parameters, `"<a b>"`) || !strings.Contains(got.Parameters, " 7") {
		t.Fatalf("the model arrived as %+v, %v", got, err)
	}

	file.Bytes()[file.Len()/2] ^= 1
	for name, data := range map[string][]byte{"flipped": file.Bytes(), "cut": file.Bytes()[:1<<20]} {
		if err := to.Import(t.Context(), write(t, path, data), name, dir, quiet); err == nil || !strings.Contains(err.Error(), path+" is damaged") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestImportChecksTheTemplate(t *testing.T) {
	s, dir, gguf := connect(t, llmtest.Ollama(t)), t.TempDir(), weights(t)
	_, rest, _ := bytes.Cut(gguf, []byte("{% for message"))
	template, _, found := bytes.Cut(rest, []byte("assistant\n' }}"))
	if !found {
		t.Fatal("the weights have no chat template")
	}

	copy(template, bytes.Repeat([]byte("?"), len(template)))
	err := s.Import(t.Context(), write(t, filepath.Join(dir, "m.gguf"), gguf), llmtest.Model, dir, quiet)
	if models, _ := s.List(t.Context()); err == nil || !strings.Contains(err.Error(), "no chat template") || len(models) != 1 {
		t.Errorf("with no template: %v, leaving %v", err, models)
	}

	if got, err := s.show(t.Context(), llmtest.Model); err != nil || got.Template == bareTemplate {
		t.Errorf("the model of that name was harmed: %v", err)
	}

	copy(template, "<|im_start|><|im_end|>")
	write(t, filepath.Join(dir, "m.gguf"), gguf)
	write(t, filepath.Join(dir, "._m.gguf"), []byte("a Mac's twin"))
	if err := s.Import(t.Context(), dir, "mended", dir, quiet); err != nil {
		t.Fatal(err)
	}
	if got, err := s.show(t.Context(), "mended"); err != nil || got.Template != chatFormats[0].template || !strings.Contains(got.Parameters, "<|im_end|>") {
		t.Errorf("with a template that the server does not know: %+v, %v", got, err)
	}
}

func TestImportRefusesWhatIsNoModel(t *testing.T) {
	s, dir := connect(t, "127.0.0.1:0"), t.TempDir()
	write(t, filepath.Join(dir, "two", "a.gguf"), nil)
	for path, want := range map[string]string{
		filepath.Join(dir, "absent"):                                   "there is no file",
		write(t, filepath.Join(dir, "page.gguf"), []byte("<html>")):    "not a model",
		write(t, filepath.Join(dir, "empty"), nil):                     "not a model",
		write(t, filepath.Join(dir, "magic"), []byte("GGUF")):          "damaged",
		write(t, filepath.Join(dir, "cut"), weights(t)[:9<<20]):        "damaged",
		filepath.Dir(write(t, filepath.Join(dir, "two/b.GGUF"), nil)):  "several GGUF",
		filepath.Dir(write(t, filepath.Join(dir, "docs/a.json"), nil)): "not a model",
	} {
		if err := s.Import(t.Context(), path, "m", dir, quiet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}
