# Starts the login shell of an ssh host with AgentZero's integration. $0 is the connection's nonce.
# If it returns, the shell is started without. The snippet removes its folder before it does anything else.
[ -e ~/.hushlogin ] || cat /run/motd.dynamic /etc/motd 2>/dev/null # sshd shows these only when it is given no command
name=${SHELL##*/}
if { [ "$name" = bash ] || [ "$name" = zsh ]; } && dir=$(mktemp -d 2>/dev/null); then
	if [ "$name" = bash ]; then
		printf %s {{quote .Bash}} >"$dir/rc" &&
			exec env __az_far="$0" __az_dir="$dir" "$SHELL" --rcfile "$dir/rc" -i
	elif [ "$(ZDOTDIR=$dir "$SHELL" -fc 'echo $ZDOTDIR' </dev/null)" = "$dir" ]; then # or /etc/zshenv has moved it
		printf %s {{quote .Zsh}} >"$dir/.zshenv" &&
			exec env __az_far="$0" __az_dir="$dir" ZDOTDIR="$dir" "$SHELL" -l
	fi
	rm -rf "$dir"
fi
