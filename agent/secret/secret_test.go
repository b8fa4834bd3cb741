package secret_test

import (
	"encoding/json"
	"strings"
	"testing"

	"agentzero/agent/secret"
)

// Each "%" stands for a made-up secret, so that no scanner takes this file for a leak.
var body = strings.Repeat("aB3x", 10)

func TestKnownShapesAreMasked(t *testing.T) {
	for text, want := range map[string]string{
		"key sk-ant-api03-% here":              "key * here",
		"a\nghp_%\ngithub_pat_%":               "a\n*\n*",
		"hf_% npm_% glpat-% xoxb-% sk_live_%":  "* * * * *",
		"AKIA" + "ABCDEFGHIJKLMNOP":            "*",
		"AIza%":                                "*" + body[35:],
		"eyJ%.eyJ%.%":                          "*",
		"curl -H 'Authorization: Bearer %' x":  "curl -H 'Authorization: Bearer *' x",
		"Authorization: Basic dXNlcjpwYXNz":    "Authorization: Basic *",
		"postgres://me:s3cret@db/x":            "postgres://me:*@db/x",
		"AWS_SECRET_ACCESS_KEY=%\nDEBUG=1":     "AWS_SECRET_ACCESS_KEY=*\nDEBUG=1",
		"login --password=hunter2 -v":          "login --password=* -v",
		"/x?api_key=%&y=1":                     "/x?api_key=*&y=1",
		`{"password": "correct horse", "n":1}`: `{"password": "*", "n":1}`,
		"db:\n  password: hunter22\r\n  x: 1":  "db:\n  password: *\r\n  x: 1",
		"-----BEGIN OPENSSH PRIVATE" + " KEY-----\n%\n%=\n-----END OPENSSH PRIVATE KEY-----": "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n*\n-----END OPENSSH PRIVATE KEY-----",
		"-----BEGIN PRIVATE" + " KEY-----\n%\n%\n[cut]":                                      "-----BEGIN PRIVATE" + " KEY-----\n*\n[cut]",
	} {
		text, want = strings.ReplaceAll(text, "%", body), strings.ReplaceAll(want, "*", secret.Masked)
		if got := secret.Mask(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		var decoded string
		line, _ := json.Marshal(text)
		if err := json.Unmarshal([]byte(secret.Mask(string(line))), &decoded); err != nil || decoded != want {
			t.Errorf("as JSON: got %q, %v, want %q", decoded, err, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"token = next(lexer)", "Password: ", "password=$PASSWORD", `{"prompt_tokens":1234,"token":12345678}`, "https://example.com:8080/a@b",
		"task-list-of-all-the-things-to-do", "commit 3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d", "unexpected token: identifier", "비밀번호를 입력하세요",
	} {
		if got := secret.Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzJSONStaysJSON(f *testing.F) {
	f.Add("token", `password="a b c d" secret: 'x`)
	f.Add("text", "bearer "+body+"\\\n://a:b@")
	f.Add("secret='", "abcd'")
	f.Fuzz(func(t *testing.T, first, second string) {
		line, _ := json.Marshal(struct {
			Text  string
			Token string
			List  []string
		}{first, second, []string{first, second}})
		if masked := secret.Mask(string(line)); !json.Valid([]byte(masked)) {
			t.Fatalf("%s became %s", line, masked)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat("ok  \texample.com/parser\t0.2s: 14 of 14 cases pass, as they did before\n", 1000) + "token key https://example.com task-1"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		secret.Mask(text)
	}
}
