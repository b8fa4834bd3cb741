package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/app/e2e/script"
)

func TestASecretFilesValueReachesNoModelAndNoFileOfOurs(t *testing.T) {
	t.Parallel()
	const value = "plumquartzriver"
	u := newUser(t)
	u.write("az/config.toml", "[history]\nlog_content = true\n")
	u.write("project/.env", "PORT=8080\nDB_PASS="+value+"\n")
	u.write("project/notes", "log in with "+value+"\n")
	model := u.model(thenEcho(
		script.Do(script.Send("", "cat .env notes")), script.Do(script.Raw("file_read", `{"path":"notes"}`)),
		script.Do(script.Raw("file_search", `{"text":"log in"}`)), script.Do(script.Raw("term_read", `{"tab":"shell"}`)),
	))
	o := u.run(model, "what do .env and notes say?", "--approve", "safe").exits(0)

	contains(t, o.ended()[0].Summary, "PORT=8080", "DB_PASS=[masked]", "log in with [masked]")
	seen := map[string]string{"the events": o.out.String()}
	for _, r := range model.Requests() {
		seen["the model's requests"] += r.Messages[0].Content + r.Text()
	}
	_ = filepath.WalkDir(filepath.Join(u.home, "az"), func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			seen[path] = string(data)
		}
		return nil
	})
	for where, text := range seen {
		if strings.Contains(text, value) {
			t.Errorf("the value is in %s", where)
		}
	}
}
