# AgentZero's integration for zsh. It is the .zshenv of a ZDOTDIR of ours, and puts
# the user's back at once, so that zsh itself reads the rest of their files.
{{if .UserZDOTDIR}}export ZDOTDIR={{quote .UserZDOTDIR}}{{else}}unset ZDOTDIR{{end}}
typeset -g __az_nonce={{.Nonce}} __az_dir={{quote .Dir}} __az_bin={{quote .Bin}}
typeset -g __az_line={{quote .Line}} __az_job= __az_command= __az_last=0
typeset -ga __az_unwatched=({{range .Unwatched}}{{quote .}} {{end}})
typeset -g __az_keep= __az_status= __az_undo= __az_trace=+x __az_tty= __az_was_job=
typeset -gA __az_ours __az_saved

# Standard input is the terminal even after `exec >log`, but not in a widget.
__az_mark() { builtin printf '\033]133;%s;%s;%s\007' "$1" "${2-}" "$__az_nonce" >|"${TTY:-/dev/tty}"; }

# Ctrl+C may land anywhere. So nothing is changed until it can be undone, and __az_end may run twice.
# Options and traps are changed outside `emulate -L`, which would put them back.
__az_begin() {
	local code=$? name traps
	__az_command=
	[[ -f $__az_dir/job ]] || return $code
	__az_setup
	builtin trap >|$__az_dir/traps
	IFS= builtin read -r -d '' traps <$__az_dir/traps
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
	{
		IFS= read -r -d '' __az_command
		IFS= read -r -d '' __az_keep
	} <$__az_dir/job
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
	[[ -z $__az_bin ]] || ((${path[(Ie)$__az_bin]})) || path+=($__az_bin)
	local -a names=(${(M)${(k)parameters[(R)*export*]}:#GIT_*} ${RIPGREP_CONFIG_PATH:+RIPGREP_CONFIG_PATH=$RIPGREP_CONFIG_PATH} ${CDPATH:+CDPATH})
	print -rN -- $__az_last $PWD "$PATH" "${(F)names}" "${(Fk)functions}" "${(Fk)galiases}" \
		"${(@kv)aliases}" "${(@kv)galiases}" "${(@kv)saliases}" >|$__az_dir/facts
	if [[ -z $editor ]]; then
		# Plug-ins rebuild keymaps and widgets as late as the first prompt.
		add-zle-hook-widget line-init __az_ready
		for map in emacs viins vicmd; do bindkey -M $map '^^' __az_take; done
		bindkey -M emacs '^[^^' __az_take # after a stray Esc
	fi
	__az_mark A $editor
}

__az_ready() { [[ $CONTEXT != start ]] || __az_mark B; }
__az_run() { __az_mark C; }
# Our line goes to a history of its own, which zsh drops at once. One that is merely refused would linger under Up.
__az_history() { [[ $1 != "$__az_line"* ]] || fc -p; }

__az_take() {
	if [[ -n $BUFFER || $CONTEXT != start ]]; then
		__az_mark R
	elif [[ -f $__az_dir/job ]]; then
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
	__az_hook
	__az_prompt
}

# A scheduled command runs before the first prompt, and no start-up file can reset it as it could a hook.
zmodload zsh/sched zsh/parameter && sched +0 __az_install
if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then source "${ZDOTDIR:-$HOME}/.zshenv"; fi
