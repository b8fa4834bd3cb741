#!/bin/sh
# Installs the AgentZero that lies beside this script in $PREFIX. With --remove,
# uninstalls it. Settings and history are left alone.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
if [ "$(id -u)" = 0 ]; then prefix=${PREFIX:-/usr/local}; else prefix=${PREFIX:-$HOME/.local}; fi
case $prefix in /*) ;; \~/*) prefix=$HOME/${prefix#??} ;; *) prefix=$PWD/$prefix ;; esac
entry=$prefix/share/applications/agentzero.desktop
app=$HOME/Applications/AgentZero.app

case ${1-} in '' | --remove) ;; *) echo "usage: [PREFIX=folder] $0 [--remove]" >&2 && exit 2 ;; esac
# A running program cannot be overwritten, but it can be removed.
rm -rf "$prefix/bin/agentzero" "$entry" "$prefix/share/doc/agentzero" "$prefix"/share/icons/hicolor/*/apps/agentzero.* \
	"$prefix/share/bash-completion/completions/agentzero" "$prefix/share/zsh/site-functions/_agentzero" "$prefix/share/fish/vendor_completions.d/agentzero.fish"
[ "$(uname)" != Darwin ] || rm -rf "$app"
if [ -n "${1-}" ]; then
	echo "Removed AgentZero from $prefix."
	exit
fi

mkdir -p "$prefix/bin"
if [ -d "$here/AgentZero.app" ]; then
	mkdir -p "$(dirname "$app")"
	cp -R "$here/AgentZero.app" "$app"
	ln -s "$app/Contents/MacOS/agentzero" "$prefix/bin/agentzero"
else
	cp -R "$here/bin" "$here/share" "$prefix/"
	# The desktop's PATH may lack the prefix. An entry's Exec is unescaped twice, and has % codes.
	program=$(printf %s "$prefix/bin/agentzero" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
	{ grep -v '^Exec=' "$here/share/applications/agentzero.desktop" && printf 'Exec="%s"\n' "$program"; } >"$entry"
fi
echo "Installed AgentZero. Open it from its icon, or run $prefix/bin/agentzero."
case :$PATH: in *":$prefix/bin:"*) ;; *) echo "To use its commands by name, add $prefix/bin to PATH." ;; esac
