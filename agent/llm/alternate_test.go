package llm

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// conversation reads s, u, a and t as roles, and c and C as one and two calls.
func conversation(roles string) (messages []Message) {
	for i, letter := range roles {
		m := Message{Role: map[rune]Role{'s': System, 'u': User, 'a': Assistant, 'c': Assistant, 'C': Assistant, 't': Tool}[letter], Text: fmt.Sprintf("<%d>", i)}
		m.Calls = make([]Call, map[rune]int{'c': 1, 'C': 2}[letter])
		messages = append(messages, m)
	}
	return messages
}

func TestTheMemoryJoinsTheLastMessage(t *testing.T) {
	for roles, want := range map[string]string{
		"suu":    "system:<0> user:<1>+<2>",
		"suctu":  "system:<0> user:<1> assistant:<2> tool:<3>+<4>",
		"suctuu": "system:<0> user:<1> assistant:<2> tool:<3> assistant:" + NoReply + " user:<4>+<5>",
	} {
		var got []string
		for _, m := range Alternate(conversation(roles)) {
			got = append(got, string(m.Role)+":"+strings.ReplaceAll(m.Text, "\n\n", "+"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", roles, got)
		}
	}
}

func TestAnyConversationAlternatesAndKeepsItsText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		roles := make([]byte, r.IntN(9))
		for i := range roles {
			roles[i] = "suuacCtt"[r.IntN(8)]
		}
		in := conversation(string(roles))
		out := Alternate(in)
		next, owed, text := User, 0, ""
		for i, m := range out {
			switch text += m.Text; {
			case m.Role == System && i == 0:
			case m.Role == Tool && owed > 0:
				owed, next = owed-1, Assistant
			case m.Role != next || owed > 0:
				t.Fatalf("%s: message %d of %+v is out of turn", roles, i, out)
			case m.Role == User:
				next = Assistant
			default:
				owed, next = len(m.Calls), User
			}
		}
		for _, m := range in {
			var found bool
			if _, text, found = strings.Cut(text, m.Text); !found || owed > 0 {
				t.Fatalf("%s: %+v lacks %s or a result", roles, out, m.Text)
			}
		}
		if !reflect.DeepEqual(in, conversation(string(roles))) {
			t.Fatalf("%s was changed in place", roles)
		}
	}
}
