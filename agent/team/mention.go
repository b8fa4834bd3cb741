package team

import (
	"regexp"
	"slices"
	"strings"
)

// mention is where a goal names a peer.
type mention struct {
	start, end int
	peer       string
}

// otherNames are what people also call the built-in profiles.
var otherNames = map[string]string{
	"claude": "claude code|클로드 코드|클로드", "codex": "코덱스", "gemini": "gemini cli|제미나이|제미니", "opencode": "오픈코드",
}

// attached follows a name and belongs to it: a possessive, or a Korean particle.
const attached = `(?:['’]s\b|(?:에게|한테|보고|더러|이랑|하고|[은는이가와과랑도의])[는도]?)?`

// inName matches what makes a name part of a longer one, such as CLAUDE.md or codex-cli.
var inName = regexp.MustCompile(`^(?:\w|[./\\-]\w)`)

// Names reports whether a goal names one of some peers.
func Names(goal string, peers []string) bool {
	return mentionsIn(goal[:min(len(goal), maxGoal)], peers) != nil
}

func mentionsIn(text string, known []string) (found []mention) {
	known = slices.Clone(known)
	slices.SortStableFunc(known, func(a, b string) int { return len(b) - len(a) })
	for _, peer := range known {
		names := strings.TrimPrefix(otherNames[strings.ToLower(peer)]+"|"+regexp.QuoteMeta(peer), "|")
		for _, at := range pattern(`(?:^|[^\w./\\-])(@?(?:`+names+`)`+attached+`)`).FindAllStringSubmatchIndex(text, -1) {
			taken := slices.ContainsFunc(found, func(m mention) bool { return m.start < at[3] && at[2] < m.end })
			if !taken && !inName.MatchString(text[at[3]:]) {
				found = append(found, mention{at[2], at[3], peer})
			}
		}
	}
	slices.SortFunc(found, func(a, b mention) int { return a.start - b.start })
	return found
}

// without is a span of the text, less its names.
func without(text string, mentions []mention, start, end int) (kept string) {
	for _, m := range mentions {
		if m.start >= start && m.start < end {
			kept, start = kept+text[start:m.start], min(m.end, end)
		}
	}
	return kept + text[start:end]
}
