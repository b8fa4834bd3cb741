package cli

import (
	"strings"
	"testing"
)

func TestAPreviewOfOneHugeLineIsShort(t *testing.T) {
	got := preview(strings.Repeat("한", 1<<18) + "\nlast")
	if want := strings.Repeat("한", 119) + "…\nlast"; got != want {
		t.Errorf("got %d bytes: %.400q", len(got), got)
	}
}
