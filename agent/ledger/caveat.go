package ledger

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// branching matches a passage of code that has more than one way through it.
var branching = regexp.MustCompile(`(?m)^[ \t]+(?:if|switch|case)\b.*[:{]$`)

// computing matches a command that filters or counts, so that a slip in it gives a plausible result.
var computing = regexp.MustCompile(`\||^(?:grep|rg|awk|sed|find|wc|jq|cut|python3? -c|node -e) `)

// Caveat says which part of a led run rests on the model's word alone, or nothing. No fact
// contradicts it, so the model is not asked again, but a small one is often wrong there.
func (l Ledger) Caveat(a Answer) phrase.Phrase {
	if slices.ContainsFunc(l.Deeds, func(d Deed) bool { return d.Trial.Verdict != "" }) {
		return phrase.Phrase{} // the work is peers', and git and the check have judged it
	}
	if check, current := l.LastCheck(); l.Goal.Kind == goal.Mend && check != nil && current && !check.Failed && !slices.ContainsFunc(l.Goal.Steps, func(s goal.Step) bool { return s.Kind == goal.Change }) {
		return phrase.Phrase{}
	}
	for i, d := range slices.Backward(l.Deeds) {
		step := l.Goal.Steps[min(d.step, len(l.Goal.Steps)-1)]
		lastOfStep := !slices.ContainsFunc(l.Deeds[i+1:], func(later Deed) bool { return later.step == d.step && later.OK() && later.Name != tools.NextStep })
		composed := d.Name == tools.TermSend && !d.IsCheck() && step.Kind != goal.Run && !l.spelt(d.Command)
		switch tool := d.Name.Tool(); {
		case !d.OK():
		case composed && (step.Kind >= goal.Change && d.Altered() || lastOfStep && computing.MatchString(d.Command)):
			return phrase.New("doubt.composed", "It rests on a command that the model made up, which nothing has checked: %s", tools.Brief(d.Command))
		case tool.Writes && step.Original != "" && !l.passedAfter(i) && !faithful(step):
			return phrase.New("doubt.restated", "The model took the request to mean: %s", tools.Brief(step.Text))
		case tool.Writes && unmet(d, step) != "":
			return phrase.New("doubt.proviso", "Nothing has checked this part of the request: %s", tools.Brief(unmet(d, step)))
		case tool.Writes && l.chosen(d) != "" && !l.passedAfter(i):
			return phrase.New("doubt.value", "The model chose the value: %s", tools.Brief(l.chosen(d)))
		case tool.Composes && !l.dictated(d) && (len(step.Literals()) == len(step.Paths) || d.Values()["sql"] != nil) && (step.Kind != goal.Mend || !l.passedAfter(i)):
			return phrase.New("doubt.unread", "The model wrote this change, and nothing has checked it: read the diff.")
		case tool.Writes && step.Proviso != "" && step.Kind == goal.Change && !honours(d, step):
			return phrase.New("doubt.proviso", "Nothing has checked this part of the request: %s", tools.Brief(step.Proviso))
		case tool.Writes && d.Values()["key"] != nil && !step.Korean() && folder.Likeness(step, keyEnd.FindString(string(d.Values()["key"]))) == 0:
			return phrase.New("doubt.setting", "The model guessed which setting is meant: %s", strings.Trim(string(d.Values()["key"]), `"`))
		case d.Name == tools.QueryTables && !slices.ContainsFunc(l.Deeds[:i], func(other Deed) bool { return other.step == d.step && other.Tabular && agree(other, d) }):
			return phrase.New("doubt.query", "It rests on a query that the model wrote, which no other count bears out.")
		case lastOfStep && l.Partial(d):
			return phrase.New("doubt.partial", "The figure may leave out a part of the question.")
		}
	}
	if l.readOffCode(a) {
		return phrase.New("doubt.reading", "The figure is the model's reading of the code, which nothing has run.")
	}
	return phrase.Phrase{}
}

// readOffCode reports whether an answer's figure can only have come from following code by eye.
func (l Ledger) readOffCode(a Answer) bool {
	computed := slices.ContainsFunc(l.Deeds, func(d Deed) bool { return d.OK() && d.Name != tools.FileRead && d.Name != tools.FileSearch })
	return l.Goal.Kind == goal.Question && !computed && !a.Earlier && !l.Goal.Has("where, line") && spoken.MatchString(listItem.ReplaceAllString(a.Text, "")) && branching.MatchString(a.Evidence)
}

// faithful reports whether a restated step has nearly all the words that the user wrote, and few others.
func faithful(s goal.Step) bool {
	original := goal.Parse(s.Original).Step
	shared := folder.Likeness(s, s.Original)
	return 4*shared >= 3*max(len(s.Topics()), len(original.Topics()), 1)
}

// keyEnd is a setting's own name, with that of its section.
var keyEnd = regexp.MustCompile(`(?:[^.]+\.)?[^.]+$`)

// honours reports whether a deed has minded a step's proviso: it names something to leave alone, which the deed
// has excepted or has no word of, or all that it spells out is in the call.
func honours(d Deed, s goal.Step) bool {
	done := string(d.JSON) + " " + strings.Join(d.Files, " ")
	if goal.Parse(s.Proviso).Has("other, rest, 다른, 나머지") && d.Values()["files"] != nil && !strings.Contains(done, `["all"]`) {
		return true
	} else if len(s.Spared) > 0 {
		return d.Values()["except"] != nil || d.Values()["only"] != nil || !slices.ContainsFunc(s.Kept().Topics(), func(topic string) bool {
			return !slices.Contains(s.Order().Topics(), topic) && slices.Contains(goal.Parts(done), topic)
		})
	}
	literals := goal.Parse(s.Proviso).Literals()
	return len(literals) > 0 && !slices.ContainsFunc(literals, func(word string) bool { return !strings.Contains(done, word) })
}

// spelt reports whether the goal itself gives a command, or the script that it runs.
func (l Ledger) spelt(command string) bool {
	return strings.Contains(l.Goal.Text, command) || slices.ContainsFunc(l.Goal.Paths, func(name string) bool {
		words := strings.Fields(command)
		return len(words) > 0 && strings.TrimPrefix(words[0], "./") == strings.TrimPrefix(name, "./")
	})
}

// dictated reports whether the goal has the whole text that a deed wrote.
func (l Ledger) dictated(d Deed) bool {
	var text string
	return json.Unmarshal(d.Values()["text"], &text) == nil && strings.Contains(strings.ToLower(l.Goal.Text), strings.ToLower(strings.TrimSpace(text)))
}

// passedAfter reports whether a deed mended a check that had failed.
func (l Ledger) passedAfter(i int) bool {
	before, _ := Ledger{Deeds: l.Deeds[:i]}.LastCheck()
	after, _ := l.LastCheck()
	return before != nil && before.Failed && !after.Failed
}
