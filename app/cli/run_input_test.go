package cli

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestASilentPipeIsGivenUpAndASlowOneAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, held := io.Pipe()
		defer held.Close()
		told := 0
		if _, err := readInput(t.Context(), silent, 10*time.Second, func() { told++ }); !errors.Is(err, errNoInput) || told != 1 {
			t.Errorf("a silent pipe gave %v, after %d notices", err, told)
		}
		slow, build := io.Pipe()
		go func() {
			time.Sleep(9 * time.Second)
			_, _ = io.WriteString(build, "cc main.c\n")
			time.Sleep(time.Hour)
			_, _ = io.WriteString(build, "error\n")
			_ = build.Close()
		}()
		if got, err := readInput(t.Context(), slow, 10*time.Second, func() {}); got != "cc main.c\nerror" {
			t.Errorf("a slow pipe gave %q, %v", got, err)
		}
	})
}

func TestPipedInputBecomesText(t *testing.T) {
	read := func(in string) string {
		text, err := readInput(t.Context(), strings.NewReader(in), time.Hour, func() {})
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for in, want := range map[string]string{
		"":                                 "",
		"\x1b[31m실패\x1b[0m\r\n10%\r100%\n": "실패\n100%",
		"a\x00b\x00":                       "a\nb",
		"\x7fELF\x00\xff":                  "[6 B of data that is not text]",
		"caf\xe9":                          "[Some of this is not UTF-8, and is shown as \ufffd.]\ncaf\ufffd",
	} {
		if got := read(in); got != want {
			t.Errorf("%q became %q, want %q", in, got, want)
		}
	}
	got := read("first\n" + strings.Repeat("a whole line\n", 1<<18) + "last")
	rest := strings.ReplaceAll(got, "a whole line\n", "")
	if len(got) > inputHead+inputTail+100 || rest != "first\n[3.0 MiB left out]\nlast" {
		t.Errorf("%d bytes were kept, with %q", len(got), rest)
	}
}
