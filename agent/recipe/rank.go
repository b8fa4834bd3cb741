package recipe

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/goal"
)

// ranks are the orders of files, with the words that ask for each.
var ranks = [][2]string{
	{"oldest", "oldest, earliest"},
	{"newest", "newest, latest, most recent"},
	{"largest", "largest, biggest, heaviest"},
	{"smallest", "smallest"},
}

var (
	cut       = regexp.MustCompile(`^(all but )?the (\d+) (oldest|newest|largest|smallest)$`)
	rankCount = regexp.MustCompile(`(?i)\b` + few + ` (?:\w+est|most recent)\b|(?:\w+est|most recent) ` + few + `\b|(\d\d?|` + strings.Join(koreanNumbers[1:], "|") + `) ?개(?:[^월]|$)`)
	datedName = regexp.MustCompile(`((?:19|20)\d\d)[-_.]?([01]\d)(?:[-_.]?([0-3]\d))?`)
)

// rankCut is the part of some files that a change is to take, as in "the 2 oldest" or "all but the 3 newest".
func rankCut(s goal.Step) []string {
	i := slices.IndexFunc(ranks, func(r [2]string) bool { return s.Has(r[1]) })
	if i < 0 || s.Kind < goal.Change {
		return nil
	}
	n, but := "1", ""
	if m := rankCount.FindStringSubmatch(s.Text); m != nil {
		n = digits(strings.Join(m[1:], ""))
	}
	if s.Has("keep, except, all but, leave, other than, apart from") || strings.Contains(s.Text, "빼고") {
		but = "all but "
	}
	return []string{but + "the " + n + " " + ranks[i][0]}
}

// taken is the part of some files that a rankCut gives. Any other text takes them all.
func taken(entries []files.Entry, part string) []files.Entry {
	m := cut.FindStringSubmatch(part)
	if m == nil {
		return entries
	}
	n, _ := strconv.Atoi(m[2])
	n = min(n, len(entries))
	if sortBy(entries, m[3]); m[1] != "" {
		return entries[n:]
	}
	return entries[:n]
}

// sortBy puts the first of a rank first. Where every name has a date, that is the file's age: a copy or a checkout resets its time.
func sortBy(entries []files.Entry, rank string) {
	date := func(e files.Entry) string {
		return strings.Join(append(datedName.FindStringSubmatch(path.Base(e.Path)), "")[1:], "")
	}
	dated := !slices.ContainsFunc(entries, func(e files.Entry) bool { return date(e) == "" })
	slices.SortStableFunc(entries, func(a, b files.Entry) int {
		if rank != "oldest" && rank != "smallest" {
			a, b = b, a
		}
		switch {
		case rank != "oldest" && rank != "newest":
			return cmp.Compare(a.Size, b.Size)
		case dated && date(a) != date(b):
			return strings.Compare(date(a), date(b))
		}
		return a.Modified.Compare(b.Modified)
	})
}
