package team

import (
	"fmt"
	"strings"

	"agentzero/agent/prompt"
	"agentzero/agent/tools"
)

// say picks the words in the goal's language.
func (r *round) say(english, korean string) string {
	if r.Ledger.Goal.Korean() {
		return korean
	}
	return english
}

// report is the answer. Code writes it, from what git and the checks have shown.
func (r *round) report() string {
	var lines []string
	whole, left := len(r.plan.rest) == 0, false
	for _, m := range r.members {
		outcome, good := r.outcome(m)
		if winner := r.winner(m); winner != nil && winner != m {
			good = true
		}
		whole, left = whole && good, left || m.trial.Verdict != tools.Merged && m.tab != ""
		lines = append(lines, fmt.Sprintf("- %s: %s", prompt.Code(m.name()), outcome))
	}
	for _, rest := range r.plan.rest {
		lines = append(lines, "- "+r.say("Not done: ", "하지 않은 일: ")+prompt.Code(rest))
	}
	if r.lacksCheck() {
		whole, lines = false, append(lines, "- "+r.say("I found no test command: give one in backticks.", "테스트 명령을 찾지 못했습니다. 백틱으로 감싸 알려 주세요."))
	}
	title := r.say("Here is how the work came out:", "작업 결과입니다.")
	if !whole {
		title = r.say("I could not finish all of it.", "일부를 끝내지 못했습니다.")
	}
	text := title + "\n\n" + strings.Join(lines, "\n")
	if left {
		text += "\n\n" + r.say("What is not merged is still in its worktree, for you to review.", "병합하지 않은 작업은 워크트리에 남아 있어 검토할 수 있습니다.")
	}
	return text
}

func (r *round) outcome(m *member) (text string, good bool) {
	t := m.trial
	checked := r.say("no check has run", "검사는 실행하지 않았습니다")
	if t.Check != "" {
		checked = fmt.Sprintf(r.say("%s passes", "%s 통과"), prompt.Code(t.Check))
	}
	switch {
	case m.trouble != "":
		trouble, _, _ := strings.Cut(m.trouble, "\n")
		return r.say("not merged: ", "병합하지 않음: ") + prompt.Code(prompt.Clip(trouble, 80)), false
	case t.Verdict == tools.Merged:
		text, good = fmt.Sprintf(r.say("merged into %s (%s); %s", "%s에 병합(%s), %s"), prompt.Code(t.Onto), t.Sum, checked), true
	case t.Verdict == tools.Passed:
		text, good = fmt.Sprintf(r.say("ready, and not merged (%s); %s", "준비됨, 병합하지 않음(%s), %s"), t.Sum, checked), true
	case t.Verdict == tools.CheckFailed:
		text = fmt.Sprintf(r.say("not merged (%s): %s fails with exit status %d", "병합하지 않음(%s): %s 실패, 종료 상태 %d"), t.Sum, prompt.Code(t.Check), t.Status)
	case t.Verdict == tools.Conflict:
		text = fmt.Sprintf(r.say("not merged: it conflicts in %s", "병합하지 않음: %s에서 충돌"), prompt.Code(strings.Join(t.Conflicts, ", ")))
	default:
		text = r.say("it changed nothing", "바꾼 것이 없음")
	}
	switch returns := m.prompts - min(len(m.tasks), 1); {
	case returns == 1:
		text += r.say(". It was sent back once", ". 한 번 되돌려 보냄")
	case returns > 1:
		text += fmt.Sprintf(r.say(". It was sent back %d times", ". %d번 되돌려 보냄"), returns)
	}
	return text + ".", good
}
