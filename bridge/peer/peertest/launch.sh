#!/bin/sh
# Starts the fresh copy of the CLI that this file is named after.
# RIG_UNTRUSTED=1 leaves the folder untrusted, and RIG_NO_KEY=1 gives no key.
# RIG_NO_COLOR=1 sets NO_COLOR, and RIG_DAEMON=1 first starts Codex's daemon, as another tab would have.
set -eu
root=@ROOT@ cache=$(readlink -f @CACHE@) node=$(readlink -f @NODE@)
name=$(basename "$0") url=http://127.0.0.1:8099 key=dummy-key-0123456789abcdef
home=$(mktemp -d "$root/home.XXXXXX")
trusted=$root/project
[ -z "${RIG_UNTRUSTED-}" ] || trusted=/nowhere
[ -z "${RIG_NO_KEY-}" ] || key=

program=$(readlink -f "$cache/bin/$name")
case $name in
claude)
	cat >"$home/.claude.json" <<-END
		{"hasCompletedOnboarding": true, "theme": "dark",
		 "customApiKeyResponses": {"approved": ["$(printf %s "$key" | tail -c 20)"]},
		 "projects": {"$trusted": {"hasTrustDialogAccepted": true}}}
	END
	set -- ANTHROPIC_BASE_URL=$url ANTHROPIC_API_KEY=$key CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 \
		"$program" --permission-mode default "$@"
	;;
codex)
	mkdir "$home/.codex"
	cat >"$home/.codex/config.toml" <<-END
		model = "mock"
		model_provider = "mock"
		check_for_update_on_startup = false
		[model_providers.mock]
		name = "mock"
		base_url = "$url/v1"
		env_key = "MOCK_KEY"
		wire_api = "responses"
		[projects."$trusted"]
		trust_level = "trusted"
	END
	[ -n "$key" ] || echo 'check_for_update_on_startup = false' >"$home/.codex/config.toml"
	set -- "$program" "$@"
	[ -z "${RIG_DAEMON-}" ] || set -- sh -c 'AGENTZERO_TAB_ID=another "$0" app-server daemon start && exec "$0" "$@"' "$@"
	set -- MOCK_KEY=$key "$@"
	;;
gemini)
	mkdir "$home/.gemini"
	echo "{\"$trusted\": \"TRUST_FOLDER\"}" >"$home/.gemini/trustedFolders.json"
	cat >"$home/.gemini/settings.json" <<-END
		{"security": {"auth": {"selectedType": "gemini-api-key"}},
		 "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		 "privacy": {"usageStatisticsEnabled": false}}
	END
	set -- GEMINI_API_KEY=$key GOOGLE_GEMINI_BASE_URL=$url "$program" -m gemini-2.5-flash "$@"
	;;
opencode)
	mkdir -p "$home/.config/opencode"
	cat >"$home/.config/opencode/opencode.json" <<-END
		{"model": "mock/mock", "autoupdate": false, "permission": {"bash": "ask"},
		 "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {"mock": {}},
		                       "options": {"baseURL": "$url/v1", "apiKey": "$key"}}}}
	END
	# The only such variable that is let in is the one that a tab's profile made.
	case ${OPENCODE_CONFIG_CONTENT-} in *agentzero*) ours=$OPENCODE_CONFIG_CONTENT ;; *) ours= ;; esac
	set -- OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 npm_config_offline=true \
		OPENCODE_CONFIG_CONTENT="$ours" "$program" "$@"
	;;
esac

# The user's own settings go in front of ours.
[ ! -d "$root/user" ] || (cd "$root/user" && find . -type f) | while read -r file; do
	mkdir -p "$home/$(dirname "$file")" && touch "$home/$file"
	cat "$root/user/$file" "$home/$file" >"$home/joined" && mv "$home/joined" "$home/$file"
done

# The first launch's home serves for the rest, if the rig is to keep one.
if [ -d "$root/kept" ]; then
	[ -e "$root/kept/$name" ] || ln -sT "$home" "$root/kept/$name" || true
	home=$(readlink "$root/kept/$name")
fi

# The relay joins the sandbox's loopback to the model server's socket.
relay='net.createServer(c => { const s = net.connect(process.argv[1]); stream.pipeline(c, s, c, () => {}) }).listen(8099, "127.0.0.1")'
# Of the app, the CLI sees the report socket, the program, bot-chat and the kit.
socket=${AGENTZERO_SOCKET:-/nowhere} exe=${AGENTZERO_EXE:-/nowhere}
bin=$(dirname "$(command -v bot-chat || echo /nowhere/bin/bot-chat)")
data=$(dirname "$bin")
exec env -i "$(command -v bwrap)" --unshare-net --unshare-pid --unshare-ipc --die-with-parent \
	--ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 \
	--ro-bind /etc/passwd /etc/passwd --ro-bind-try /etc/alternatives /etc/alternatives \
	--proc /proc --dev /dev --tmpfs /tmp --dir /var/tmp --ro-bind "$node" /opt/node/node \
	--ro-bind "$cache" "$cache" --bind "$root" "$root" --bind-try "$socket" "$socket" --ro-bind-try "$exe" "$exe" \
	--ro-bind-try "$bin" "$bin" --ro-bind-try "$data/kit" "$data/kit" \
	/bin/sh -c '/opt/node/node -e "$0" "$1" </dev/null >/dev/null 2>&1 & shift; exec env "$@"' "$relay" "$root/model.sock" \
	HOME="$home" TMPDIR=/var/tmp PATH="$bin:/opt/node:/usr/bin" SHELL=/bin/bash LANG=C.UTF-8 \
	TERM="${TERM:-xterm-256color}" COLORTERM=truecolor ${RIG_NO_COLOR:+NO_COLOR=1} \
	AGENTZERO_SOCKET="$socket" AGENTZERO_EXE="$exe" AGENTZERO_TAB_ID="${AGENTZERO_TAB_ID-}" "$@"
