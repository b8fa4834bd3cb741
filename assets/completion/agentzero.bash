# Completion of agentzero for bash.
_agentzero() {
	local word=${COMP_WORDS[COMP_CWORD]} words=() i line
	# bash parts --flag=value into three words.
	for ((i = 1; i <= COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} != = ]]; then words+=("${COMP_WORDS[i]}"); elif ((i == COMP_CWORD)); then words+=("") word=; fi
	done
	COMPREPLY=()
	while IFS= read -r line; do
		case $line in
		:dirs) compopt -o dirnames 2>/dev/null || COMPREPLY+=($(compgen -d -- "$word")) ;;
		:files) compopt -o default 2>/dev/null || COMPREPLY+=($(compgen -f -- "$word")) ;;
		*)
			line=${line%%$'\t'*}
			[[ $line == *[![:alnum:]_.-]* ]] && printf -v line %q "$line"
			COMPREPLY+=("$line")
			;;
		esac
	done < <(command agentzero __complete "${words[@]}" 2>/dev/null)
}
complete -F _agentzero agentzero
