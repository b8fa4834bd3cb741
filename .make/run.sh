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
goal="Run uname -sm and tell me what kind of machine this is."
echo "There is no display, so here is a goal without the window: bin/agentzero run \"$goal\"" >&2
exec bin/agentzero run "$goal"
