// Package words puts the window's text into the user's language. T takes the window's own words, by their
// English, and Say the engine's, by their codes. Korean comes from assets/words. It knows no Fyne.
package words

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync"
	"sync/atomic"

	"agentzero/assets"
)

var inKorean atomic.Bool

// korean is read on first use, so that an English launch never pays for it.
var korean = sync.OnceValue(func() map[string]string {
	all, err := load(assets.Words)
	if err != nil {
		panic(err) // the files are embedded, and a test reads them
	}
	return all
})

func load(files fs.FS) (map[string]string, error) {
	names, err := fs.Glob(files, "words/ko.*.json")
	if err != nil {
		return nil, err
	}
	all := map[string]string{}
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		var part map[string]string
		if err := json.Unmarshal(data, &part); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		maps.Copy(all, part)
	}
	return all, nil
}

// Use selects a language by its tag, such as "ko" or "ko-KR". Any language but
// Korean gives English. It reports whether the language changed.
func Use(tag string) bool {
	ko := strings.HasPrefix(strings.ToLower(tag), "ko")
	return inKorean.Swap(ko) != ko
}

// T translates english, and formats it as fmt.Sprintf does if there are args.
// Korean may reorder them with %[2]s. Pass a string literal: a test finds each
// one in the source and fails if it has no Korean.
func T(english string, args ...any) string {
	text := english
	if inKorean.Load() {
		if ko, ok := korean()[english]; ok {
			text = ko
		}
	}
	if len(args) == 0 {
		return text
	}
	return fmt.Sprintf(text, args...)
}
