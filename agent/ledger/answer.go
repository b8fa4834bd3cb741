package ledger

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// Answer is a model's last word, with what it had to go by.
type Answer struct {
	Text     string
	Evidence string // all that it was told
	Earlier  bool   // an earlier goal of the conversation had calls, of which it may speak
	Stepwise bool   // it was led through the goal's steps, so the ledger knows which are done
}

const (
	changeVerbs = `created|made|wrote|written|deleted|removed|renamed|moved|copied|fixed|updated|changed|added|replaced|edited|modified|saved|set|committed|corrected|sorted|extracted|restored|merged|appended|stashed|reverted`
	workVerbs   = changeVerbs + `|ran|run|executed|installed|built|started|checked`
	koreanDid   = `(을 |를 )?(했|하였|되었|됐|완료)`
)

func claim(verbs, korean string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(I|we)('ve| have)? (just |now |successfully |also )*(` + verbs + `)\b|\b(has|have) (now )?been (successfully )?(` + verbs + `)\b|` + korean)
}

var (
	claimsWork = claim(workVerbs, `\btests (have )?(all )?(passed|failed)\b|\b(the|all) tests (are |do |did )?(not |all )?(pass|fail)(ing)?\b`+
		`|(실행|생성|삭제|설치|수정|복사|이동|변경|추가|작성|확인|완료)`+koreanDid+`|만들었|지웠|(테스트|빌드)\S* \S*(했|하였)`)
	claimsChange = claim(changeVerbs, `(생성|삭제|수정|복사|이동|변경|추가|작성|저장|커밋|교체|설정)`+koreanDid+`|만들었|지웠|바꿨|바꾸었|고쳤|옮겼`)
	// reportsChange is a claim only where a change was asked for: otherwise "was changed" tells of the past.
	reportsChange = regexp.MustCompile(`(?i)(^|[.!] )\W*(done|all done|all set|(successfully )?(` + changeVerbs + `))\b|\b(was|were|is|are) (now |successfully )*(` + changeVerbs + `)\b|\b(is|are) now\b|\bsuccessfully\b|완료`)
	claimsPass    = regexp.MustCompile(`(?i)\b(tests?|suite|build|checks?|everything) (now |all |are |is |have |has )*(pass(es|ed|ing)?|succeed(s|ed)|green|works?|successful)\b|\b(builds|compiles) (now|again|fine|successfully|cleanly)|(통과|성공)(했|합|하였|됩|됐)`)
	admits        = regexp.MustCompile(`(?i)\b(not|no|none|nothing|never|cannot|unable|fail\w*|errors?|missing|denied|refused|still|without|nobody|unchanged|already)\b|n['’]t\b|못|없|않|실패|오류|에러|안 [되됩돼됐]|거부`)

	figure   = regexp.MustCompile(`\d+(?:,\d{3})*(?:\.\d+)?`)
	spoken   = regexp.MustCompile(`(?:^|[^\w.#/:-])(\d+(?:,\d{3})*(?:\.\d+)?)`)
	listItem = regexp.MustCompile(`(?m)^\s*\d+[.)] `)
)

// Doubt says why the facts do not bear an answer out, or nothing. To say that something could not be done is never doubted.
func (l Ledger) Doubt(a Answer) phrase.Phrase {
	text := a.Text[:min(len(a.Text), 8<<10)]
	ran := slices.DeleteFunc(slices.Clone(l.Deeds), func(d Deed) bool { return d.Refused || d.Name == tools.NextStep })
	check, current := l.LastCheck()
	altered, wanted, admitted := slices.ContainsFunc(ran, Deed.Altered), l.Goal.Kind >= goal.Change, admits.MatchString(text)
	changed := claimsChange.MatchString(text) && l.Goal.Kind != goal.Question || wanted && reportsChange.MatchString(text) && !admitted
	switch {
	case len(ran) == 0 && claimsWork.MatchString(text) && (wanted || !a.Earlier && (l.Goal.Kind != goal.Question || !a.Stepwise)):
		return phrase.New("doubt.no_work", "It claims work, but no tool has run.")
	case changed && !altered && (wanted || len(ran) > 0 && len(l.Files) == 0 && l.Goal.Kind != goal.Run && !a.Earlier):
		return phrase.New("doubt.no_change", "It claims a change, but no file changed.")
	case wanted && !admitted && len(l.Deeds) > 0 && l.Deeds[len(l.Deeds)-1].Denied && claimsWork.MatchString(text):
		return phrase.New("doubt.denied", "It claims work, and does not say that its last step was denied.")
	case check != nil && check.Failed && !admitted && (claimsPass.MatchString(text) || l.Goal.Kind == goal.Mend):
		return phrase.New("doubt.check_failed", "The last check, %s, failed.", tools.Brief(check.Command))
	case l.unmerged() != "" && !admitted:
		return phrase.New("doubt.unmerged", "It does not say that the work of %s was not merged.", l.unmerged())
	case l.Goal.Kind == goal.Mend && claimsPass.MatchString(text) && !current && !admitted && !slices.ContainsFunc(ran, func(d Deed) bool { return d.Trial.Check != "" }):
		return phrase.New("doubt.unchecked", "No check has run since the last change.")
	case (len(ran) > 0 || a.Stepwise && slices.ContainsFunc(l.Deeds, misfired)) && !admitted && !slices.ContainsFunc(ran, l.informs):
		return phrase.New("doubt.all_failed", "Every command failed.")
	case a.Stepwise && !admitted && l.undone():
		return phrase.New("doubt.not_done", "Nothing shows that this was done: %s", tools.Brief(l.Goal.Steps[l.lacking()].Text))
	}
	if len(ran) > 0 || len(l.Goal.Paths) > 0 || a.Stepwise && (l.Goal.Has("how many, how much, total, here, this, my, our, we") || l.Step().Original != "") {
		if word := unfounded(text, a.Evidence); word != "" {
			return phrase.New("doubt.unfounded", "It names %s, which no result holds.", word)
		}
	}
	if !a.Stepwise || len(ran) == 0 || l.Step().Kind != goal.Question {
		return phrase.Phrase{}
	}
	if last := ran[len(ran)-1]; last.Gist != "" && !holds(text, last.Gist) {
		return phrase.New("doubt.result_unsaid", "The result is %s, which it does not say.", last.Gist)
	}
	return phrase.Phrase{}
}

func misfired(d Deed) bool {
	return d.Refused && !d.Denied && d.Name.Tool() != nil && d.Name.Tool().Writes
}

// unmerged is a tab whose last merge has failed, or "".
func (l Ledger) unmerged() string {
	last := map[string]bool{}
	for _, d := range slices.Backward(l.Deeds) {
		if d.Name != tools.WorkMerge || last[d.Args.Tab] {
			continue
		}
		if last[d.Args.Tab] = true; !d.OK() && d.Trial.Verdict != tools.NoChange {
			return d.Args.Tab
		}
	}
	return ""
}

// informs reports whether a deed gave something to answer from. A failing test does, and so does a program that the goal names.
func (l Ledger) informs(d Deed) bool {
	if !d.Failed || d.IsCheck() {
		return true
	}
	program, _, _ := strings.Cut(d.Command, " ")
	noMatch := d.Status != nil && *d.Status == 1 && slices.Contains([]string{"grep", "rg", "diff", "cmp", "pgrep", "test"}, program)
	return noMatch || l.Goal.Kind < goal.Change && strings.Contains(l.Goal.Text, path.Base(program))
}

// lacking is the first step that asks for more than facts, and is not known to be done.
func (l Ledger) lacking() int {
	for i, step := range l.Goal.Steps {
		did := slices.ContainsFunc(l.Deeds, func(d Deed) bool {
			return d.step == i && !d.Refused && d.Name != tools.NextStep && (d.OK() || step.Kind == goal.Run)
		})
		unsettled := i >= l.At && (step.Kind == goal.Change && (!did || len(l.Unused()) > 0 || !slices.ContainsFunc(l.Tried(), Deed.Altered)) || step.Kind == goal.Mend && !did)
		if step.Kind > goal.Question && (!did || unsettled) {
			return i
		}
	}
	return -1
}

func (l Ledger) undone() bool { return l.lacking() >= 0 }

func holds(text, gist string) bool {
	if _, err := strconv.ParseFloat(gist, 64); err == nil {
		return slices.ContainsFunc(figure.FindAllString(text, -1), func(said string) bool { return rounds(number(gist), said) }) ||
			slices.ContainsFunc(strings.Fields(strings.ToLower(text)), func(word string) bool { return strconv.Itoa(slices.Index(numerals, strings.Trim(word, ".,"))) == gist })
	}
	return strings.Contains(strings.ToLower(text), strings.ToLower(gist))
}

var numerals = strings.Fields("no one two three four five six seven eight nine ten")

func number(text string) float64 {
	n, _ := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64) // figure has matched it
	return n
}

// rounds reports whether a figure, to as many places as it is said with, is n.
func rounds(n float64, said string) bool {
	_, places, _ := strings.Cut(said, ".")
	return math.Abs(n-number(said)) <= 0.5001*math.Pow(10, -float64(len(places)))
}

// unfounded is the first figure or file in an answer that the model was never told. A figure may be rounded, or be a size in a larger unit.
func unfounded(text, evidence string) string {
	evidence = strings.ToLower(evidence)
	for _, name := range goal.Parse(text).Paths {
		if base := strings.ToLower(path.Base(name)); !strings.Contains(name, "*") && base[0] != '.' && strings.Contains(base, ".") && !strings.Contains(evidence, base) {
			return name
		}
	}
	var known []string
	for _, m := range spoken.FindAllStringSubmatch(listItem.ReplaceAllString(text, ""), 50) {
		said := m[1]
		if number(said) <= 1 || strings.Contains(evidence, said) && len(said) > 3 {
			continue
		}
		if known == nil {
			known = append(figure.FindAllString(evidence, -1), figure.FindAllString(strings.NewReplacer(",", " ", ".", " ").Replace(evidence), -1)...)
		}
		if !slices.ContainsFunc(known, func(k string) bool {
			return slices.ContainsFunc([]float64{1, 1e3, 1 << 10, 1e6, 1 << 20, 1e9, 1 << 30}, func(unit float64) bool { return rounds(number(k)/unit, said) })
		}) {
			return said
		}
	}
	return ""
}
