#!/bin/sh
# Gathers bin/agentzero, Ollama and $MODEL in the folder $BUNDLE. It holds no
# links, since a USB stick's file system may have none.
set -eu
cd "$(dirname "$0")/.."
app=${AGENTZERO:-bin/agentzero}
bundle=${BUNDLE:-dist/agentzero-bundle}
if [ -e "$bundle" ] && [ ! -f "$bundle/models/.bundle" ]; then
	echo "$bundle exists and is not a bundle: name a new folder with BUNDLE=" >&2
	exit 1
fi

.make/setup.sh ollama
PATH=$PATH:$(.make/setup.sh where)/bin
model=${MODEL:-}
if [ -z "$model" ]; then
	"$app" model setup
	model=$("$app" model list 2>/dev/null | awk '/ in use/ { print $1 }')
fi

mkdir -p "$(dirname "$bundle")"
work=$(mktemp -d "$(dirname "$bundle")/.bundling-XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
new=$work/bundle
mkdir -p "$new/ollama/bin" "$new/ollama/lib" "$new/models"
echo "Gathering AgentZero, Ollama and $model in $bundle" >&2
cp "$app" "$new/agentzero"

program=$(readlink -f "$(command -v ollama)")
prefix=$(dirname "$(dirname "$program")")
cp "$program" "$new/ollama/bin/ollama"
[ ! -d "$prefix/lib/ollama" ] || cp -RL "$prefix/lib/ollama" "$new/ollama/lib/"
# conda-forge's build brings its own C++ runtime.
[ ! -d "$prefix/conda-meta" ] || find "$prefix/lib" -maxdepth 1 \( -name 'libstdc++.so.?' -o -name 'libgcc_s.so.?' -o -name 'libgomp.so.?' -o -name 'libc++*.dylib' \) -exec cp -L {} "$new/ollama/lib/" \;
# The makers' macOS build keeps its runners beside the program.
case $program in */Ollama.app/* | */Caches/agentzero/*) cp -RL "$(dirname "$program")/." "$new/ollama/bin/" ;; esac

"$app" model export "$model" "$work/model.tar" >/dev/null
AGENTZERO_HOME=$work/home "$new/agentzero" model import "$work/model.tar" >/dev/null
touch "$new/models/.bundle"
cat >"$new/README.txt" <<TEXT
AgentZero, with Ollama and the model $model. It needs no network.

  ./agentzero           opens the window
  ./agentzero doctor    checks that everything works
  ./agentzero run GOAL  runs a goal without the window

Keep this folder whole. It runs on $(uname -sm).
Ollama is under the MIT licence. The model is under its own.
TEXT

# Only what a bundle is made of is replaced, and other models in it stay.
mkdir -p "$bundle"
rm -rf "$bundle/ollama"
[ ! -d "$bundle/models" ] || { cp -R "$new/models" "$bundle/" && rm -rf "$new/models"; }
mv -f "$new"/* "$bundle/"
echo "$bundle is ready ($(du -sh "$bundle" | cut -f1)): copy the folder, and start agentzero in it." >&2
