package remote

import (
	"encoding"
	"encoding/json"
	"reflect"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/bridge/screen"
	"agentzero/ui/prefs"
)

// JSON drops a private field in silence, and a window would then show a zero.
func TestWhatCrossesHasNoPrivateField(t *testing.T) {
	seen := map[reflect.Type]bool{reflect.TypeFor[screen.Modes](): true} // no view needs its private ones
	var check func(reflect.Type)
	check = func(of reflect.Type) {
		pointer := reflect.PointerTo(of)
		if seen[of] || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
			return
		}
		switch seen[of] = true; of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			check(of.Elem())
		case reflect.Func, reflect.Chan, reflect.Interface:
			t.Errorf("%s cannot cross", of)
		case reflect.Struct:
			for field := range of.Fields() {
				if !field.IsExported() {
					t.Errorf("%s.%s does not cross", of, field.Name)
				} else if field.Tag.Get("json") != "-" {
					check(field.Type)
				}
			}
		}
	}
	check(reflect.TypeFor[struct {
		Hello
		Update
		Loaded
		screen.Patch
		screen.Row
		screen.Palette
		screen.Pixels
		event.RunInfo
		llm.Survey
	}]())
}

func TestASettingThatTheOtherSideLacksHasItsDefault(t *testing.T) {
	var got Settings
	want := prefs.Defaults()
	want.Agent.Approve = "ask"
	if err := json.Unmarshal([]byte(`{"Agent":{"Approve":"ask","FromLater":1}}`), &got); err != nil || !reflect.DeepEqual(got.Settings, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
