package shell

import "regexp"

// Look is what the text before a resting cursor looks like.
type Look int

// The looks.
const (
	LikeOutput Look = iota
	LikePrompt      // of a shell or a REPL
	LikeChoice      // a y/n question, or "press Enter"
	LikeField       // "Name: ", which output can look like too
	LikeScreen      // a menu, an editor or nothing at all, which no line alone tells
	LikeSecret      // a password, or whether to trust a host
)

var looks = []struct {
	look    Look
	pattern *regexp.Regexp
}{
	{LikeSecret, regexp.MustCompile(`(?i)(pass(word|phrase|code)|\bPIN\b|verification code|암호|비밀번호)[^:]*(:\S[^:]*)*: ?$|\[fingerprint\]\)\? ?$`)},
	{LikeChoice, regexp.MustCompile(`(?i)[\[(] ?(\[?y(es)?\]?|예) ?[/,|] ?(\[?no?\]?|아니[오요])[^\])]*[\])][^\pL]*(\[\w+\])?[ :?]*$|\by(es)?/no?[ :?]*$|\? \((y|yes|n|no)\) ?$|press (enter|return|any key)\b.*$|^(rm|cp|mv): .*\? $`)},
	{LikePrompt, regexp.MustCompile(`([$>❯›»λ]|(^|[^#])#|(^|\D)%) $|^\S*[\w\\][$#>]$|^[A-Z]:\\.*>$|^(In \[\d+\]:|\((gdb|lldb|Pdb|dlv)\)) $|^➜ .* $`)},
	{LikeField, regexp.MustCompile(`[:?\])] ?$`)},
}

// LookOf judges the text before the cursor.
func LookOf(line string) Look {
	const longest = 400 // a prompt is short, and a line of output may be megabytes
	line = line[max(0, len(line)-longest):]
	for _, l := range looks {
		if l.pattern.MatchString(line) {
			return l.look
		}
	}
	return LikeOutput
}
