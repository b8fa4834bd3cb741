package peer

import (
	"strings"
	"testing"
)

func isClaude1(name string) bool { return strings.EqualFold(name, "Claude1") }

var dones = map[string]Report{
	"DONE(Claude1, all good)":                          {"Claude1", "all good"},
	"DONE(all good)":                                   {"", "all good"},
	"DONE(fixed a, b)":                                 {"", "fixed a, b"},
	"DONE(Claude1)":                                    {"Claude1", ""},
	"DONE()":                                           {},
	"DONE":                                             {},
	"Done.":                                            {},
	"done(claude1,x)":                                  {"claude1", "x"},
	" Done ( Claude1 , spaced out ) \r\n":              {"Claude1", "spaced out"},
	"\ufeffDONE(Claude1, after a BOM)":                 {"Claude1", "after a BOM"},
	`DONE("Claude1", "quoted, twice")`:                 {"Claude1", "quoted, twice"},
	`DONE(Claude1, "a" and "b")`:                       {"Claude1", `"a" and "b"`},
	`'DONE(Claude1, it's fine)'`:                       {"Claude1", "it's fine"},
	"**DONE(Claude1, bold)**":                          {"Claude1", "bold"},
	"**DONE:** bold too":                               {"", "bold too"},
	"`DONE(Claude1, see `f()`)`.":                      {"Claude1", "see `f()`"},
	"DONE(<Claude1>, angled)":                          {"Claude1", "angled"},
	`DONE(name="Claude1", summary="keywords")`:         {"Claude1", "keywords"},
	"DONE(Claude1: a colon)":                           {"Claude1", "a colon"},
	"DONE(note: a colon)":                              {"", "note: a colon"},
	"DONE(Claude1, 1) one 2) two)":                     {"Claude1", "1) one 2) two"},
	"DONE(Claude1, sad :( face)":                       {"Claude1", "sad :( face"},
	"DONE(Claude1, never closed":                       {"Claude1", "never closed"},
	"DONE(Claude1, fixed f()":                          {"Claude1", "fixed f()"},
	"DONE(Claude1, one\ntwo)":                          {"Claude1", "one\ntwo"},
	"DONE(Claude1, short) and more after":              {"Claude1", "short\nand more after"},
	"DONE(Claude1): the summary outside":               {"Claude1", "the summary outside"},
	"DONE: Claude1, no brackets":                       {"Claude1", "no brackets"},
	"DONE - -1 is returned":                            {"", "-1 is returned"},
	"DONE[Claude1, square]":                            {"Claude1", "square"},
	"DONE（Claude1，검토 완료）":                              {"Claude1", "검토 완료"},
	"✅ DONE(Claude1, ticked)":                          {"Claude1", "ticked"},
	"bot-chat 'DONE(Claude1, said twice)'":             {"Claude1", "said twice"},
	"I read it all. DONE(Claude1, after a sentence)":   {"Claude1", "I read it all.\nafter a sentence"},
	"DONE(Claude1, Claude1 thinks DONE(x) is in here)": {"Claude1", "Claude1 thinks DONE(x) is in here"},
}

var notDones = []string{
	"", "halfway", "not done (yet)", "done with step 1, on to 2", "Donegal(x)", "UNDONE(x)", "DONE?",
	"Done (mostly) with step 1", "I will send DONE(Claude1, x) later",
}

func TestParseDone(t *testing.T) {
	for text, want := range dones {
		if got, ok := ParseDone(text, isClaude1); !ok || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, ok, want)
		}
	}
	for _, text := range notDones {
		if got, ok := ParseDone(text, isClaude1); ok {
			t.Errorf("%q was taken for a DONE: %q", text, got)
		}
	}
}

// Whatever stands in the brackets, it is a DONE of that tab and no letter is lost.
func FuzzParseDone(f *testing.F) {
	for text := range dones {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, ok := ParseDone(text, isClaude1); ok && got.Name != "" && !isClaude1(got.Name) {
			t.Errorf("%q names %q, which is no tab", text, got.Name)
		}
		got, ok := ParseDone("DONE(Claude1, "+text+")", isClaude1)
		want := keep(summaryIs.ReplaceAllString(strings.TrimSpace(text), ""), isWord)
		if !ok || got.Name != "Claude1" || keep(got.Summary, isWord) != want {
			t.Errorf("%q: got %q, %v", text, got, ok)
		}
	})
}

func FuzzParseStatus(f *testing.F) {
	f.Add("state=blocked:app=claude-code:kind=permission:msg=7ZWc6riA")
	f.Fuzz(func(t *testing.T, data string) {
		status, ok := ParseStatus(data)
		if ok && status.State != Unknown && new(State).UnmarshalText([]byte(status.State)) != nil {
			t.Errorf("%q gives the state %q", data, status.State)
		}
	})
}

func TestParseStatus(t *testing.T) {
	for data, want := range map[string]Status{
		"state=blocked:app=claude-code:kind=permission:msg=7ZWc6riA": {Blocked, "한글"},
		"state=error:msg=YQ==":  {State: Failed, Message: "a"},
		"state=done:msg=%%%":    {State: Done},
		"state=clear:app=codex": {},
	} {
		if got, ok := ParseStatus(data); !ok || got != want {
			t.Errorf("%q: got %q, %v", data, got, ok)
		}
	}
	for _, data := range []string{"", "?", "state=asleep", "state=done:id=subtask"} {
		if got, ok := ParseStatus(data); ok {
			t.Errorf("%q was taken for %q", data, got)
		}
	}
}
