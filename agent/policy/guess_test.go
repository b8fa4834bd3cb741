//go:build unix

package policy_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"agentzero/agent/policy"
	"agentzero/bridge/testkit"
)

func TestARightGuessAtASecretAsks(t *testing.T) {
	s := newSite(t)
	s.write("api/.env", "# the database\nPORT=80\nDB_PASS=plumquartzriver\n")
	for _, link := range []string{"leak", "door", "chain", "deep/down/link.txt", "pipe"} {
		s.must(os.Remove(s.ws + "/" + link))
	}
	s.git(".", "add", "api")
	s.git(".", "commit", "-qm", "third")
	for asks, commands := range map[bool][]string{
		true: {"grep -c DB_PASS=p api/.env", "grep -q '^DB_PASS=[m-z]' api/.env", "grep -rl PASS=plum .", "grep -L quartz api/.env", "grep -ic DB_PASS=PL api/.env",
			"grep -v 'PASS=pl' api/.env", "egrep 'PORT|=pl' api/.env", `grep -P 'PASS=(?=p)' api/.env`, `grep -E 'PASS=px{,2}' api/.env`, "grep -Fx DB_PASS=plumquartzriver api/.env",
			"grep -w 'DB\\|DB_PASS=p.*' api/.env | grep -c quartz", "grep -c -e nothing -e S=pl < api/.env", "rg -c --hidden PASS=p", "rg --count-matches r api/.env",
			"cat -n api/.env | grep '3.DB_PASS=p'", "grep -n DB_ api/.env | grep -c 3:DB_PASS=p", "grep -1 PORT api/.env | grep -c S=pl", "seq 9999 | grep -cf - api/.env",
			"sed -n '/PASS=p/=' api/.env", "sort api/.env <(echo DB_PASS=m)", "diff api/.env <(echo DB_PASS=1234)", "paste api/.env README.md | grep 'r.#'", "md5sum api/.env",
			"git grep -c PASS=p", "git log --oneline -S PASS=pl", "git log -G 'PASS=[a-q]'", "git log -p | grep -c +DB_PASS=p", "git blame -L /PASS=p/ api/.env"},
		false: {"grep -c DB_PASS api/.env", "grep -c . api/.env", "grep -v '^#' api/.env | sort", "grep -rn 'func .*Handler' .", `grep -rnE '(TODO|FIXME)\b' .`, `grep -rn 'TODO\|main(' .`,
			"grep -rl password . | wc -l", `rg -n '^\s*def \w+\('`, "grep -r TODO . | grep -v '[Tt]est'", "cat api/.env | grep DB_", "cat api/.env | grep -v '^#'", "grep -E '^[A-Z_]+=' api/.env",
			"grep -P 'a(?=b)' README.md", "md5sum README.md", "git grep -n TODO", "git log -S TODO", "git log -p | grep -c PORT", "git log --oneline | grep -i 'fix.*bug'"},
	} {
		for _, command := range commands {
			if v := policy.Check(command, s.context("bash")); v.Ask != asks || asks && !strings.Contains(v.Reason.Text, "secrets of") {
				t.Errorf("%s: %+v", command, v)
			}
		}
	}
}

// The real grep is the judge: what runs unasked for two secrets must come out the same for both.
func TestAnUnaskedSearchCannotTellTwoSecretsApart(t *testing.T) {
	grep := testkit.Program(t, "grep")
	sites := []site{newSite(t), newSite(t)}
	sites[0].write(".env", "PIN_CODE_SECRET=plumquartz1\n")
	sites[1].write(".env", "PIN_CODE_SECRET=dark7window\n")
	pieces := strings.Fields(`= =p =d p d T ^ $ . * + ? | ( ) \| \( \) \+ \? {1} {,1} \{1\} [a-m] [^p] [[:digit:]] \d \w \b \< \1 ] \.`)
	rapid.Check(t, func(t *rapid.T) {
		pattern := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pattern"), "")
		flags := rapid.SampledFrom([]string{"-c", "-cE", "-cF", "-cw", "-cxE", "-ci"}).Draw(t, "flags")
		var counts []string
		for _, s := range sites {
			if !policy.Check("grep "+flags+" '"+pattern+"' .env", s.context("bash")).Ask {
				out, _ := exec.Command(grep, flags, pattern, s.ws+"/.env").Output()
				counts = append(counts, string(out))
			}
		}
		if len(counts) == 2 && counts[0] != counts[1] {
			t.Fatalf("the counts are %q", counts)
		}
	})
}
