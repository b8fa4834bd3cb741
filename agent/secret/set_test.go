package secret_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"agentzero/agent/secret"
)

const word = "plumquartzriver"

func save(t testing.TB, root, name, text string) {
	t.Helper()
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAValueIsKnownHoweverItIsSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("DB_PASS=" + word + "\r\n")
	for _, file := range [][2]string{
		{".env", "DB_PASS=%"}, {".env", "\ufeffDB_PASS=%\r\n"}, {".env", wide}, {".env", "export DB_PASS = '%' # live\n"},
		{".env", "A=1\nDB_PASS=\"%\"\n"}, {".env", "DB_PASS=% # live\n"}, {".env", "# DB_PASS=%\n"}, {".env", "WHATEVER=%\n"},
		{".env", "SIGNING_KEY=\"first line\n%\nlast line\"\n"}, {".env", "DATABASE_URL=postgres://app:%@db/shop\n"},
		{".ENV.Local", "db_pass: %\n"}, {"a/b/c/d/e/f/prod.env", "DB_PASS=%"}, {".env.txt", "DB_PASS=%"}, {".env~", "DB_PASS=%"},
		{".envrc", "export DB_PASS=%"}, {"secrets.json", `{"db":{"host":"x","pass":"%"}}`}, {"secrets.yaml", "db:\n  pass: %\n"},
		{".netrc", "machine x login me password %\n"}, {".pgpass", "db:5432:shop:app:%\n"}, {".npmrc", "//host/:_authToken=%\n"},
	} {
		root := t.TempDir()
		save(t, root, file[0], strings.ReplaceAll(file[1], "%", word))
		if got := secret.In(root).Mask("it is x" + word + "."); got != "it is x[masked]." {
			t.Errorf("%q: %s", file, got)
		}
	}
}

func TestSettingsAndCodeStayReadable(t *testing.T) {
	const settings = "PORT=8080\nDEBUG=true\nDB_HOST=localhost\nNODE_ENV=production\nAPP_NAME=corner-shop-backend\nCACHE=redis\nTOKEN_TTL=3600\n" +
		"API_URL=https://api.example.com/v1\nAUTH_ENABLED=false\nWORKERS=4\nGREETING=\"Hello there, world\"\nAPI_KEY=\nLOG_LEVEL=information\n"
	root := t.TempDir()
	save(t, root, ".env", settings+"DB_PASS=password\nPIN=4711\n")
	save(t, root, ".env.example", "SMTP_PASS=fillthisin\n")
	text := settings + "password = read_password()\nfillthisin 4711 times"
	if got := secret.In(root).Mask(text + "\nDB_PASS=password\nPIN=4711"); got != text+"\nDB_PASS=[masked]\nPIN=[masked]" {
		t.Error(got)
	}
}

func TestASetFollowsItsFilesAndForgetsNothing(t *testing.T) {
	root := t.TempDir()
	secret.In(root)
	for _, value := range []string{"firstvalue", "othervalue"} {
		save(t, root, "api/.env", "DB_PASS="+value)
		secret.In(root)
	}
	save(t, root, "node_modules/x/.env", "DB_PASS=thirdvalue")
	secret.In(root).Note(filepath.Join(root, "node_modules/x/.env"))
	if got := secret.In(root).Mask("firstvalue othervalue thirdvalue"); got != "[masked] [masked] [masked]" {
		t.Error(got)
	}
}

func TestAValueThatAProgramCutShortIsMasked(t *testing.T) {
	root := t.TempDir()
	save(t, root, ".env", "SIGNATURE="+word+word)
	if got := secret.In(root).Mask("@@ -2 +2 @@ " + word + "plum\n"); got != "@@ -2 +2 @@ [masked]\n" {
		t.Error(got)
	}
}

func TestWhichFilesAreSecret(t *testing.T) {
	for want, names := range map[bool]string{
		true:  ".env a/.env.production .env-prod .env_old .env.bak docker.env app.env.local .envrc id_ed25519 tls.key secrets.yml.bak",
		false: ".env.example .env.sample example.env env.go .environment .env.d.ts id_rsa.pub secrets.py keys.txt .txt README.md",
	} {
		for name := range strings.FieldsSeq(names) {
			if secret.File(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func FuzzAnyFileCanBeLearnt(f *testing.F) {
	f.Add("A_KEY=\"a\\\"b\nc\"\nURL=x://a:b@c/0123456789abcdef0\n", "A_KEY=c a\"b")
	f.Fuzz(func(t *testing.T, file, text string) {
		set := secret.In(t.TempDir())
		set.Learn([]byte(file + "\n"))
		set.Learn([]byte("DB_PASS=" + word))
		if got := set.Mask(text + word + file); strings.Contains(got, word) {
			t.Fatal(got)
		}
	})
}

func BenchmarkMaskAResult(b *testing.B) {
	root, past := b.TempDir(), time.Now().Add(-time.Hour)
	for i := range 100 {
		save(b, root, fmt.Sprint("pkg", i, "/main.go"), "")
	}
	save(b, root, ".env", "DB_PASS="+word)
	_ = filepath.WalkDir(root, func(path string, _ os.DirEntry, _ error) error { return os.Chtimes(path, past, past) })
	text := strings.Repeat("ok  \texample.com/parser\t0.2s\n", 100)
	for b.Loop() {
		secret.In(root).Mask(text)
	}
}
