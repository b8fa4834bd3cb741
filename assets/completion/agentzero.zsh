#compdef agentzero
# Completion of agentzero for zsh.
_agentzero() {
	local line
	local -a lines=(${(f)"$(command agentzero __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}) found
	compset -P '--[^=]#='
	for line in $lines; do
		case $line in
		:dirs) _files -/ ;;
		:files) _files ;;
		*) found+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}:${line#*$'\t'}") ;;
		esac
	done
	((!$#found)) || _describe -V agentzero found
}
if [[ $funcstack[1] == _agentzero ]]; then _agentzero; else compdef _agentzero agentzero; fi
