#!/bin/sh
# setup.sh STEP...: installs what is missing for each step (build, ollama, lint,
# test), saying what. "where" prints the folder for all but system packages.
set -eu
cd "$(dirname "$0")/.."
os=$(uname)
# The app looks for Ollama here too: see agent/llm/ollama/find.go.
if [ "$os" = Darwin ]; then cache=$HOME/Library/Caches/agentzero; else cache=${XDG_CACHE_HOME:-$HOME/.cache}/agentzero; fi
PATH=$PATH:$cache/bin
lint_version=2.12.2

have() { command -v "$1" >/dev/null 2>&1; }
say() { echo "$*" >&2; }
fail() { say "$*" && exit 1; }
link() { mkdir -p "$cache/bin" && ln -sf "$1" "$cache/bin/"; }

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif have sudo && [ -t 0 ]; then
		sudo "$@"
	else
		have sudo && sudo -n "$@"
	fi
}

# present CHECK: a program, or pc:NAME for a library's headers.
present() {
	case $1 in
	pc:*) pkg-config --exists "${1#pc:}" 2>/dev/null ;;
	mesa) ls /usr/lib/*/dri/swrast_dri.so /usr/lib*/dri/swrast_dri.so 2>/dev/null | grep -q . ;;
	/*.xml | /*.conf) [ -f "$1" ] ;;
	*) have "$1" ;;
	esac
}

# packages TABLE: each row is a check, then its package for apt, dnf, pacman and brew.
packages() {
	column=0 install=
	if [ "$os" = Darwin ]; then
		column=5 install="brew install"
	elif have apt-get; then
		column=2 install="apt-get install -y -qq --no-install-recommends"
	elif have dnf; then
		column=3 install="dnf install -y -q"
	elif have pacman; then
		column=4 install="pacman -S --needed --noconfirm"
	fi
	missing=$(echo "$1" | awk -v c="$column" 'NF { print $1, $(c ? c : 2) }' | while read -r check package; do
		[ "$package" = - ] || present "$check" || echo "$package"
	done | sort -u | xargs)
	[ -n "$missing" ] || return 0
	[ -n "$install" ] || { say "Install these with your package manager (the names are Debian's): $missing" && return 1; }
	say "Installing system packages: $missing"
	# shellcheck disable=SC2086 # both are lists of words
	case $column in
	5) have brew && $install $missing ;;
	2) { as_root apt-get update -qq || true; } && as_root env DEBIAN_FRONTEND=noninteractive $install $missing >/dev/null ;;
	*) as_root $install $missing ;;
	esac || { say "That failed. Have an administrator run: $install $missing" && return 1; }
}

# forge PROGRAM SPEC: installs a conda-forge package, if there is a client for it.
forge() {
	for client in micromamba mamba conda; do
		have $client || continue
		say "Installing $2 from conda-forge into $cache/$1"
		rm -rf "${cache:?}/$1" # what an interrupted try left
		$client create -q -y -p "$cache/$1" --override-channels -c conda-forge "$2" >/dev/null && link "$cache/$1/bin/$1" && return
	done
	return 1
}

makers_ollama() {
	case $(uname -m) in aarch64 | arm64) arch=arm64 ;; *) arch=amd64 ;; esac
	rm -rf "$cache/ollama"
	if [ "$os" = Darwin ]; then
		archive=ollama-darwin.tgz into=$cache/ollama/bin
	else
		archive=ollama-linux-$arch.tar.zst into=$cache/ollama
		packages "curl curl curl curl -
zstd zstd zstd zstd -" || return 1
	fi
	say "Installing Ollama from ollama.com into $cache/ollama"
	mkdir -p "$into" &&
		curl -fL --progress-bar -o "$cache/$archive" "https://ollama.com/download/$archive" &&
		tar -xf "$cache/$archive" -C "$into" && rm "$cache/$archive" && link "$cache/ollama/bin/ollama"
}

step_build() {
	[ "$os" != Darwin ] || xcode-select -p >/dev/null 2>&1 || fail 'The build needs a C compiler: run "xcode-select --install"'
	packages "
cc          gcc             gcc                gcc         -
pkg-config  pkg-config      pkgconf-pkg-config pkgconf     -
pc:gl       libgl-dev       mesa-libGL-devel   mesa        -
pc:x11      libx11-dev      libX11-devel       libx11      -
pc:xcursor  libxcursor-dev  libXcursor-devel   libxcursor  -
pc:xrandr   libxrandr-dev   libXrandr-devel    libxrandr   -
pc:xinerama libxinerama-dev libXinerama-devel  libxinerama -
pc:xi       libxi-dev       libXi-devel        libxi       -
pc:xxf86vm  libxxf86vm-dev  libXxf86vm-devel   libxxf86vm  -"
	have go || forge go go-nocgo || fail "The build needs Go: get it from https://go.dev/dl"
}

step_ollama() {
	have ollama && return
	for own in /Applications/Ollama.app/Contents/Resources/ollama "$HOME/Applications/Ollama.app/Contents/Resources/ollama" "$HOME/.local/bin/ollama"; do
		[ ! -x "$own" ] || { link "$own" && return; }
	done
	# conda-forge's build is far smaller, but only the makers' uses a graphics card.
	if [ "$os" = Darwin ] || have nvidia-smi || [ -e /dev/kfd ]; then
		makers_ollama || forge ollama 'ollama=*=cpu*'
	else
		forge ollama 'ollama=*=cpu*' || makers_ollama
	fi || fail "Ollama could not be installed: get it from https://ollama.com/download"
}

step_lint() {
	have golangci-lint && return
	forge golangci-lint "golangci-lint=$lint_version" && return
	say "Building golangci-lint $lint_version into $cache/bin"
	GOBIN=$cache/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version"
}

# The tests' model has a store of its own, apart from the user's models.
test_model() {
	[ ! -f "$cache/test-models/manifests/registry.ollama.ai/library/smollm2-135m-instruct/latest" ] || return 0
	say "Installing the tests' model, SmolLM2-135M-Instruct (270 MB), from Hugging Face into $cache/test-models"
	# Nothing listens on port 0, so the app starts an Ollama of its own.
	AGENTZERO_HOME=$cache/test-home OLLAMA_MODELS=$cache/test-models OLLAMA_HOST=127.0.0.1:0 \
		CGO_ENABLED=0 go run -tags nogui . model import hf:HuggingFaceTB/SmolLM2-135M-Instruct >/dev/null
}

# A test skips what it lacks, so only CI insists on everything.
optional() {
	[ -z "${CI:-}" ] || fail "CI needs $1."
	say "Going on without $1: the tests that need it will be skipped."
}

step_test() {
	packages "
Xvfb     xvfb            xorg-x11-server-Xvfb xorg-server-xvfb -
mesa     libgl1-mesa-dri mesa-dri-drivers     mesa             -
xdotool  xdotool         xdotool              xdotool          -
openbox  openbox         openbox              openbox          -
xclip    xclip           xclip                xclip            -
dbus-daemon  dbus-daemon dbus-daemon          dbus             -
dbus-monitor dbus-bin    dbus-tools           dbus             -
ibus     ibus            ibus                 ibus             -
/usr/share/ibus/component/hangul.xml ibus-hangul ibus-hangul ibus-hangul -
fcitx5   fcitx5          fcitx5               fcitx5           -
/usr/share/fcitx5/addon/hangul.conf fcitx5-hangul fcitx5-hangul fcitx5-hangul -
setxkbmap x11-xkb-utils  setxkbmap            xorg-setxkbmap   -
import   imagemagick     ImageMagick          imagemagick      -
bwrap    bubblewrap      bubblewrap           bubblewrap       -
strace   strace          strace               strace           -
ps       procps          procps-ng            procps-ng        -
dash     dash            dash                 dash             -
zsh      zsh             zsh                  zsh              -
fish     fish            fish                 fish             fish
tmux     tmux            tmux                 tmux             tmux
rg       ripgrep         ripgrep              ripgrep          ripgrep
vim      vim             vim-enhanced         vim              -
nvim     neovim          neovim               neovim           neovim
less     less            less                 less             -
curl     curl            curl                 curl             -
git      git             git                  git              -
make     make            make                 make             -
zip      zip             zip                  zip              -
unzip    unzip           unzip                unzip            -
python3  python3         python3              python           python
npm      npm             npm                  npm              node" || optional "some system packages"
	step_lint
	{ (step_ollama) && test_model; } || optional "a real model"
	have llama-server || forge llama-server 'llama.cpp=*=cpu*' || optional "llama-server, from llama.cpp"
	[ -n "${CI:-}" ] || return 0
	# Too large, or too intrusive, for a user's machine: installing sshd starts it.
	# The package's own bin/pwsh is a script that does not work through a link.
	have pwsh || { forge pwsh powershell && link "$cache/pwsh/powershell/pwsh"; } || optional PowerShell
	packages "
ssh            openssh-client openssh-clients openssh -
/usr/sbin/sshd openssh-server openssh-server  openssh -"
	[ "$os" != Linux ] || [ -d /run/sshd ] || as_root mkdir /run/sshd
}

for step in "$@"; do
	case $step in
	where) echo "$cache" ;;
	build | ollama | lint | test) "step_$step" ;;
	*) fail "setup.sh: no step is named $step: choose build, ollama, lint or test" ;;
	esac
done
