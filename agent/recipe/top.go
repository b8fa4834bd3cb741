package recipe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

// ranked is how many of the first places a ranking is asked for. Without it, that is one.
type ranked struct {
	Top string `json:"top,omitempty"`
}

func (r ranked) places() int {
	n, _ := strconv.Atoi(r.Top)
	return max(n, 1)
}

// runnersUp is how many to show after the first: those asked for, or else two, to compare it with.
func (r ranked) runnersUp() int {
	if n := r.places(); n > 1 {
		return n - 1
	}
	return 2
}

var (
	smallNumbers  = strings.Fields("zero one two three four five six seven eight nine ten")
	koreanNumbers = strings.Fields("영 한 두 세 네 다섯 여섯 일곱 여덟 아홉 열")
	few           = `(\d\d?|` + strings.Join(smallNumbers[2:], "|") + `)`
	topFew        = regexp.MustCompile(`(?i)\btop ` + few + `\b|\b(?:the|which|what|my|our) ` + few + ` (?:\w+est|most|least|\w+s (?:\w+ ){1,3}(?:\w+est|most|least))\b|` +
		`\b(?:largest|biggest|smallest|newest|oldest|longest) ` + few + `\b|상위 ?(\d\d?)|(?:가장|제일) (?:\S+ ){1,3}(\d\d?|` + strings.Join(koreanNumbers[2:], "|") + `) ?(?:개|명|가지|곳)`)
)

// topSlot holds the count in "the five largest" or "top 3", and is left out where there is none.
func topSlot(s goal.Step) tools.Slot {
	m := topFew.FindStringSubmatch(s.Text)
	if m == nil {
		return tools.Slot{Name: "top", Optional: true}
	}
	return tools.Pick("top", digits(strings.Join(m[1:], "")))
}

func digits(count string) string {
	if i := max(slices.Index(smallNumbers, strings.ToLower(count)), slices.Index(koreanNumbers, count)); i >= 0 {
		return strconv.Itoa(i)
	}
	return count
}
