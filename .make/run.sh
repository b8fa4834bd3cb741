#!/bin/sh
# Gets Ollama and a model, then opens the window or runs an example goal.
set -eu
cd "$(dirname "$0")/.."

# A provider that works already needs nothing installed, wherever it runs.
prepare() {
	command -v ollama >/dev/null || bin/agentzero model list >/dev/null 2>&1 || .make/setup.sh ollama || return
	bin/agentzero model setup
}

if [ "$(uname)" = Darwin ] || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
	prepare || echo "Opening the window all the same: the terminals work, and it can finish the set-up." >&2
	exec bin/agentzero
fi
prepare

# A scratch project with one fault in it.
dir=$(mktemp -d "${TMPDIR:-/tmp}/agentzero-example.XXXXXX")
printf 'module calendar\n\ngo 1.21\n' >"$dir/go.mod"
cat >"$dir/days.go" <<'EOF'
package calendar

// Weeks is how many weeks it takes to cover some days.
func Weeks(days int) int {
	return days / 7
}
EOF
cat >"$dir/days_test.go" <<'EOF'
package calendar

import "testing"

func TestWeeks(t *testing.T) {
	if got := Weeks(8); got != 2 {
		t.Errorf("Weeks(8) = %d, want 2", got)
	}
	if got := Weeks(14); got != 2 {
		t.Errorf("Weeks(14) = %d, want 2", got)
	}
}
EOF
goal="the tests fail, please fix the code"
cat >&2 <<EOF
There is no display, so here is a goal without the window, in a scratch project:
  bin/agentzero run --dir $dir --allow edits --allow "go test" "$goal"
To put the fault back afterwards, run $PWD/bin/agentzero undo in that folder.
EOF
exec bin/agentzero run --dir "$dir" --allow edits --allow "go test" --input-wait 0 "$goal"
