package folder

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentzero/agent/goal"
	"agentzero/agent/table"
)

var (
	clock     = regexp.MustCompile(`\b\d{1,2}:\d\d\b`)
	isoDate   = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	datePart  = regexp.MustCompile(`^(?:19|20)\d\d(?:-\d\d){0,2}$`)
	family    = regexp.MustCompile(`(?i)\b([1-5])(?:xx|00s|00번대|00대)`)
	koreanDay = regexp.MustCompile(`(\d{1,2})월(?: ?(\d{1,2})일)?`)
	compared  = regexp.MustCompile(`(?i)(?:\b(over|above|more than|greater than|higher than|larger than|bigger than|longer than|slower than|older than|exceed\w*|after)|\b(under|below|less than|fewer than|lower than|cheaper than|younger than|before)|\b(at least)|\b(at most)) [$€£₩]?(\d[\d,]*(?:\.\d+)?(?:-\d\d-\d\d)?)` +
		`|(\d[\d,]*(?:\.\d+)?)(?:[^\d\s]{0,3}) ?(?:(넘|초과|보다 (?:큰|많|높|비싼))|(미만|보다 (?:작|적|낮|싼))|(이상|or (?:more|higher|above|over))|(이하|or (?:less|fewer|lower|below)))`)
)

// Conditions are those that a step sets on a table's rows, as table.Where takes them. They are
// found by the table's own values: a word that is a cell's value is a condition on that column.
func Conditions(t *table.Table, s goal.Step) (found []string) {
	text := s.Text
	for _, name := range s.Paths {
		text = strings.ReplaceAll(text, name, " ")
	}
	text, found = comparisons(t, s, text)
	if times := clock.FindAllString(text, 2); len(times) > 0 && slices.Contains(t.Columns, "time") {
		found = append(found, span(times, s)...)
		s.Names = Keep(s.Names, func(name string) bool { return !clock.MatchString(name) })
	}
	text = strings.NewReplacer("server error", "5xx", "client error", "4xx", "서버 에러", "5xx", "서버 오류", "5xx").Replace(text)
	// A web log has figures where people have words.
	if t.Log && slices.Contains(t.Columns, "status") && slices.Contains(t.Columns, "path") && !proper.MatchString(text) && !family.MatchString(text) {
		if strings.Contains(strings.ToLower(text), "not found") && occurs(t, "not found") == 0 {
			found, s.Quoted = append(found, "status is 404"), nil
		} else if s.Has("fail") && occurs(t, "fail") == 0 {
			found = append(found, "status >= 400")
		}
	}
	if m := family.FindStringSubmatch(text); m != nil && slices.Contains(t.Columns, "status") {
		return append(found, "status starts with "+m[1])
	}
	said := " " + strings.Join(goal.Parts(text), " ") + " "
	taken := map[string]bool{}
	// Where two columns have a value, the one that the step names has it, or else the one with fewer values.
	for _, name := range Ranked(t.Columns, func(c string) int { return 1 + Likeness(s, c) }) {
		column, _ := t.Column(name)
		groups := table.GroupBy(t.Rows, func(r table.Row) string { return r.Cell(column) })
		if (name == "message" || name == "time") && t.Log || t.Numeric(column) && Likeness(s, name) == 0 && !goal.Among(strings.ToLower(name), "status code year") && !identifies(t, name, s) {
			continue
		}
		for _, g := range First(groups, maxEntries) {
			words := strings.Join(goal.Parts(g.Value), " ")
			spelt := words != "" && !goal.IsFiller(g.Value) && strings.Contains(said, " "+words+" ") && (len(words) > 1 || slices.Contains(s.Tokens, g.Value))
			if strings.ContainsAny(g.Value, "/.:") {
				spelt = slices.Contains(s.Tokens, g.Value)
			}
			meant := g.Value[0] > 127 && strings.Contains(text, g.Value) || s.Korean() && len(words) > 2 && !t.Numeric(column) && s.Has(words) ||
				g.Value == "WARN" && s.Has("warning")
			if (spelt || meant || slices.Contains(s.Tokens, g.Value) && g.Value == strings.ToUpper(g.Value) && len(g.Value) > 1 && name == "method") && !taken[words] {
				relation := " is "
				if slices.Contains(s.Spared, g.Value) || regexp.MustCompile(`(?i)(?:\bnot|n't|\bnon-?) ?(?:\w+ )?`+regexp.QuoteMeta(g.Value)).MatchString(text) {
					relation = " is not "
				}
				found, taken[words] = append(found, name+relation+g.Value), true
			}
		}
		if len(groups) > 0 && isoDate.MatchString(groups[0].Value) && !slices.ContainsFunc(found, func(c string) bool { return strings.HasPrefix(c, name+" ") }) {
			found = append(found, period(name, groups[0].Value[:4], s, text)...)
		}
		if len(groups) > 0 && (groups[0].Value == "true" || groups[0].Value == "false") && (Likeness(s, name) > 0 || s.Has("in"+name+", un"+name)) {
			found = append(found, fmt.Sprint(name, " is ", !s.Has("in"+name+", un"+name+", not "+name+", t "+name+", no longer "+name)))
		}
		if Likeness(s, name) > 0 && s.Has("missing, empty, blank, without, filled, no "+name) && !t.Log && (!s.Has("without") || !s.Has("column")) {
			found = append(found, name+" is "+table.Empty)
		}
	}
	return Unique(found, phrases(t, s, found))
}

// identifies reports whether a column's figures name its rows, and a step has a figure that is long enough to be no count or year.
func identifies(t *table.Table, column string, s goal.Step) bool {
	return IsID(t, column) && slices.ContainsFunc(s.Numbers, func(n string) bool { return len(n) > 2 && !datePart.MatchString(n) })
}

// span is the conditions of "between 9:00 and 9:30", "after 9:00" or "at 9:00".
func span(times []string, s goal.Step) []string {
	for i, t := range times {
		times[i] = strings.Repeat("0", 2-strings.IndexByte(t, ':')) + t
	}
	switch {
	case len(times) == 2 && strings.HasSuffix(times[1], "9"):
		return []string{"time >= " + times[0], "time <= " + times[1] + ":59"}
	case len(times) == 2:
		return []string{"time >= " + times[0], "time < " + times[1]}
	case s.Has("after, since"):
		return []string{"time >= " + times[0]}
	case s.Has("before, until"):
		return []string{"time < " + times[0]}
	case s.Has("hour"):
		return []string{"time starts with " + times[0][:3]}
	}
	return []string{"time starts with " + times[0]}
}

// comparisons takes "over 100" out of the text, for the column that it is likeliest to be about.
func comparisons(t *table.Table, s goal.Step, text string) (rest string, found []string) {
	for _, m := range compared.FindAllStringSubmatch(text, 2) {
		limit, words := strings.ReplaceAll(strings.TrimRight(m[5]+m[6], ","), ",", ""), slices.Concat(m[1:5], m[7:11])
		relation := []string{">", "<", ">=", "<="}[slices.IndexFunc(words, func(w string) bool { return w != "" })%4]
		fitting := Keep(t.Columns, func(name string) bool {
			column, _ := t.Column(name)
			return isoDate.MatchString(limit) == isoDate.MatchString(t.Rows[0].Cell(column)) && (isoDate.MatchString(limit) || t.Numeric(column) && !IsID(t, name))
		})
		// The nearest words decide: "total amount of orders with quantity over 5".
		at := strings.Index(text, m[0])
		near := goal.Parse(strings.ToValidUTF8(text[max(at-16, 0):min(at+len(m[0])+8, len(text))], "")).Step
		if best := Best(fitting, func(name string) int { return 1 + 2*Likeness(near, name) + Likeness(s, name) }); len(best) > 0 {
			found, text = append(found, fmt.Sprintf("%s %s %s", best[len(best)-1], relation, limit)), strings.Replace(text, m[0], " ", 1)
		}
	}
	return text, found
}

// IsID reports whether a column's figures only name things, so that nobody would add them up.
func IsID(t *table.Table, column string) bool {
	if i, _ := t.Column(column); len(t.Rows) > 4 {
		first, _ := table.Number(t.Rows[0].Cell(i))
		if t.Rows[3].Cell(i) == table.Format(first+3) && t.Rows[len(t.Rows)-1].Cell(i) == table.Format(first+float64(len(t.Rows)-1)) {
			return true
		}
	}
	return slices.ContainsFunc(goal.Parts(column), func(part string) bool {
		return slices.Contains([]string{"id", "no", "zip", "year", "hour", "status", "phon", "번호"}, part)
	})
}

// monthDays match each month's name, with a day before or after it.
var monthDays = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, month := range goal.Months {
		patterns = append(patterns, regexp.MustCompile(`(?i)(?:\b(\d{1,2})(?:st|nd|rd|th)? (?:of )?)?\b(?:`+month+`|`+month[:3]+`)\b(?: (\d{1,2})(?:st|nd|rd|th)?\b)?`))
	}
	return patterns
})

func period(column, year string, s goal.Step, text string) []string {
	prefix := ""
	for _, token := range s.Tokens {
		if datePart.MatchString(token) && strings.Contains(text, token) {
			prefix, year = token, token[:4]
		}
	}
	for i, month := range goal.Months {
		if m := monthDays()[i].FindStringSubmatch(text); m != nil && (month != "may" || strings.Contains(m[0], "May")) {
			prefix = strings.TrimSuffix(fmt.Sprintf("%s-%02d-%02s", year, i+1, m[1]+m[2]), "-00")
		}
	}
	if m := koreanDay.FindStringSubmatch(text); m != nil {
		prefix = strings.TrimSuffix(fmt.Sprintf("%s-%02s-%02s", year, m[1], m[2]), "-00")
	}
	if prefix == "" {
		return nil
	}
	return []string{column + " starts with " + prefix}
}

// phrases are what a step quotes or names that no cell equals. Each must be somewhere on the line.
func phrases(t *table.Table, s goal.Step, found []string) (more []string) {
	known := strings.ToLower(strings.Join(slices.Concat(found, t.Columns, s.Paths, s.Targets), "\n"))
	for _, phrase := range Unique(s.Quoted, s.Names) {
		lower := strings.ToLower(phrase)
		if !strings.Contains(known, strings.TrimSuffix(lower, "s")) && (slices.Contains(s.Quoted, phrase) || goal.IsIdentifier(phrase) && t.Log || serial.MatchString(phrase) || !goal.IsAcronym(phrase) && occurs(t, lower) > 0) {
			more = append(more, table.Line+" has "+phrase)
		}
	}
	// A place, a level or a status that no row has must give no rows, and not all of them.
	for _, m := range proper.FindAllStringSubmatch(s.Text, -1) {
		word := m[1] + m[2]
		if m[3] != "" && slices.Contains(t.Columns, "status") && t.Log || m[4] != "" && slices.Contains(t.Columns, "level") {
			word = m[3] + m[4]
		}
		lower := strings.ToLower(word)
		if word != "" && !goal.IsFiller(word) && !strings.Contains(known+strings.ToLower(strings.Join(more, " "))+strings.Join(goal.Months, " ")+common, goal.Stem(lower)) {
			if m[3] != "" {
				more = append(more, "status is "+word)
			} else if m[4] != "" || occurs(t, lower) > 0 || !t.Log || m[2] != "" {
				more = append(more, table.Line+" has "+word)
			}
		}
	}
	return more
}

var serial = regexp.MustCompile(`^(?:[A-Za-z]{1,4}-?\d{2,}|\d+(?:\.\d+){3})$`)

var proper = regexp.MustCompile(`[a-z,] ([A-Z][a-z]+)\b|\b([A-Z]{4,})\b|\b([45]\d\d)s?\b|\b(fatal|critical)\b`)

// common are capitalised words that name no value.
const common = " http json html korean english monday tuesday wednesday thursday friday saturday sunday nginx apache excel"

func occurs(t *table.Table, lower string) (n int) {
	for _, row := range t.Rows {
		if strings.Contains(strings.ToLower(row.Text), lower) {
			n++
		}
	}
	return n
}

// Wording are further conditions that a step's plain words might set on a log: those that
// some of the rows that are left hold, and others do not.
func Wording(name string, t *table.Table, s goal.Step, conditions []string) (more []string) {
	rows, _ := t.Where(conditions)
	left := &table.Table{Rows: rows}
	known := goal.Parts(strings.Join(slices.Concat(conditions, t.Columns, []string{name, "log request time most first last"}), " "))
	for _, topic := range s.Topics() {
		if n := occurs(left, topic); len(topic) > 2 && n > 0 && n < len(rows) && !slices.Contains(known, topic) {
			more = append(more, table.Line+" has "+topic)
		}
	}
	return more
}

// synonyms are what people call the columns that a log is given.
var synonyms = map[string]string{
	"ip": "client address visitor host who attacker", "path": "page url endpoint route resource", "status": "code response", "message": "error warning problem reason",
	"ms": "slow fast latency duration time took long", "bytes": "size traffic transfer", "date": "day", "hour": "time", "component": "service module logger", "level": "severity", "user": "who account username",
}

// ColumnLikeness is how well a step's words name a column.
func ColumnLikeness(t *table.Table, s goal.Step, column string) int {
	n := 2 * Likeness(s, column)
	if t.Log && s.Has(strings.ReplaceAll(synonyms[column], " ", ",")) || t.Log && column == "ms" && s.Has("slowest, fastest, longest") {
		n++
	}
	return n
}
