# AgentZero's integration for zsh. It is the .zshenv of a ZDOTDIR of ours, and puts
# the user's back at once, so that zsh itself reads the rest of their files.
{{if .UserZDOTDIR}}export ZDOTDIR={{quote .UserZDOTDIR}}{{else}}unset ZDOTDIR{{end}}
{{if .Far -}}
# On an ssh host nothing stays on disk, and a job comes by the terminal.
command rm -rf -- "${__az_dir:?}"
typeset -g __az_nonce=$__az_far __az_fetched= __az_fetch_tty=
unset __az_far __az_dir
{{else -}}
typeset -g __az_nonce={{.Nonce}} __az_dir={{quote .Dir}} __az_bin={{quote .Bin}}
{{end -}}
typeset -g __az_line={{quote .Line}} __az_job= __az_command= __az_last=0
typeset -ga __az_unwatched=({{range .Unwatched}}{{quote .}} {{end}})
typeset -g __az_keep= __az_status= __az_undo= __az_trace=+x __az_tty= __az_was_job=
typeset -gA __az_ours __az_saved

# Standard input is the terminal even after `exec >log`, but not in a widget.
__az_mark() { builtin printf '\033]133;%s;%s;%s\007' "$1" "${2-}" "$__az_nonce" >|"${TTY:-/dev/tty}"; }

{{if .Far -}}
# Whatever was typed before the nonce is not part of the job.
__az_begin_far() {
	local code=$? text=
	emulate -L zsh
	__az_fetched=
	__az_fetch_tty=$(command -p stty -g) && command -p stty -echo -icanon || return $code
	__az_mark J
	until [[ $text == *$__az_nonce* ]]; do IFS= read -r -t 60 -d , text || text=$__az_nonce; done
	command -p stty $__az_fetch_tty
	__az_fetch_tty= __az_fetched=${text#*$__az_nonce}
	return $code
}

{{end -}}
# Ctrl+C may land anywhere. So nothing is changed until it can be undone, and __az_end may run twice.
# Options and traps are changed outside `emulate -L`, which would put them back.
__az_begin() {
	local code=$? name traps
	__az_command=
	[[ {{if .Far}}-n $__az_fetched{{else}}-f $__az_dir/job{{end}} ]] || return $code
	__az_setup
{{- if .Far}}
	() { builtin trap >|$1; IFS= builtin read -r -d '' traps <$1 } =(:)
{{- else}}
	builtin trap >|$__az_dir/traps
	IFS= builtin read -r -d '' traps <$__az_dir/traps
{{- end}}
	__az_undo="builtin trap - ZERR INT; $traps"$'\n'"builtin set"
	for name in errexit errreturn nounset pipefail noglob noclobber verbose; do
		if [[ -o $name ]]; then __az_undo+=" -o $name"; else __az_undo+=" +o $name"; fi
	done
	if [[ -o xtrace ]]; then __az_trace=-x; else __az_trace=+x; fi
	__az_status= __az_job=1
	for name in "${(@k)__az_ours[@]}"; do builtin export "$name=${__az_ours[$name]}"; done
	builtin trap '{ __az_failed $? } 2>/dev/null' ZERR
	TRAPINT() { { builtin set +e; return 130 } 2>/dev/null }
	for name in exit logout bye; do
		[[ $__az_keep == true ]] && ! builtin typeset -f $name >/dev/null || continue
		__az_undo+="; builtin unfunction $name"
		functions[$name]='{ __az_abort ${1-$?} } 2>/dev/null; builtin exit $__az_status'
	done
	__az_mark C job
	return $code
}

__az_setup() {
	emulate -L zsh
	local pair name
{{- if .Far}}
	__az_command=${(g::)${__az_fetched#*:}} __az_keep=${__az_fetched%%:*} __az_fetched=
{{- else}}
	{
		IFS= read -r -d '' __az_command
		IFS= read -r -d '' __az_keep
	} <$__az_dir/job
{{- end}}
	__az_ours=() __az_saved=()
	for pair in $__az_unwatched; do
		name=${pair%%=*}
		[[ $name != GIT_CONFIG_PARAMETERS || -z ${(P)name} ]] || pair="$name=${(P)name} ${pair#*=}"
		((${(P)+name})) && __az_saved[$name]=${(P)name}
		__az_ours[$name]=${pair#*=}
	done
	[[ -n $__az_tty ]] || __az_tty=$(command -p stty -g)
}

__az_failed() { [[ ! -o errexit ]] || __az_abort $1; }

# __az_abort ends the job where the shell itself would have ended. A subshell is left to exit.
__az_abort() {
	__az_status=$1
	[[ -n $__az_job && $ZSH_SUBSHELL == 0 ]] || return 0
	builtin set +e
	builtin trap - INT
	builtin kill -INT $$
}

__az_end() {
	local code=$?
	__az_last=$code
	[[ -n $__az_job ]] || return $code
	__az_mark D ${__az_status:-$code}
	builtin eval "$__az_undo" 2>/dev/null
	__az_teardown
	__az_job= __az_command= __az_was_job=1
	return $code
}

__az_teardown() {
	emulate -L zsh
	local name
	for name in ${(k)__az_ours}; do
		if [[ ${(P)name} != "$__az_ours[$name]" ]]; then
			: # the command chose its own
		elif ((${+__az_saved[$name]})); then
			export $name=$__az_saved[$name]
		else
			unset $name
		fi
	done
	__az_hook # the command may have been `source ~/.zshrc`
	command -p stty $__az_tty
}

__az_prompt() {
	__az_end && :
	local editor=plain map
	[[ -o zle ]] && editor=
	emulate -L zsh
	[[ -n $__az_was_job ]] || __az_tty= # the user may have run stty
	__az_was_job=
{{- if .Far}}
	[[ -z $__az_fetch_tty ]] || command -p stty $__az_fetch_tty
	__az_fetch_tty=
{{- else}}
	[[ -z $__az_bin ]] || ((${path[(Ie)$__az_bin]})) || path+=($__az_bin)
	local -a names=(${(M)${(k)parameters[(R)*export*]}:#GIT_*} ${RIPGREP_CONFIG_PATH:+RIPGREP_CONFIG_PATH=$RIPGREP_CONFIG_PATH} ${CDPATH:+CDPATH})
	print -rN -- $__az_last $PWD "$PATH" "${(F)names}" "${(Fk)functions}" "${(Fk)galiases}" \
		"${(@kv)aliases}" "${(@kv)galiases}" "${(@kv)saliases}" >|$__az_dir/facts
{{- end}}
	if [[ -z $editor ]]; then
		# Plug-ins rebuild keymaps and widgets as late as the first prompt.
		add-zle-hook-widget line-init __az_ready
		for map in emacs viins vicmd; do bindkey -M $map '^^' __az_take; done
		bindkey -M emacs '^[^^' __az_take # after a stray Esc
	fi
	# For the screen's blocks. With no nonce, it ends no job.
	builtin printf '\033]133;D;%s\007' "$__az_last" >|"${TTY:-/dev/tty}"
	__az_mark A {{if .Far}}"${editor}:zsh:${__az_last}:${PWD//[[:cntrl:];]/?}"{{else}}$editor{{end}}
}

__az_ready() { [[ $CONTEXT != start ]] || __az_mark B; }
__az_run() { __az_mark C; }
# Our line goes to a history of its own, which zsh drops at once. One that is merely refused would linger under Up.
__az_history() { [[ $1 != "$__az_line"* ]] || fc -p; }

__az_take() {
	if [[ -n $BUFFER || $CONTEXT != start ]]; then
		__az_mark R
	elif {{if .Far}}:{{else}}[[ -f $__az_dir/job ]]{{end}}; then
		BUFFER=$__az_line
		zle .accept-line
	fi
}

__az_hook() {
	emulate -L zsh
	precmd_functions=(${precmd_functions:#__az_prompt} __az_prompt)
	preexec_functions=(${preexec_functions:#__az_run} __az_run)
	zshaddhistory_functions=(${zshaddhistory_functions:#__az_history} __az_history)
}

__az_install() {
	autoload -Uz add-zle-hook-widget
	zle -N __az_take
{{- if not .Far}}
	# __az_ssh, by being there, also tells that the function ssh is ours.
	if ((!${+functions[ssh]})); then
		function __az_ssh { AGENTZERO_MARK=$__az_nonce /bin/sh "$__az_dir/ssh" "$@" }
		function ssh { if [[ -f $__az_dir/ssh ]]; then __az_ssh "$@"; else command ssh "$@"; fi }
	fi
{{- end}}
	__az_hook
	__az_prompt
}

# A scheduled command runs before the first prompt, and no start-up file can reset it as it could a hook.
zmodload zsh/sched zsh/parameter && sched +0 __az_install
if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then source "${ZDOTDIR:-$HOME}/.zshenv"; fi
