package phrase

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"
)

func TestAPhraseHasItsEnglishAndItsValues(t *testing.T) {
	got, _ := json.Marshal(New("a", "100%% of %q took %s, %d times: %s", "x%d", time.Second, 3, New("b", "why")))
	want := `{"code":"a","text":"100% of \"x%d\" took 1s, 3 times: why","values":[{"text":"\"x%d\""},{"text":"1s"},{"text":"3"},{"code":"b","text":"why"}]}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnErrorKeepsItsCodeThroughWrapping(t *testing.T) {
	inner := Errorf("a", "cannot open %s (%w)", "x", fs.ErrPermission)
	err := errors.Join(fmt.Errorf("first: %w, and more", inner), errors.New("second"), Errorf("b", "third"))
	var codes []string
	var visit func(Phrase) string
	visit = func(p Phrase) (text string) {
		if p.Code != "" || p.Values == nil {
			codes = append(codes, p.Code)
			return p.Text
		}
		for _, v := range p.Values {
			text += visit(v)
		}
		return text
	}
	if text := visit(Of(err)); text != err.Error() || strings.Join(codes, "") != "ab" || !errors.Is(err, fs.ErrPermission) {
		t.Errorf("%q has the codes %q", text, codes)
	}
}

func TestAMaskLeavesNoSecretInTheValues(t *testing.T) {
	mask := strings.NewReplacer("plumquartz", "***").Replace
	if got, _ := json.Marshal(New("a", "Search for %s", "plumquartz").Masked(mask)); string(got) != `{"text":"Search for ***"}` {
		t.Errorf("got %s", got)
	}
	if got := New("a", "Search for %s", "plum").Masked(mask); got.Code != "a" {
		t.Errorf("got %#v", got)
	}
}
