# AgentZero's integration for zsh. It is the .zshenv of a ZDOTDIR of ours, and puts
# the user's back at once, so that zsh itself reads the rest of their files.
{{if .UserZDOTDIR}}export ZDOTDIR={{quote .UserZDOTDIR}}{{else}}unset ZDOTDIR{{end}}
typeset -g __az_nonce={{.Nonce}} __az_dir={{quote .Dir}} __az_bin={{quote .Bin}}
typeset -g __az_line={{quote .Line}} __az_job= __az_command= __az_last=0
typeset -ga __az_pagers=({{range .Pagers}}{{quote .}} {{end}})
typeset -gA __az_saved

# Standard input is the terminal even after `exec >log`, but not in a widget.
__az_mark() { builtin printf '\033]133;%s;%s;%s\007' "$1" "${2-}" "$__az_nonce" >|"${TTY:-/dev/tty}"; }

__az_begin() {
	local code=$? pair name
	emulate -L zsh
	__az_command=
	[[ -f $__az_dir/job ]] || return $code
	IFS= read -r -d '' __az_command <$__az_dir/job
	__az_saved=()
	for pair in $__az_pagers; do
		name=${pair%%=*}
		((${(P)+name})) && __az_saved[$name]=${(P)name}
		export $pair
	done
	__az_job=1
	__az_mark C job
	return $code
}

__az_end() {
	local code=$? pair name
	emulate -L zsh
	__az_last=$code
	[[ -n $__az_job ]] || return $code
	__az_job=
	__az_mark D $code
	for pair in $__az_pagers; do
		name=${pair%%=*}
		if [[ ${(P)name} != "${pair#*=}" ]]; then
			: # the command chose its own
		elif ((${+__az_saved[$name]})); then
			export $name=$__az_saved[$name]
		else
			unset $name
		fi
	done
	__az_hook # the command may have been `source ~/.zshrc`
	return $code
}

__az_prompt() {
	__az_end && :
	local editor=plain map
	[[ -o zle ]] && editor=
	emulate -L zsh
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
