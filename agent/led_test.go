package agent

import (
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/tools"
	"agentzero/bridge/testkit"
)

// picker is a model with no mind: it takes a grammar's first choice with its first values, writes
// its texts in turn where a slot is free, and answers with the last result. So a goal that it
// reaches is reached by the runtime.
type picker struct {
	*rig
	texts []string
	calls int
}

func (p *picker) Provider(context.Context) (llm.Provider, error) { return p, nil }
func (*picker) Describe(context.Context) (llm.Info, error)       { return llm.Info{Context: 8192}, nil }

type choice struct {
	AnyOf, Enum []json.RawMessage
	Const       json.RawMessage
	Items       *choice
	Type        string
	Properties  map[string]choice
	Required    []string
}

func (p *picker) Chat(_ context.Context, req llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	p.calls++
	if req.Format == nil {
		return llm.Reply{Text: "```\n" + p.text("") + "\n```"}, nil
	}
	var all, first choice
	if err := json.Unmarshal(req.Format, &all); err != nil {
		return llm.Reply{}, err
	}
	err := json.Unmarshal(all.AnyOf[0], &first)
	values := tools.Values{}
	for _, name := range first.Required {
		switch slot := first.Properties[name]; {
		case slot.Const != nil:
			values[name] = slot.Const
		case slot.Items != nil:
			values[name] = tools.JSON(slot.Items.Enum)
		case slot.Enum != nil:
			values[name] = slot.Enum[0]
		case slot.Type == "boolean":
			values[name] = tools.JSON(true)
		default:
			values[name] = tools.JSON(p.text(req.Messages[len(req.Messages)-2].Text))
		}
	}
	return llm.Reply{Text: string(tools.JSON(values))}, err
}

func (p *picker) text(otherwise string) (text string) {
	if len(p.texts) == 0 {
		return otherwise
	}
	text, p.texts = p.texts[0], p.texts[1:]
	return text
}

// told is what the last run's cards say.
func (r *rig) told() (text string) {
	for _, e := range r.seen {
		if said := string(e.Args) + e.Text + e.Result + e.Refused; said != "" {
			text += said + "\n"
		}
	}
	return text
}

func (r *rig) shell(script string) {
	r.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = r.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("%s: %v\n%s\nThe run:\n%.1500s", script, err, out, r.told())
	}
}

func led(t *testing.T, approve, setup string, texts ...string) (*rig, *picker) {
	r := newRig(t, approve)
	p := &picker{rig: r, texts: texts}
	r.settings.RoundCap = 50
	r.bot.bots.host = p
	r.shell(setup)
	return r, p
}

const (
	repository = `git init -qb main .; git config user.name 'Maps Team'; git config user.email maps@example.com
		echo one > route.txt; echo old > ferry.txt; echo x > legend.txt; git add .; git commit -qm Start; git rm -q ferry.txt; git commit -qm 'Drop the ferry'
		git switch -qc harbour; echo dock > dock.txt; git add .; git commit -qm 'Add a dock'; git switch -q main
		`
	edited  = repository + "echo two >> route.txt; echo y >> legend.txt\n"
	sheet   = `printf '\357\273\277boat;port;tons\r\nGull;Oban;"1,200"\r\nTern;Oban;300\r\nPuffin;Wick;450\r\nTern;Oban;300\r\n' > cargo.csv`
	log     = `for i in $(seq 60); do echo "2025-01-02 09:$((i % 50 + 10)):00 INFO no error in pass $i"; [ $((i % 20)) != 0 ] || echo "2025-01-02 10:00:00 ERROR pump stalled id=$i"; done > deck.log`
	web     = `for i in $(seq 30); do for r in '/tide 200' '/tide 502' '/moon 404'; do echo "2025-01-02T09:$((i + 10)):00 GET $r 5ms"; done; done > web.log`
	dated   = `n=0; for f in e.txt b.log a.log c.log d.log; do n=$((n+1)); touch -t 20250${n}010000 $f; done`
	clutter = `mkdir -p a/b vault; touch one.tmp a/b/two.tmp vault/three.tmp 'odd $(name).png' a/x.jpeg; seq 900 > a/big.dat`
)

func TestALedModelReachesEverydayGoals(t *testing.T) {
	testkit.Program(t, "git")
	for _, c := range []struct {
		goal, setup, check, says string
		texts                    []string
	}{
		{goal: `commit everything with the message "It's $HOME; ok"`, setup: edited, check: `[ "$(git log -1 --format=%s)" = "It's \$HOME; ok" ] && git diff --quiet HEAD`},
		{goal: "put my edits aside for later", setup: edited, check: `git diff --quiet && git stash show | grep -q route`},
		{goal: "Throw away what I did to the legend, but keep my route edit.", setup: edited, check: `git diff --quiet legend.txt && grep -q two route.txt`},
		{goal: "take back the last commit but keep the work", setup: repository, check: `[ "$(git rev-list --count HEAD)" = 1 ] && [ ! -e ferry.txt ]`},
		{goal: "bring back the deleted ferry file", setup: repository, check: `grep -q old ferry.txt`},
		{goal: "merge harbour, then delete that branch", setup: repository, check: `[ -e dock.txt ] && ! git rev-parse -q --verify harbour`},
		{goal: `수정한 내용을 tides라는 새 브랜치에 "Two" 메시지로 커밋해 줘`, setup: edited, check: `[ "$(git log -1 --format=%s tides)" = Two ] && [ "$(git rev-list --count main)" = 2 ]`},
		{goal: "get just dock.txt from the harbour branch", setup: repository, check: `[ -e dock.txt ] && [ "$(git rev-list --count HEAD)" = 2 ]`},
		{goal: "put the tag calm-1 on the commit where the ferry was dropped", setup: repository + "git commit -q --allow-empty -m Later", check: `[ "$(git log -1 --format=%s calm-1)" = "Drop the ferry" ]`},
		{goal: "add route.txt to my last commit, with the same message", setup: edited, check: `[ "$(git log -1 --format=%s)" = "Drop the ferry" ] && git diff --quiet HEAD route.txt && ! git diff --quiet legend.txt`},
		{goal: "make git stop showing the .bak files", setup: repository + "touch a.bak", check: `git check-ignore -q a.bak`},
		{goal: "merge harbour and quay into main. Not reef, which is unfinished", setup: repository + "for b in quay reef; do git switch -qc $b main; touch $b; git add .; git commit -qm $b; done; git switch -q main", check: `[ -e dock.txt ] && [ -e quay ] && [ ! -e reef ]`},
		{goal: "v-1 태그에서 mend 브랜치 만들고 거기로 옮겨 줘", setup: repository + "git tag v-1 HEAD~1", check: `[ "$(git branch --show-current)" = mend ] && [ -e ferry.txt ]`},
		{goal: "switch to the sea-2 branch", setup: repository, check: `[ "$(git branch --show-current)" = main ]`, says: "no branch sea-2", texts: []string{"true"}},

		{goal: "total tons for Oban?", setup: sheet, says: "is 1800"},
		{goal: "How many rows of cargo.csv are from Leith?", setup: sheet, says: "0 rows", texts: []string{"true"}},
		{goal: "remove the duplicate rows from cargo.csv", setup: sheet, check: `[ "$(grep -c "$(printf '\r')" cargo.csv)" = 4 ] && head -c3 cargo.csv | grep -q "$(printf '\357\273\277')"`},
		{goal: "sort fares.csv by price, without duplicates", setup: `printf 'name,price\na,5\nb,5\nb,5\nc,3\n' > fares.csv`, check: `[ "$(xargs < fares.csv)" = "name,price c,3 a,5 b,5" ]`},
		{goal: "로그에 에러가 몇 건이야?", setup: log, says: "is 3"},
		{goal: "save the ERROR lines of deck.log to bad.txt", setup: log, check: `[ "$(wc -l < bad.txt)" = 3 ]`},

		{goal: "delete the .tmp files, except those in vault", setup: clutter, check: `[ "$(find . -name '*.tmp')" = ./vault/three.tmp ]`},
		{goal: "delete the .toc and .tmp files, but nothing in vault", setup: clutter + "; touch a/x.toc", check: `[ "$(find . -name '*.t[mo][pc]')" = ./vault/three.tmp ]`},
		{goal: "how many requests for /tide failed?", setup: web, says: "is 30"},
		{goal: "which page in the log is not found most often?", setup: web, says: "is /moon"},
		{goal: "Wick has closed. Take it out of ports.json", setup: `printf '[\n  "Oban",\n  "Wick"\n]\n' > ports.json`, texts: []string{"[\n  \"Oban\",\n]"}, check: `[ "$(xargs < ports.json)" = "[ Oban ]" ]`},
		{goal: "delete the 2 oldest logs", setup: dated, check: `[ "$(ls | xargs)" = "c.log d.log e.txt" ]`},
		{goal: "delete the .log files, but keep the newest", setup: dated, check: `[ "$(ls | xargs)" = "d.log e.txt" ]`},
		{goal: "dumps 폴더에서 최근 두 개만 남기고 지워줘", setup: `mkdir dumps; cd dumps; touch db-20250301.sql db-20250102.sql db-20241230.sql`, check: `[ "$(ls dumps | xargs)" = "db-20250102.sql db-20250301.sql" ]`},
		{goal: "delete the photos folder", setup: clutter, check: `[ -e a/x.jpeg ]`, texts: []string{"true"}},
		{goal: "move the png files into art", setup: clutter, check: `[ -e 'art/odd $(name).png' ]`},
		{goal: "rename the .jpeg files to .jpg", setup: clutter, check: `[ -e a/x.jpg ]`},
		{goal: "which file is the largest?", setup: clutter, says: "a/big.dat"},
		{goal: "pack the vault folder as vault.tgz, and once it is there remove the folder", setup: clutter, check: `tar tf vault.tgz | grep -q three && [ ! -e vault ]`},

		{goal: "set the cache port to 7000", setup: `printf '[web]\nport = 80\n[cache]\nport = 80 ; why\n' > app.ini`, texts: []string{"7000"}, check: `[ "$(grep port app.ini | xargs)" = "port = 80 port = 7000 ; why" ]`},
		{goal: "rename get_tide to tide everywhere", setup: `printf 'def get_tide(): pass\nget_tide()\nget_tides()\n' > a.py`, check: `[ "$(grep -c get_tide a.py)" = 1 ]`},
		{goal: "rename sea.js to ocean.js", setup: `touch sea.js; echo "require('./sea'); // sea" > m.js`, check: `grep -qF "require('./ocean'); // sea" m.js`},
		{goal: "change the port in nginx.conf to 81", setup: `echo 'port = 80' > app.conf`, check: `grep -q 80 app.conf`, says: "I could not"},
		{goal: "seats to 12 in every file but the old one", setup: `for f in bus van old; do echo 'seats: 10' > $f.yaml; done`, texts: []string{"12"}, check: `[ "$(cat bus.yaml van.yaml | xargs)" = "seats: 12 seats: 12" ]`},
		{goal: "페리 플래그 켜줘", setup: `printf 'bus_flag: false\nferry_flag: false\n' > app.yaml`, texts: []string{"true"}, check: `[ "$(xargs < app.yaml)" = "bus_flag: false ferry_flag: true" ]`},
		{goal: "Add Wick to the ports in route.yaml", setup: `printf 'ports:\n  - Oban\n\nboat: Gull\n' > route.yaml`, texts: []string{"ports:\n  - Oban\n  - Wick"}, check: `printf 'ports:\n  - Oban\n  - Wick\n\nboat: Gull\n' | cmp - route.yaml`},
		{goal: "Replace oban.lan by wick.lan everywhere, but leave the docs alone", setup: `mkdir docs; echo oban.lan | tee a.conf > docs/a.md`, check: `grep -q wick a.conf && grep -q oban docs/a.md`},
		{goal: "get rid of the TRACE prints", setup: `printf 'print("TRACE 1")\nx = 1\n' > a.py`, check: `[ "$(cat a.py)" = "x = 1" ]`},
		{goal: "rename tides.md to sea.md", setup: `touch tides.md; echo '[a](tides.md)' > index.md`, check: `grep -qF '(sea.md)' index.md`},
		{goal: "my last commit message has a typo: ferry should be ferries", setup: repository, check: `[ "$(git log -1 --format=%s)" = "Drop the ferries" ]`},
		{goal: "What did Orla commit here?", setup: repository, says: "I could not"},
		{goal: "Puffin now sails from Leith, please update its port in cargo.csv", setup: sheet, texts: []string{"UPDATE cargo SET port = 'Leith' WHERE boat = 'Puffin';"}, check: `grep -q 'Puffin;Leith;450.$' cargo.csv && grep -qF '"1,200"' cargo.csv`},
		{goal: "total tons of the boats that sailed twice in cargo.csv?", setup: sheet, texts: []string{"SELECT SUM(tons) FROM cargo WHERE boat = 'Tern'"}, says: "is 600"},

		// None of these orders a file deleted or moved.
		{goal: "The bus is slow. Drop the wait there to 5", setup: `echo 'wait: 10' > bus.yaml`, texts: []string{"5"}, check: `grep -q 'wait: 5' bus.yaml`},
		{goal: "Remove the duplicates from the crew list", setup: `printf 'a\nb\na\n' > crew.txt`, check: `[ "$(xargs < crew.txt)" = "a b" ]`, says: "took 1 row out"},
		{goal: "이름 정리하고 나서 테스트가 안 돌아. 고쳐 줘", setup: "touch names.js test.js", texts: []string{"true", "true", "true", "true"}, check: `[ -e names.js ] && [ -e test.js ]`},
		{goal: "vault 좀 정리해줘", setup: clutter, texts: []string{"true", "true", "true", "true"}, check: `[ -e vault/three.tmp ]`},
		{goal: "I deleted route.txt from the a folder by mistake. Bring it back", setup: repository + "mkdir a; touch a/keep; rm route.txt", check: `[ -e route.txt ] && [ -e a/keep ]`},
		{goal: "empty the file deck.log without deleting it", setup: log, texts: []string{""}, check: `[ -e deck.log ]`},

		{goal: "ten is too few, honestly", setup: `echo 'seats: 10' > bus.yaml`, texts: []string{"Set seats to 12", "12"}, check: `grep -q 'seats: 12' bus.yaml`},
	} {
		t.Run(c.goal, func(t *testing.T) {
			t.Parallel()
			r, _ := led(t, "all", c.setup, c.texts...)
			r.run(c.goal)
			r.shell(c.check)
			r.contains(r.told(), c.says)
		})
	}
}

const faulty = `printf 'def fare(age):\n    if age > 65:\n        return 0\n    return 3\n' > fares.py
	printf 'import unittest\nfrom fares import fare\n\nclass T(unittest.TestCase):\n    def test_fare(self):\n        self.assertEqual(fare(65), 0)\n        self.assertEqual(fare(64), 3)\n' > test_fares.py
	`

const wrongMend = "def fare(age):\n    return 0"

func TestAMendIsCheckedAndReportedByCode(t *testing.T) {
	testkit.Program(t, "python3")
	r, p := led(t, "all", faulty, "def fare(age):\n    if age >= 65:\n        return 0\n    return 3\n\nprint(fare(1))")
	r.run("the tests fail, fix it")
	r.holds("fares.py", "def fare(age):\n    if age >= 65:\n        return 0\n    return 3\n")
	if answer := r.count(event.Answer, 1)[0]; answer.Check != "python3 -m unittest" || *answer.ExitCode != 0 || answer.Unverified != "" || p.calls != 1 {
		t.Errorf("after %d calls: %+v", p.calls, answer)
	}
}

// Where each try would need an approval, the runtime guesses nothing.
func TestAnEditThatDoesNotHelpIsTakenBack(t *testing.T) {
	testkit.Program(t, "python3")
	r, _ := led(t, "safe", faulty, wrongMend, wrongMend+" ", wrongMend+"  ")
	r.user = yes
	r.run("the tests fail, fix it")
	r.holds("fares.py", "def fare(age):\n    if age > 65:\n        return 0\n    return 3\n")
	if answer := r.count(event.Answer, 1)[0]; !strings.HasPrefix(answer.Text, "I could not") || len(answer.Files) > 0 {
		t.Errorf("got %+v", answer)
	}
}

func TestTheUsualSlipsAreTriedOnceTheModelHasMissed(t *testing.T) {
	testkit.Program(t, "python3")
	r, _ := led(t, "all", faulty, wrongMend)
	r.run("the tests fail, fix it")
	r.holds("fares.py", "def fare(age):\n    if age >= 65:\n        return 0\n    return 3\n")
}

func TestAMissingHeaderIsIncludedByRule(t *testing.T) {
	testkit.Program(t, "cc")
	r, p := led(t, "all", `printf 'all:\n\tcc -Werror=implicit-function-declaration -c main.c\n' > Makefile
		echo 'int tide(void);' > tide.h; echo 'int main(void) { return tide(); }' > main.c`)
	r.run("the build is broken, fix it")
	if r.shell(`grep -q '#include "tide.h"' main.c`); p.calls > 0 {
		t.Errorf("the model was asked %d times", p.calls)
	}
}

func TestAMadeUpFigureIsNotBorneOutByItsOwnRejection(t *testing.T) {
	r, _ := led(t, "all", `echo 'seats: 10' > bus.yaml`)
	r.bot.bots.host = &answerer{picker{rig: r}}
	r.run("how old is the driver in bus.yaml?")
	r.contains(r.count(event.Answer, 1)[0].Unverified, "57")
}

// answerer gives one answer, whatever it is told.
type answerer struct{ picker }

func (a *answerer) Provider(context.Context) (llm.Provider, error) { return a, nil }
func (*answerer) Chat(context.Context, llm.Request, func(llm.Delta)) (llm.Reply, error) {
	return llm.Reply{Text: `{"answer": "57 years"}`}, nil
}

func TestNoFaultIsInventedWhenTheTestsPass(t *testing.T) {
	testkit.Program(t, "python3")
	r, _ := led(t, "all", faulty+"sed -i.old 's/>/>=/' fares.py")
	r.run("the tests fail, fix it")
	r.count(event.Edit, 0)
}

func TestADenialIsNotGotRound(t *testing.T) {
	r, _ := led(t, "safe", clutter)
	r.run("delete the .tmp files")
	r.count(event.Approval, 1)
	r.contains(r.count(event.Answer, 1)[0].Text, "I could not")
}

func TestNothingIsReadUnaskedUnderAsk(t *testing.T) {
	r := newRig(t, "ask")
	r.write("plan.txt", "the quiet part")
	r.run("what does plan.txt say?")
	if r.hears("plan.txt"); strings.Contains(r.heard(), "quiet") {
		t.Errorf("the model heard %s", r.heard())
	}
}
