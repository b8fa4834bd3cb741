# AgentZero's integration for bash 3.2 and later, read in place of ~/.bashrc.
# Ours are defined before the user's files run, so their aliases and `set -a` cannot reach them.
__az_nonce={{.Nonce}}
__az_dir={{quote .Dir}}
__az_bin={{quote .Bin}}
__az_pagers=({{range .Pagers}}{{quote .}} {{end}})
__az_saved=()
__az_job=
__az_command=
# It runs at the top level, not in a function, so that `declare` and `set --` mean what they say.
__az_line={{quote .Line}}

# Standard input is the terminal even after `exec >log`.
__az_mark() { builtin printf '\033]133;%s;%s;%s\007' "$1" "${2-}" "$__az_nonce" >&0; }

__az_begin() {
	local status=$? pair name
	__az_command=
	[[ -f $__az_dir/job ]] || return "$status"
	IFS= builtin read -r -d '' __az_command <"$__az_dir/job"
	builtin export -n __az_command
	__az_saved=()
	for pair in "${__az_pagers[@]}"; do
		name=${pair%%=*}
		__az_saved[${#__az_saved[@]}]=${!name+=}${!name-}
		builtin export "$pair"
	done
	__az_job=1
	__az_mark C job
	return "$status"
}

__az_end() {
	local status=$? i=0 pair name
	[[ $__az_job ]] || return "$status"
	__az_job=
	__az_mark D "$status"
	for pair in "${__az_pagers[@]}"; do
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
	__az_hook # the command may have been `source ~/.bashrc`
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
	# Our line stays out of the history, where it would push out the user's own.
	[[ ${HISTIGNORE-} == *__az_begin* ]] || builtin printf -v HISTIGNORE %s "${HISTIGNORE:+$HISTIGNORE:} __az_begin *" || :
	[[ ${PS1-} == *"$ready" ]] || PS1=${PS1//"$ready"/}$ready
	[[ ${PS0-} == *"$run"* ]] || PS0=${PS0-}$run
	[[ -o emacs || -o vi ]] && editor=
	__az_mark A "$editor"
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
	elif [[ -f $__az_dir/job ]]; then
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
{{if .LoginPath -}}
# The app was started from an icon. What only a login shell has on its PATH goes first.
__az_login() {
	local dir dirs added=
	IFS=: read -ra dirs <<<"$("$BASH" -lc 'printf %s "$PATH" >&3' 3>&1 >/dev/null 2>&1 </dev/null)"
	for dir in "${dirs[@]}"; do
		[[ :$PATH: == *":$dir:"* ]] || added=$added$dir:
	done
	PATH=$added$PATH
}
__az_login
{{end -}}
[[ -r ~/.bashrc ]] && . ~/.bashrc
{{end -}}

__az_hook
__az_bind 2>/dev/null
