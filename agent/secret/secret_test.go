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
		"SECRET_KEY_BASE=%\nAPP_KEY=base64:%=":                                               "SECRET_KEY_BASE=*\nAPP_KEY=*",
		"password: word\nDB_PASS=plumquartzriver":                                            "password: *\nDB_PASS=*",
		"DB_PASSWORD=ab&cd;ef#g x":                                                           "DB_PASSWORD=* x",
		"Server=db;Password=hunter;Pool=1":                                                   "Server=db;Password=*;Pool=1",
		`password = "it's a&b"`:                                                              `password = "*"`,
		"postgres://me:p@ss@db/x":                                                            "postgres://me:*@db/x",
		"use dop_v1_" + strings.Repeat("0123456789abcdef", 4) + " now":                       "use * now",
		"MAPS_KEY=q8Zr2LmX0vT7nB4kW9yC":                                                      "MAPS_KEY=*",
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
		"password = read_password()", "token: string", "  password: string;", "password: str", "password: Optional[str] = None", "password = entered",
		"connect(user=user, password=password)", "    password=db_pass,", "self.password = password", "Password: cfg.Password,", "password := input",
		`SECRET_KEY = os.environ["SECRET_KEY"]`, `API_KEY=os.getenv("API_KEY")`, "if password == other:", "--- PASS: TestToken", "PWD=/home/me", `token = "identifier"`,
		"password: ${DB_PASSWORD}", "password: hashedPassword", "api_key = settings.api_key2", "max_tokens=1024", "PRIMARY_KEY=user_id", "secret: true",
		"api_commit: 3f2a9c1d5e7b8a6c4d0e1f2a3b4c5d6e7f8a9b0c", "golang.org/x/oauth2 v0.1.0 h1:isLCZuhj4v+tYv7eskaN4v/TM+A1begWWgyVJDdl1+Y=",
		`"password": "Enter your password"`, "postgres://%s:%s@db/x", "PORT=8080 DEBUG=true DB_HOST=localhost NODE_ENV=production",
	} {
		if got := secret.Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestWhatNeedsTheLinesAroundIt(t *testing.T) {
	for text, want := range map[string]string{
		"[cut]\n" + body + "\nab==\n-----END RSA PRIVATE KEY-----": "[cut]\n[masked]\n-----END RSA PRIVATE KEY-----",
		"[client]\npassword = plumquartz\n":                        "[client]\npassword = [masked]\n",
	} {
		if got := secret.Mask(text); got != want {
			t.Errorf("got %q, want %q", got, want)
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
