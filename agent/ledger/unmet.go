package ledger

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
)

var (
	// qualifying matches a condition on files, and conditional one on anything.
	qualifying  = regexp.MustCompile(`(?i)\b(?:(?:files?|ones?|those) (?:that|which|whose|with|containing)|minus|except|unless|only if)\b.*`)
	conditional = regexp.MustCompile(`(?i)\b(?:if|unless|as long as|(?:commits?|rows?|lines?|ones?|entries|records?) (?:where|whose))\b(?:[^.;]|\.\S)*|\S*(?:[있없]으면|[이라다]면)\s(?:[^.]|\.\S)*`)
	// idle matches a condition that is only politeness, or that every recipe minds.
	idle     = regexp.MustCompile(`(?i)^if (?:you|possible|need|necessary|that|so\b|it (?:does ?n.t|does not) exist|it(?:.s| is) (?:missing|not there))|^없으면 만들`)
	ordering = regexp.MustCompile(`(?i)\b\w+est(?: \w+)? (?:first|on top)\b|\b(?:sorted|ordered) by \w+|\bin \w+ order\b|\b(?:de|a)scending\b|\S+ ?순(?:으로|서)\S*`)
)

// Ordering is the part of a step that asks for an order of rows, or "".
func Ordering(s goal.Step) string { return ordering.FindString(unquoted(s)) }

func unquoted(s goal.Step) string {
	for _, quoted := range s.Quoted {
		s.Text = strings.Replace(s.Text, quoted, "…", 1)
	}
	return s.Text
}

// unmet is a part of a step that narrows or orders its change, and for which a recipe's call has no slot.
func unmet(d Deed, s goal.Step) string {
	values, text := d.Values(), unquoted(s)
	has := func(slots ...string) bool {
		return slices.ContainsFunc(slots, func(slot string) bool { return values[slot] != nil })
	}
	switch condition := conditional.FindString(text); {
	case has("files") && !has("only", "except") && !leftOut(d, s) && qualifying.MatchString(text):
		return qualifying.FindString(text)
	case d.Name.Tool().Composes:
		return ""
	case condition != "" && !idle.MatchString(condition) && !has("only", "except", "where", "commit"):
		return condition
	case !has("only") && !strings.Contains(string(d.Name), "sort"):
		return Ordering(s)
	}
	return ""
}

// leftOut reports whether a call gives its files one by one, without the one that the step excepts by name.
func leftOut(d Deed, s goal.Step) bool {
	files := string(d.Values()["files"])
	spared := folder.Keep(s.Paths, func(name string) bool { return slices.Contains(s.Spared, name) })
	return len(spared) > 0 && !strings.ContainsAny(files, "*/") && files != `["all"]` && !slices.ContainsFunc(spared, func(name string) bool { return strings.Contains(files, name) })
}

// chosen is a setting's new value, if the goal does not spell it out and it is no mere switch.
func (l Ledger) chosen(d Deed) string {
	var a struct{ Key, To, Value string }
	if json.Unmarshal(d.JSON, &a) != nil || a.Key == "" {
		return ""
	}
	value := strings.Trim(a.To+a.Value, `"' `)
	if lower := strings.ToLower(value); goal.Among(lower, "true false yes no on off enabled disabled") || strings.Contains(strings.ToLower(l.Goal.Text), lower) {
		return ""
	}
	return value
}
