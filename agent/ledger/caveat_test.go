package ledger

import (
	"testing"

	_ "agentzero/agent/recipe"
	"agentzero/agent/tools"
)

func figured(name tools.Name, args, output, gist string) Deed {
	return Deed{Call: tools.Call{Name: name, JSON: []byte(args)}, Output: output, Finding: tools.Finding{Gist: gist, Data: gist + "\n", Tabular: true}}
}

func TestCaveats(t *testing.T) {
	const narrow = "how many orders in orders.csv are unpaid?"
	all, unpaid := figured("count_rows", `{"in":"orders.csv"}`, "12 rows", "12"), figured("count_rows", `{"in":"orders.csv","where":"state is unpaid"}`, "5 rows", "5")
	query := func(gist string) Deed { return figured(tools.QueryTables, `{"sql":"SELECT 1"}`, "n is "+gist, gist) }
	written := func(text string) Deed {
		d := wrote("a.txt")
		d.JSON = tools.JSON(tools.Values{"text": tools.JSON(text)})
		return d
	}
	did := func(name tools.Name, args string) Deed {
		d := wrote("a.ini")
		d.Call = tools.Call{Name: name, JSON: []byte(args)}
		return d
	}
	seats := func(to string) []Deed { return []Deed{did("set_value", `{"key":"seats","in":"a.ini","to":"`+to+`"}`)} }
	saved := []Deed{did("save_rows", `{"in":"a.csv","where":"tons > 3","to":"b.csv"}`)}
	moved := ran("mv a.txt b.txt", 0, "")
	moved.Files = []string{"b.txt"}
	for _, c := range []struct {
		goal, want string
		deeds      []Deed
	}{
		{"how many orders are in orders.csv?", "", []Deed{all}},
		{narrow, "", []Deed{unpaid}},
		{narrow, "doubt.partial", []Deed{all}},
		{narrow, "", []Deed{all, query("12")}},
		{narrow, "doubt.query", []Deed{all, query("5")}},
		{narrow, "doubt.query", []Deed{query("5")}},
		{"which kernel is this?", "", []Deed{ran("uname -r", 0, "6.1")}},
		{"how many users are there?", "doubt.composed", []Deed{ran("who | wc -l", 0, "3")}},
		{"rename a.txt to b.txt", "doubt.composed", []Deed{moved}},
		{"write hello in a.txt. Nobody else should be able to read it.", "doubt.proviso", []Deed{written("hello")}},
		{"write hello in a.txt. Leave b.txt alone.", "", []Deed{written("Hello\n")}},
		{"set seats to 12 in a.ini, if you can", "", seats("12")},
		{"set seats to 12 in a.ini if it is lower", "doubt.proviso", seats("12")},
		{"a.ini에 seats가 있으면 12로 바꿔 줘", "doubt.proviso", seats("12")},
		{"delete a.tmp only if that is empty", "doubt.proviso", []Deed{did("delete_files", `{"files":["a.tmp"]}`)}},
		{"double the seats in a.ini", "doubt.value", seats("24")},
		{"turn seats off in a.ini", "", seats("false")},
		{"save the rows of a.csv where tons is over 3 to b.csv", "", saved},
		{"save the rows of a.csv with tons over 3 to b.csv, heaviest first", "doubt.proviso", saved},
		{"what is the fare at night?", "doubt.reading", nil},
		{"where is the fare at night worked out?", "", nil},
		{"write the totals in a.txt", "doubt.unread", []Deed{written("1000\n")}},
	} {
		l := New(c.goal)
		for _, d := range c.deeds {
			l.Add(d)
		}
		if got := l.Caveat(Answer{Text: "It is 4.", Evidence: map[bool]string{true: "fare.py:\n    if night:"}[c.deeds == nil]}); got.Code != c.want {
			t.Errorf("%s after %d deeds: %+v", c.goal, len(c.deeds), got)
		}
	}
}
