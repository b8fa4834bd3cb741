# Runs ssh, and for a plain login takes AgentZero's integration along. The tab's nonce comes in AGENTZERO_MARK.
tab=${AGENTZERO_MARK-} ssh={{quote .SSH}} plain={{quote .PlainHosts}} host=
unset AGENTZERO_MARK

# login sets host, and fails if the arguments ask for a command, or for anything but a session on a terminal.
login() {
	case " $* " in *' -- '*) return 1 ;; esac
	while [ $# -gt 0 ]; do
		OPTIND=1
		while getopts :46AaCgKkMqtvXxYyB:b:c:D:E:e:F:I:i:J:L:l:m:o:P:p:R:S:w: option; do
			case $option in '?' | :) return 1 ;; esac
		done
		shift $((OPTIND - 1))
		[ $# -gt 0 ] || break
		[ -z "$host" ] || return 1
		host=$1
		shift
	done
	case $host in '' | *[!]A-Za-z0-9@._:/%+[-]*) return 1 ;; esac
}

# So may the user's ssh config. The user "git" has no shell.
if [ -t 0 ] && [ -t 1 ] && login "$@" && ! grep -qsFx -e "$host" -e '*' "$plain" &&
	config=$("$ssh" -G "$@" 2>/dev/null </dev/null) &&
	! printf '%s\n' "$config" | grep -qE '^(remotecommand .*|requesttty (no|false)|sessiontype (none|subsystem)|(forkafterauthentication|stdinnull) yes|user git)$' &&
	nonce=$(od -An -N12 -tx1 /dev/urandom | tr -dc 0-9a-f) && [ -n "$nonce" ]; then
	printf '\033]133;S;%s %s;%s\007' "$nonce" "$host" "$tab"
	exec "$ssh" -t "$@" {{quote .Command}}" $nonce"
fi
exec "$ssh" "$@"
