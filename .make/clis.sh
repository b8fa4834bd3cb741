#!/bin/sh
# clis.sh NAME...: puts fresh copies of the AI CLIs that the tests drive into
# .cache/clis/bin. Install scripts are off, so that no CLI runs outside the
# tests' network namespace; the links go straight to each package's program.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)/.cache/clis
case $(uname -m) in aarch64 | arm64) arch=arm64 ;; *) arch=x64 ;; esac

for name in "$@"; do
	case $name in
	claude) package=@anthropic-ai/claude-code@2.1.358 program=@anthropic-ai/claude-code-linux-$arch/claude ;;
	codex) package=@openai/codex@0.177.3 program=@openai/codex/bin/codex.js ;;
	gemini) package=@google/gemini-cli@0.72.0 program=@google/gemini-cli/bundle/gemini.js ;;
	opencode) package=opencode-ai@1.19.5 program=opencode-linux-$arch/bin/opencode ;;
	*) echo "clis.sh: no CLI is named $name: choose claude, codex, gemini or opencode" >&2 && exit 2 ;;
	esac
	dir=$root/$name-${package##*@}
	if [ ! -x "$dir/node_modules/$program" ]; then
		echo "Installing $package from npm into $dir"
		mkdir -p "$dir"
		npm install --prefix "$dir" --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel error "$package"
		chmod +x "$dir/node_modules/$program"
	fi
	mkdir -p "$root/bin"
	ln -sf "$dir/node_modules/$program" "$root/bin/$name"
done
