// Package team is the routine of work for several peers: a worktree for each, the prompts, the wait,
// the checks, the sending back and the merges. The model only says who does what. It does no I/O:
// each round's calls follow from the ledger, and pass the gate like any other.
package team

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
)

// A goal past these limits is not read as one for a team.
const maxGoal, maxParts = 4000, 12

// plan is a goal as far as rules can read it. Every word of it is in a part, in the routine's words or in rest.
type plan struct {
	peers   []string
	parts   []part
	routine string   // the clauses about checking and merging
	rest    []string // what is to follow the merge, which is no peer's
	split   bool     // it leaves open who does what
}

// part is a piece of work, in the user's own words.
type part struct {
	start, end int
	text       string
	named      []string // the peers that its clause names
	sentence   int
}

func pattern(p string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + p) }

var (
	// joint ends a clause. Its first group belongs to the clause, and its second makes it the end of a sentence.
	joint   = pattern(`(\p{Hangul}(?:고|면|되|서)),? |([.!?]+(?:\s+|$)|\n\s*(?:[-*•]\s+|\d+[.)]\s+)?)|[,;:]\s+| (?:and|then|while|but|so)(?: then)? | & `)
	quoted  = regexp.MustCompile("`[^`]*`|\"[^\"]*\"|“[^”]*”|\\([^()]*\\)|\\./\\.\\.\\.")
	command = regexp.MustCompile("`([^`\n]+)`|\\b(?:make (?:tests?|check)|(?:npm|yarn|pnpm|cargo) test|go test(?: \\./\\.\\.\\.)?|pytest)\\b")
	word    = regexp.MustCompile(`[\pL\pN]+`)

	merging  = pattern(`\b(?:merg(?:e|ed|ing)|land|integrate|pick|(?:keep|take) (?:the (?:b|one)|whichever))|병합|머지|합쳐|합치`)
	noMerge  = pattern(`\b(?:not|never|no|without|don.?t|skip|hold off)(?: \w+){0,3} merg|\bI(?:.ll| will| can) merge|\bunmerged\b|(?:병합|머지|합치)\S* ?(?:하지|지|은 하지|는 하지)\S* ?(?:말|마|않)|(?:병합|머지) 없이`)
	checking = pattern(`\b(?:tests?|tested|checks?|build|green|pass\w*)\b|테스트|통과|검사|빌드`)
	apart    = pattern(`\bworktrees?\b|\b(?:own|separate) branch|워크트리`)
	// picking is a clause that merges what the peers have done, whatever else it says of that.
	picking  = pattern(`^(?:(?:and|then|please|finally) )*(?:merge|land|pick|keep) (?:both|them|it all|everything|whichever|their|only what|the (?:one|better|best|winner))\b`)
	owning   = pattern(`['’]s (?:work|branch|changes)`)
	dividing = pattern(`\b(?:split|divide|share|distribute)\b[^.]*\b(?:between|among|across)\b|나눠|나누어|분담`)
	rivalry  = pattern(`\b(?:whichever|the better|the best|winner|same (?:task|job)|each (?:try|have))\b|더 나은|같은 (?:작업|일)`)
	talking  = pattern(`\b(?:meeting|discuss|debate|agree|opinion|estimate|what|why|how)\b|회의|토론|의견`)

	// leading and trailing are the words that only hand a task over.
	leading  = pattern(`^(?:\W*(?:and|then|also|please|meanwhile|now|first|can you|could you|have|ask|get|let|tell|give|assign|hand|both|each|to|should|can|will|must|use|for|in parallel|at the same time|i want|i'd like)\b)*[\s:,]*`)
	trailing = pattern(`(?:\s+(?:goes|go|is|are|to|for|by))*[\s,;:]*$`)
)

// routineWords are all that a clause may have, besides names and fillers, to ask for nothing but the routine.
var routineWords = stemmed(`merge merged land integrate pick keep take test tested check build run pass green sure verify compare better best one both everything anything
work branch worktree separate own parallel once after before afterwards finally done finish finished ready main master back together result change ll review first
myself yet split divide share distribute between among job task two three same time without never ask assign meanwhile try go either whichever winner good fine wait until nothing break need skip hold off`)

var koreanRoutine = regexp.MustCompile(`^(?:테스트|통과|병합|머지|합[쳐치]|확인|검사|빌드|돌[려리]|실행|워크트리|브랜치|둘|다$|모두|전부|각각|각자|따로|동시에|[해하]|줘|주세요|보고|그리고|그다음|끝나|되면|결과|작업|나[눠누]|분담|더$|나은|쪽|것|[말마않])`)

func stemmed(words string) (stems []string) {
	for w := range strings.FieldsSeq(words) {
		stems = append(stems, goal.Stem(w))
	}
	return stems
}

func onlyRoutine(text string) bool {
	return !slices.ContainsFunc(word.FindAllString(command.ReplaceAllString(text, " "), -1), func(w string) bool {
		return !goal.IsFiller(w) && !slices.Contains(routineWords, goal.Stem(w)) && !koreanRoutine.MatchString(w)
	})
}

// read cuts a goal at its joints, and gathers the clauses into parts.
func read(text string, known []string) (p plan) {
	if len(text) > maxGoal {
		return p
	}
	// What is quoted has no joints and names nobody.
	masked := quoted.ReplaceAllStringFunc(text, func(q string) string { return strings.Repeat("_", len(q)) })
	mentions := mentionsIn(masked, known)
	p.split = dividing.MatchString(masked)
	var waiting []string // names whose task is yet to come
	start, sentence, mergedIn, joins := 0, 0, -1, false
	for _, at := range append(joint.FindAllStringSubmatchIndex(masked, -1), []int{len(text), len(text), -1, -1, -1, -1}) {
		end := max(at[0], at[3])
		c := part{start: start, end: end, sentence: sentence}
		for _, m := range mentions {
			if m.start >= start && m.start < end {
				c.named = folder.Unique(c.named, []string{m.peer})
			}
		}
		p.peers = folder.Unique(p.peers, c.named)
		clause := strings.TrimSpace(without(text, mentions, start, end))
		routine := merging.MatchString(clause) || checking.MatchString(clause) || apart.MatchString(clause)
		// "Claude: make the tests pass" has only the routine's words, and is a task.
		addressed := c.named != nil || waiting != nil && !p.split && (p.parts == nil || strings.HasSuffix(strings.TrimSpace(text[:start]), ":"))
		task := addressed && checking.MatchString(clause) && !merging.MatchString(clause) && !owning.MatchString(text[start:end])
		switch last := len(p.parts) - 1; {
		case routine && onlyRoutine(clause) && !task || picking.MatchString(clause):
			if p.routine, joins = p.routine+clause+". ", false; merging.MatchString(clause) {
				mergedIn = sentence
			}
		case onlyRoutine(clause) && !task && !command.MatchString(clause):
			waiting = folder.Unique(waiting, c.named)
		case c.named == nil && waiting == nil && mergedIn == sentence:
			p.rest = append(p.rest, leading.ReplaceAllString(clause, ""))
		case joins && !p.split && waiting == nil && p.parts[last].sentence == sentence && (c.named == nil || p.parts[last].named == nil):
			p.parts[last].end, p.parts[last].named = end, folder.Unique(p.parts[last].named, c.named)
		default:
			if !p.split {
				c.named = folder.Unique(waiting, c.named)
			}
			p.parts, waiting, joins = append(p.parts, c), nil, true
		}
		if start = at[1]; at[4] >= 0 {
			sentence++
		}
	}
	// In "give it to Claude and Codex", the last name has the task of the one before it.
	if last := len(p.parts) - 1; last >= 0 && !p.split && (p.parts[last].named != nil || len(p.parts) == 1) {
		p.parts[last].named = folder.Unique(p.parts[last].named, waiting)
	}
	for i, c := range p.parts {
		task := strings.Join(strings.Fields(without(text, mentions, c.start, c.end)), " ")
		if len(c.named) > 0 {
			task = trailing.ReplaceAllString(task, "")
		}
		p.parts[i].text = cmp.Or(leading.ReplaceAllString(task, ""), task)
	}
	return p
}

// forTeam reports whether the goal wants peers to change the project, and not only to talk.
func (p plan) forTeam(text string) bool {
	if len(p.peers) == 0 || len(p.parts) == 0 || len(p.parts) > maxParts {
		return false
	}
	return p.insists() || len(p.peers) > 1 && !talking.MatchString(text) &&
		slices.ContainsFunc(p.parts, func(c part) bool { return goal.Parse(c.text).Kind >= goal.Change })
}

// insists reports whether the goal itself speaks of merging or of worktrees.
func (p plan) insists() bool {
	return merging.MatchString(p.routine) || apart.MatchString(p.routine) || slices.ContainsFunc(p.parts, func(c part) bool { return apart.MatchString(c.text) })
}

// candidates are those who may get a part, the likeliest first. With all, each of them gets it.
func (p plan) candidates(i int, text string, load map[string]int) (peers []string, all bool) {
	c := p.parts[i]
	switch {
	case len(c.named) > 1:
		return c.named, true
	case p.split:
		least := slices.MinFunc(p.peers, func(a, b string) int { return load[a] - load[b] })
		return folder.Keep(p.peers, func(name string) bool { return load[name] == load[least] }), false
	case c.named == nil && rivalry.MatchString(text):
		return p.peers, true
	}
	near := c.named
	for _, other := range slices.Backward(p.parts[:i]) {
		near = folder.Unique(near, other.named)
	}
	return folder.Unique(near, p.peers), false
}
