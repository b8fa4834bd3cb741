# AgentZero's integration for bash 3.2 and later, read in place of ~/.bashrc.
# Ours are defined before the user's files run, so their aliases and `set -a` cannot reach them.
{{if .Far -}}
# On an ssh host nothing stays on disk, and a job comes by the terminal.
command rm -rf -- "${__az_dir:?}"
__az_nonce=$__az_far
unset __az_far __az_dir
{{else -}}
__az_nonce={{.Nonce}}
__az_dir={{quote .Dir}}
{{end -}}
__az_bin={{quote .Bin}}
__az_unwatched=({{range .Unwatched}}{{quote .}} {{end}})
__az_ours=()
__az_saved=()
__az_job=
__az_command=
# It runs at the top level, not in a function, so that `declare` and `set --` mean what they say.
__az_line={{quote .Line}}

# Standard input is the terminal even after `exec >log`.
__az_mark() { builtin printf '\033]133;%s;%s;%s\007' "$1" "${2-}" "$__az_nonce" >&0; }

{{if .Far -}}
# Whatever was typed before the nonce is not part of the job.
__az_begin_far() {
	local status=$? text=
	__az_fetched=
	__az_fetch_tty=$(builtin command -p stty -g) && builtin command -p stty -echo -icanon || return "$status"
	__az_mark J
	until [[ $text == *"$__az_nonce"* ]]; do IFS= builtin read -r -t 60 -d , text || text=$__az_nonce; done
	builtin command -p stty "$__az_fetch_tty"
	__az_fetch_tty= __az_fetched=${text#*"$__az_nonce"}
	return "$status"
}

# This is no login shell, though it reads the files of one.
logout() { exit "$@"; }

{{end -}}
# Ctrl+C may land anywhere. So nothing is changed until it can be undone, and __az_end may run twice.
__az_begin() {
	local status=$? pair name
	__az_command=
{{- if .Far}}
	[[ $__az_fetched ]] || return "$status"
	builtin printf -v __az_command %b "${__az_fetched#*:}"
	__az_keep=${__az_fetched%%:*} __az_fetched=
{{- else}}
	[[ -f $__az_dir/job ]] || return "$status"
	{
		IFS= builtin read -r -d '' __az_command
		IFS= builtin read -r -d '' __az_keep
	} <"$__az_dir/job"
{{- end}}
	builtin export -n __az_command
	__az_ours=() __az_saved=()
	for pair in "${__az_unwatched[@]}"; do
		name=${pair%%=*}
		[[ $name != GIT_CONFIG_PARAMETERS || -z ${!name-} ]] || pair="$name=${!name} ${pair#*=}"
		__az_ours[${#__az_ours[@]}]=$pair
		__az_saved[${#__az_saved[@]}]=${!name+=}${!name-}
	done
	[[ ${__az_tty-} ]] || __az_tty=$(builtin command -p stty -g)
	__az_status= __az_undo= __az_options=:$SHELLOPTS: __az_job=1
	builtin export "${__az_ours[@]}"
	builtin set -E
	return "$status"
}

# __az_guard is apart because a function sees the ERR trap only if `set -E` came before its call.
__az_guard() {
	local status=$? name traps
	[[ $__az_job ]] || return "$status"
{{- if .Far}}
	traps=$(builtin trap -p ERR INT)
{{- else}}
	builtin trap -p ERR INT >|"$__az_dir/traps"
	IFS= builtin read -r -d '' traps <"$__az_dir/traps"
{{- end}}
	__az_undo="builtin trap - ERR INT; $traps"
	builtin trap '{ __az_failed "$?"; } 2>/dev/null' ERR
	for name in exit logout; do
		[[ $__az_keep == true && ! -o posix ]] && ! builtin declare -F "$name" >/dev/null || continue
		__az_undo="builtin unset -f $name; $__az_undo"
		builtin eval "function $name"' { { __az_abort "${1-$?}"; } 2>/dev/null; builtin exit "$__az_status"; }'
		builtin export -nf "$name"
	done
	__az_mark C job
	return "$status"
}

__az_failed() { [[ $- != *e* ]] || __az_abort "$1"; }

# __az_abort ends the job where the shell itself would have ended. A subshell is left to exit.
__az_abort() {
	__az_status=$1
	[[ $__az_job && $BASH_SUBSHELL == 0 && ${BASHPID-$$} == "$$" ]] || return 0
	builtin set +e
	__az_hook
	builtin trap - INT
	builtin kill -INT "$$"
}

__az_end() {
	local status=$? i=0 pair name
	[[ $__az_job ]] || return "$status"
	__az_mark D "${__az_status:-$status}"
	for pair in "${__az_ours[@]}"; do
		name=${pair%%=*}
		if [[ ${!name-} != "${pair#*=}" ]]; then
			: # the command chose its own
		elif [[ ${__az_saved[i]} ]]; then
			builtin export "$name${__az_saved[i]}"
		else
			builtin unset "$name"
		fi
		i=$((i + 1))
	done
	builtin eval "$__az_undo"
	for name in errexit errtrace nounset pipefail noglob noclobber keyword onecmd verbose xtrace; do
		if [[ $__az_options == *":$name:"* ]]; then builtin set -o "$name"; else builtin set +o "$name"; fi
	done
	__az_hook # the command may have been `source ~/.bashrc`
	builtin command -p stty "$__az_tty"
	__az_job= __az_command= __az_was_job=1
	return "$status"
}

# __az_enter is the first hook and __az_prompt the last. Each leaves $? as it was.
__az_enter() {
	__az_last=$?
	__az_return "$__az_last" && :
	__az_end
}

__az_return() { return "$1"; }

__az_prompt() {
	local status=$? IFS=' ' editor=plain ready='\[\e]133;B;;\a\]' run='\e]133;C;;${__az_nonce-}\a'
	__az_end && :
	[[ ${__az_was_job-} ]] || __az_tty= # the user may have run stty
	__az_was_job=
{{- if .Far}}
	[[ -z ${__az_fetch_tty-} ]] || builtin command -p stty "$__az_fetch_tty"
	__az_fetch_tty=
{{- else}}
	[[ ! $__az_bin || :$PATH: == *":$__az_bin:"* ]] || PATH=$PATH:$__az_bin
	{
		builtin printf '%s\0' "${__az_last-0}" "$PWD" "$PATH"
		builtin compgen -e GIT_
		[[ -z ${RIPGREP_CONFIG_PATH-} ]] || builtin printf '%s\n' "RIPGREP_CONFIG_PATH=$RIPGREP_CONFIG_PATH"
		builtin printf '%s\0' "${CDPATH:+CDPATH}"
		builtin compgen -A function
		builtin printf '\0\0'
		builtin alias -p
	} >|"$__az_dir/facts" || :
{{- end}}
	# Our line stays out of the history, where it would push out the user's own.
	[[ ${HISTIGNORE-} == *__az_begin* ]] || builtin printf -v HISTIGNORE %s "${HISTIGNORE:+$HISTIGNORE:} __az_begin{{if .Far}}_far{{end}} *" || :
	[[ ${PS1-} == *"$ready" ]] || PS1=${PS1//"$ready"/}$ready
	[[ ${PS0-} == *"$run"* ]] || PS0=${PS0-}$run
	[[ -o emacs || -o vi ]] && editor=
	# For the screen's blocks. With no nonce, it ends no job.
	builtin printf '\033]133;D;%s\007' "${__az_last-0}" >&0
	__az_mark A "$editor{{if .Far}}:bash:${__az_last-0}:${PWD//[[:cntrl:];]/?}{{end}}"
	return "$status"
}

__az_hook() {
	[[ ${PROMPT_COMMAND[*]-} == *__az_enter* ]] || PROMPT_COMMAND=$'{ __az_enter && :; } 2>/dev/null\n'${PROMPT_COMMAND-}
	if [[ ${PROMPT_COMMAND[*]} == *__az_prompt* ]]; then
		:
	elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
		PROMPT_COMMAND+=('{ __az_prompt && :; } 2>/dev/null')
	else
		PROMPT_COMMAND=$PROMPT_COMMAND$'\n{ __az_prompt && :; } 2>/dev/null'
	fi
	builtin export -n PROMPT_COMMAND
}

# A key bound to a command cannot accept the line, so it decides what the next key does.
__az_take() {
	local then=redraw-current-line map
	if [[ $READLINE_LINE ]]; then
		__az_mark R
	elif {{if .Far}}:{{else}}[[ -f $__az_dir/job ]]{{end}}; then
		READLINE_LINE=$__az_line
		then=accept-line
	fi
	for map in emacs vi-insert vi-command; do
		builtin bind -m "$map" "\"\\e[9702~\": $then"
	done
}

__az_bind() {
	local map keys='\e[9701~\e[9702~' insert=
	if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
		for map in emacs vi-insert vi-command; do
			builtin bind -m "$map" -x '"\e[9701~": { __az_take; } 2>/dev/null'
		done
	else
		keys=${__az_line//\"/\\\"}'\n' insert=i
	fi
	builtin bind -m emacs "\"\\C-^\": \"$keys\""
	builtin bind -m emacs "\"\\e\\C-^\": \"$keys\"" # after a stray Esc
	builtin bind -m vi-insert "\"\\C-^\": \"$keys\""
	builtin bind -m vi-command "\"\\C-^\": \"$insert$keys\""
}

{{if .Login -}}
[[ -r /etc/profile ]] && . /etc/profile
if [[ -r ~/.bash_profile ]]; then
	. ~/.bash_profile
elif [[ -r ~/.bash_login ]]; then
	. ~/.bash_login
elif [[ -r ~/.profile ]]; then
	. ~/.profile
elif [[ -r ~/.bashrc ]]; then
	. ~/.bashrc
fi
{{else -}}
{{if .LoginEnv -}}
# The app was started from an icon, so it takes what a login shell exports. What only that has on its PATH goes first.
__az_login() {
	local pair dir dirs added=
	while IFS= read -r -d '' pair; do
		case ${pair%%=*} in
		PWD | OLDPWD | SHLVL | _ | PS1{{range .Hide}} | {{quote .}}{{end}}) ;;
		PATH) IFS=: read -ra dirs <<<"${pair#*=}" ;;
		*) export "$pair" 2>/dev/null ;;
		esac
	done < <("$BASH" -lc '/usr/bin/env -0 >&3' 3>&1 >/dev/null 2>&1 </dev/null)
	for dir in "${dirs[@]}"; do
		[[ :$PATH: == *":$dir:"* ]] || added=$added$dir:
	done
	PATH=$added$PATH
}
__az_login
{{end -}}
[[ -r ~/.bashrc ]] && . ~/.bashrc
{{end -}}

{{if not .Far -}}
# __az_ssh, by being there, also tells that the function ssh is ours.
if ! builtin declare -F ssh >/dev/null; then
	function __az_ssh { AGENTZERO_MARK=$__az_nonce /bin/sh "$__az_dir/ssh" "$@"; }
	function ssh { if [[ ${__az_dir-} && -f $__az_dir/ssh ]]; then __az_ssh "$@"; else builtin command ssh "$@"; fi; }
fi
{{end -}}

__az_hook
__az_bind 2>/dev/null
