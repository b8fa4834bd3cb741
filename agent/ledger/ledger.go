// Package ledger keeps what a run has really done, and from that alone says how far
// its goal has come and whether an answer is borne out. It does no I/O.
package ledger

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

// Changes is what a step did on disk. Text is empty if nobody looked, as after plain reading.
type Changes struct {
	Files []string
	Text  string
	Blind bool // no checkpoint could be taken, so Files says nothing
}

// Deed is a call that has had its result.
type Deed struct {
	tools.Call
	Tab     string // that had its job
	Command string // what was typed, if it was a job
	Output  string
	Status  *int
	Took    time.Duration
	Failed  bool
	Denied  bool // by the user, or for want of one
	Refused bool // it did not run
	Changes
	tools.Finding
	Objection string // of an edit that was taken back: the first thing that the compiler said against it
	step      int
}

// OK reports whether the call ran and did not fail.
func (d Deed) OK() bool { return !d.Failed && !d.Refused }

var (
	checking = regexp.MustCompile(`(?:^|&& |; )(?:\w+=\S+ )*(?:make(?: -\S+)*(?: (?:tests?|check|build|all|lint))?(?: 2>&1)?$|(?:go|cargo) (?:test|build|vet|check)\b|(?:npm|yarn|pnpm) (?:run )?(?:test|build|lint)\b|` +
		`(?:python3? -m )?(?:pytest|unittest)\b|node --test\b|(?:mvn|gradle|\./gradlew|dotnet) (?:test|build|verify)\b|ctest\b|tsc\b|(?:(?:ba)?sh |python3? |node |\./)[\w./-]*(?:test|check|build)[\w./-]*)`)
	// elsewhere matches a command whose work need not show in the workspace's files.
	elsewhere = regexp.MustCompile(`\b(?:git|gh|p?kill(?:all)?|fuser|Stop-Process|docker|podman|kubectl|systemctl|service|ssh|scp|rsync|curl|sudo|apt|apt-get|brew|pip3?|npm|crontab|export|cd|psql|mysql|redis-cli|tmux)\b|[\s>=](?:/[a-ce-z]|/d[^e]|~|\.\./|\$HOME)|^\./`)
)

// IsCheck reports whether the deed ran a project's tests or its build.
func (d Deed) IsCheck() bool {
	return !d.Refused && d.Name == tools.TermSend && (d.Check || checking.MatchString(d.Command))
}

// Altered reports whether the deed changed something, as far as can be told.
func (d Deed) Altered() bool {
	if d.Refused || d.IsCheck() {
		return false
	}
	return len(d.Files) > 0 || !d.Failed && (d.Name.Tool().Writes || d.Text != "" && (d.Blind || d.Name != tools.TermSend || elsewhere.MatchString(d.Command)))
}

// Ledger is one run's. Its zero value has no goal.
type Ledger struct {
	Goal  goal.Goal
	Deeds []Deed
	At    int      // the step in hand; past the last once all are done
	Files []string // that the run has changed
}

// New starts the ledger of a goal.
func New(text string) Ledger { return Ledger{Goal: goal.Parse(text)} }

// Done reports whether every step has been done.
func (l Ledger) Done() bool { return l.At >= len(l.Goal.Steps) }

// Step is the one in hand, or the last.
func (l Ledger) Step() goal.Step { return l.Goal.Steps[min(l.At, len(l.Goal.Steps)-1)] }

// Tried are the deeds of the step in hand.
func (l Ledger) Tried() []Deed {
	return folder.Keep(l.Deeds, func(d Deed) bool { return d.step == l.At })
}

// Add notes a deed, and goes on to the next step if it settles this one.
func (l *Ledger) Add(d Deed) {
	d.step = l.At
	if n := len(l.Deeds); d.Name == tools.PutBack && d.OK() && n > 1 {
		// The edit and its check are as if they had never been, but for the try that they used up.
		objections := folder.Keep(strings.Split(l.Deeds[n-1].Output, "\n"), folder.Compiled.MatchString)
		d, l.Deeds, l.Files = l.Deeds[n-2], l.Deeds[:n-2], nil
		d.Objection = append(objections, "")[0]
		d.Refused, d.Changes, d.Finding = true, Changes{}, tools.Finding{}
		for _, kept := range l.Deeds {
			l.Note(kept.Files)
		}
	}
	switch {
	case l.Done() || !d.OK():
	case d.Name == tools.Restate:
		var said tools.Restatement
		_ = json.Unmarshal(d.JSON, &said) // it was checked as one
		l.Goal = l.Goal.Restated(l.At, said.Plain, strings.TrimPrefix(said.File, tools.NoFile))
		return
	case d.Name == tools.FileRead:
		l.Goal.Steps = slices.Clone(l.Goal.Steps)
		l.Goal.Steps[l.At] = l.Step().About(strings.Trim(string(d.Values()["path"]), `"`))
	}
	l.Deeds = append(slices.Clip(l.Deeds), d)
	if !l.Done() && l.settles(d) {
		l.At++
	}
}

// Note takes in changed files, and reports whether any is new.
func (l *Ledger) Note(files []string) bool {
	before := len(l.Files)
	l.Files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.Files, files))))
	return len(l.Files) > before
}

func (l Ledger) settles(d Deed) bool {
	step, last := l.Step(), l.At == len(l.Goal.Steps)-1
	switch {
	case d.Name == tools.NextStep:
		return true
	case d.Refused:
		return false
	}
	switch step.Kind {
	case goal.Question:
		computed := d.Name.Tool().Cues != nil && d.Data != "" && (d.Data != "0\n" || d.Name == tools.QueryTables) && !l.Partial(d)
		return d.IsCheck() && !last || d.OK() && (computed && !l.Listing() || !last && l.Goal.Steps[l.At+1].Kind != goal.Question)
	case goal.Run:
		ran := d.Command != "" && (d.Status == nil || *d.Status != 126 && *d.Status != 127)
		return ran && len(l.unused(step.Paths)) == 0 && (d.OK() || d.IsCheck() && (last || l.Goal.Steps[l.At+1].Kind == goal.Question))
	case goal.Change, goal.Unclear:
		return d.OK() && d.Altered() && (step.Kind == goal.Change || d.Name.Tool().Writes) && len(l.Unused()) == 0 && !l.Listing() && d.Left == ""
	case goal.Mend:
		return d.IsCheck() && d.OK() && slices.ContainsFunc(l.Deeds, Deed.Altered)
	}
	return false
}

var conjunction = regexp.MustCompile(`\band (?:\S+ )*?(?:to|the \w+ of) |(?:[로은는을를] \S+|로)(?:,|하고|이고) `)

// Listing reports whether the step lists more things to do than it has had calls, as in "debug to false and colour to true".
func (l Ledger) Listing() bool {
	step := l.Step()
	return max(strings.Count(step.Text, " to ")+strings.Count(step.Text, "로"), strings.Count(step.Text, "는 ")+strings.Count(step.Text, "은 ")) > 1 && step.Kind == goal.Change &&
		len(conjunction.FindAllString(step.Text, -1)) >= len(folder.Keep(l.Tried(), Deed.OK))
}

// Unused is what the step spells out, and nothing that worked for it has made use of.
func (l Ledger) Unused() []string {
	step := l.Step()
	unused := l.unused(step.Literals())
	for _, demand := range demands {
		met := func(d Deed) bool { return d.OK() && demand.met.MatchString(string(d.Name)+" "+d.Command) }
		if step.Orders(demand.words) && !step.Has(demand.unless) && !slices.ContainsFunc(l.Tried(), met) && slices.ContainsFunc(l.Tried(), func(d Deed) bool { return d.Name.Tool().Cues != nil }) {
			unused = append(unused, demand.what)
		}
	}
	return unused
}

// demands are what a step often asks for beside something else, with no joint between them: "commit this on a new branch".
var demands = []struct {
	what, words, unless string
	met                 *regexp.Regexp
}{
	{"the commit", "commit", "last commit, latest commit, current commit, that commit, the commit, a commit, t commit, not commit, before commit, was committed, got committed, commit undo, my commit, recent commit, previous commit, next commit, without commit", regexp.MustCompile(`git (?:commit|revert|cherry-pick|merge|reset)`)},
	{"the new branch", "new branch", "", regexp.MustCompile(`git (?:switch|checkout|branch)`)},
	{"the deleting", "and delete, and remove, and drop, then delete, then remove, and get rid", "", regexp.MustCompile(`delete|\brm |branch -[dD]|sort_lines|replace_`)},
}

func (l Ledger) unused(words []string) []string {
	var used strings.Builder
	for _, d := range l.Deeds {
		if !d.Refused && (d.step == l.At && (d.OK() || l.Step().Kind != goal.Change) || len(d.Files) > 0) {
			used.WriteString(string(d.JSON) + d.Command + strings.Join(d.Files, " "))
			if d.Altered() {
				used.WriteString(d.Output)
			}
		}
	}
	all := strings.ToLower(strings.NewReplacer(`\"`, `"`, " ", "").Replace(used.String()))
	return folder.Keep(words, func(word string) bool {
		return !strings.Contains(all, strings.ToLower(strings.ReplaceAll(strings.Trim(strings.TrimPrefix(word, "./"), "*/"), " ", "")))
	})
}

// LastCheck is the last test or build that ran, and whether nothing was changed after it.
func (l Ledger) LastCheck() (check *Deed, current bool) {
	current = true
	for i, d := range slices.Backward(l.Deeds) {
		if d.IsCheck() {
			return &l.Deeds[i], current
		}
		current = current && len(d.Files) == 0 && (!d.Altered() || strings.HasPrefix(d.Command, "git "))
	}
	return nil, false
}

// Found is what the last call that gave anything gave.
func (l Ledger) Found() tools.Finding {
	for _, d := range slices.Backward(l.Deeds) {
		switch {
		case !d.OK():
		case d.Data != "" || d.Paths != nil:
			return d.Finding
		case d.Command != "" && d.Output != "" && !d.Check:
			return tools.Finding{Data: d.Output}
		}
	}
	return tools.Finding{}
}

var (
	failing   = regexp.MustCompile(`(?m)^\W*(?:FAIL|ERROR|not ok|✖)|\berror\b`)
	unbuilt   = regexp.MustCompile(`\.(?:go|c|h|cc|cpp|rs):\d+:\d+: |undefined reference|\berror: |(?:Syntax|Indentation|Import|ModuleNotFound|Name|Reference|Attribute)Error|Cannot find module`)
	faultLine = regexp.MustCompile(`\.(?:go|c|h|cc|cpp|rs):(\d+):\d+: `)
)

// Futile reports whether the last deeds were an edit and a check that is no better for it: it has no fewer
// failures, its compiler gets no further, and it has not just begun to build.
func (l Ledger) Futile() bool {
	n := len(l.Deeds)
	if n < 3 || !l.Deeds[n-1].IsCheck() || !l.Deeds[n-1].Failed || l.Deeds[n-2].After == "" || l.Step().Kind != goal.Mend {
		return false
	}
	before, _ := Ledger{Deeds: l.Deeds[:n-2]}.LastCheck()
	if before == nil {
		return false
	}
	was, is := before.Output, l.Deeds[n-1].Output
	if unbuilt.MatchString(was) != unbuilt.MatchString(is) {
		return unbuilt.MatchString(is)
	}
	reached := func(output string) float64 { return number(append(faultLine.FindStringSubmatch(output), "0", "0")[1]) }
	fewer := len(failing.FindAllString(was, -1)) - len(failing.FindAllString(is, -1))
	return before.Failed && (fewer < 0 || fewer == 0 && reached(is) <= reached(was)) || !before.Failed
}

// Repeats reports whether the last two deeds were one command, with one result.
func (l Ledger) Repeats() bool {
	n := len(l.Deeds)
	if n < 2 {
		return false
	}
	a, b := l.Deeds[n-2], l.Deeds[n-1]
	return a.Command == b.Command && a.Args.Tab == b.Args.Tab && a.Output == b.Output && a.Failed == b.Failed && len(b.Files) == 0 && a.step == b.step
}

// Progress reports whether the last deed got the run further: it changed something,
// checked a change, or read a file in a way that no earlier deed had.
func (l Ledger) Progress() bool {
	if len(l.Deeds) == 0 {
		return false
	}
	d, before := l.Deeds[len(l.Deeds)-1], Ledger{Deeds: l.Deeds[:len(l.Deeds)-1]}
	if d.IsCheck() {
		_, current := before.LastCheck()
		return !current
	}
	fresh := !slices.ContainsFunc(before.Deeds, func(b Deed) bool { return b.Identity() == d.Identity() })
	return len(d.Files) > 0 || fresh && d.OK() && (d.Altered() || d.Name == tools.FileRead)
}
