#!/bin/sh
# package.sh [TARGET...]: leaves packages in dist/. The targets are linux, windows and
# mac; with none, all that this system can build. "install" installs this system's.
set -eu
umask 022
cd "$(dirname "$0")/.."
version=$(sed -n 's/^Version = "\(.*\)".*/\1/p' FyneApp.toml)
arch=$(go env GOARCH)
mingw=x86_64-w64-mingw32
resources=app/desktop/resources_windows_amd64.syso
work=$(mktemp -d)
trap 'rm -rf "$work" "$resources"' EXIT
trap 'exit 130' INT TERM

have() { command -v "$1" >/dev/null 2>&1; }
fail() { echo "$*" >&2 && exit 1; }

# build FILE LDFLAGS [FLAG...]
build() {
	file=$1 ldflags=$2
	shift 2
	echo "Building $(basename "$file") for $(go env GOOS)"
	go build -ldflags "-s -w -X agentzero/app/cli.Version=$version $ldflags" -o "$file" "$@" .
}

notice() { printf '\n\n======== %s ========\n\n' "$1" && cat "$2"; }

# manual FOLDER: the docs, and the licence of all that is linked or embedded. The fonts,
# the skill and the shell snippets themselves are inside the program.
manual() {
	mkdir -p "$1"
	for page in README.md docs; do [ ! -e $page ] || cp -R $page "$1/"; done
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' . >"$work/modules"
	{
		echo "AgentZero contains the following works, each under its own licence."
		for file in assets/*/LICENSE.txt; do notice "$(dirname "$file")" "$file"; done
		root=$(go env GOROOT)
		[ ! -f "$root/LICENSE" ] || notice Go "$root/LICENSE"
		sort -u "$work/modules" | while read -r module dir; do
			[ -n "$module" ] || continue
			find "$dir" -name testdata -prune -o -type f ! -name '*.go' \
				\( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -print | sort >"$work/files"
			[ -s "$work/files" ] || fail "$module has no licence file: find its terms before shipping it."
			while read -r file; do notice "$module${file#"$dir"}" "$file"; done <"$work/files"
		done
	} >"$1/THIRD-PARTY.txt"
}

tree_linux() {
	share=$1/share
	mkdir -p "$1/bin" "$share/applications" "$share/icons/hicolor/512x512/apps" "$share/icons/hicolor/scalable/apps"
	build "$1/bin/agentzero" ""
	cp assets/agentzero.desktop "$share/applications/"
	cp assets/icon.png "$share/icons/hicolor/512x512/apps/agentzero.png"
	cp assets/icon.svg "$share/icons/hicolor/scalable/apps/agentzero.svg"
	mkdir -p "$share/bash-completion/completions" "$share/zsh/site-functions" "$share/fish/vendor_completions.d"
	cp assets/completion/agentzero.bash "$share/bash-completion/completions/agentzero"
	cp assets/completion/agentzero.zsh "$share/zsh/site-functions/_agentzero"
	cp assets/completion/agentzero.fish "$share/fish/vendor_completions.d/"
	manual "$share/doc/agentzero"
}

tree_mac() {
	mkdir -p "$1"
	build "$1/agentzero" ""
	cp FyneApp.toml main.go "$1/" # the tool counts builds in the one, and insists on Go code
	# It runs outside go.mod, where it would raise the version of Fyne.
	GOBIN=$work go install fyne.io/tools/cmd/fyne@v1.7.4
	icon=$PWD/assets/icon.png
	(cd "$1" && "$work/fyne" package --os darwin --executable agentzero --icon "$icon" && rm -f agentzero FyneApp.toml main.go)
	manual "$1/AgentZero.app/Contents/Resources"
	! have codesign || codesign --force --sign - "$1/AgentZero.app" # Apple silicon runs nothing unsigned
}

package_linux() {
	name=agentzero-$version-linux-$arch
	tree_linux "$work/$name"
	mkdir -p "$work/deb/DEBIAN"
	cp -R "$work/$name" "$work/deb/usr"
	cp .make/install.sh "$work/$name/"
	tar -czf "dist/$name.tar.gz" --owner=0 --group=0 -C "$work" "$name"
	have dpkg-deb || { echo "No .deb: that needs dpkg-deb." && return; }
	mv "$work/deb/usr/share/zsh/site-functions" "$work/deb/usr/share/zsh/vendor-completions" # where Debian's zsh looks
	libc=$(objdump -T "$work/deb/usr/bin/agentzero" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
	cat >"$work/deb/DEBIAN/control" <<-TEXT
		Package: agentzero
		Version: $version
		Architecture: $(dpkg --print-architecture)
		Maintainer: AgentZero maintainers
		Section: devel
		Priority: optional
		Installed-Size: $(du -sk "$work/deb/usr" | cut -f1)
		Depends: libc6 (>= ${libc#GLIBC_}), libgl1, libx11-6, libxcursor1, libxi6, libxinerama1, libxrandr2, libxxf86vm1
		Suggests: bubblewrap
		Description: terminal in which a local model runs commands
		 A moderator model drives the shells and AI CLIs in the window's tabs, sleeps
		 until their work is over, and reports. It needs Ollama or another model server.
	TEXT
	dpkg-deb --root-owner-group -Zgzip --build "$work/deb" "dist/agentzero_${version}_$(dpkg --print-architecture).deb" >/dev/null
}

package_mac() {
	tree_mac "$work/mac"
	rm -rf dist/AgentZero.app
	cp -R "$work/mac/AgentZero.app" dist/
	(cd dist && zip -qry "agentzero-$version-macos-$arch.zip" AgentZero.app)
}

# A Windows program has either a console or none, so there are two. The file system
# ignores letter case, so they cannot share a folder.
package_windows() (
	tools=$mingw-
	[ "$(go env GOHOSTOS)" != windows ] || tools=
	have "${tools}gcc" || fail "The Windows zip needs mingw: install gcc-mingw-w64-x86-64."
	have zip || have 7z || fail "The Windows zip needs zip: install it."
	export GOOS=windows GOARCH=amd64 CC="${tools}gcc" CGO_ENABLED=1
	echo 'GLFW_ICON ICON "assets/icon.ico"' | "${tools}windres" -O coff -o $resources
	build "$work/AgentZero/AgentZero.exe" "-H windowsgui"
	manual "$work/AgentZero"
	export CGO_ENABLED=0
	build "$work/AgentZero/bin/agentzero.exe" "" -tags nogui
	cp assets/peers/bot-chat.ps1 "$work/AgentZero/bin/"
	zip=$PWD/dist/agentzero-$version-windows-amd64.zip
	rm -f "$zip"
	cd "$work"
	if have zip; then zip -qr "$zip" AgentZero; else 7z a -bso0 "$zip" AgentZero; fi
)

case $(go env GOHOSTOS) in darwin) native=mac ;; *) native=$(go env GOHOSTOS) ;; esac
if [ "$*" = install ]; then
	[ "$native" != windows ] || fail 'On Windows, run "make package" and unpack the zip where you like.'
	"tree_$native" "$work/tree"
	cp .make/install.sh "$work/tree/"
	"$work/tree/install.sh"
	exit
fi
if [ $# = 0 ]; then
	set -- "$native"
	if [ "$native" != windows ] && have $mingw-gcc; then
		set -- "$native" windows
	elif [ "$native" = linux ]; then
		echo "No Windows zip: that needs gcc-mingw-w64-x86-64 and zip."
	fi
fi
mkdir -p dist
for target in "$@"; do
	case $target in
	linux | windows | mac) "package_$target" ;;
	*) fail "No target is named $target: choose linux, windows or mac." ;;
	esac
done
ls -d dist/*
