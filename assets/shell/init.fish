# AgentZero's integration for fish 3.1 and later, read after the user's own files.
set -g __az_nonce {{.Nonce}}
set -g __az_dir {{quote .Dir}}
set -g __az_bin {{quote .Bin}}
set -g __az_unwatched {{range .Unwatched}}{{quote .}} {{end}}
set -g __az_last 0

function __az_mark
    printf '\e]133;%s;%s;%s\a' $argv[1] "$argv[2]" $__az_nonce
end

# Ctrl+C may land anywhere. So nothing is changed until it can be undone, and __az_end may run twice.
function __az_begin
    set -l code $status
    set -g __az_command
    test -f $__az_dir/job; or return $code
    set -l keep
    begin
        read -gz __az_command
        read -z keep
    end <$__az_dir/job
    # In a file that is sourced, exit ends only that file.
    if test "$keep" = true; and string match -qr '\bexit\b' -- $__az_command
        printf %s $__az_command >$__az_dir/command
        set __az_command 'source $__az_dir/command'
    end
    set -g __az_ours
    for pair in $__az_unwatched
        set pair (string split -m 1 = -- $pair)
        set -l name $pair[1]
        test $name = GIT_CONFIG_PARAMETERS -a -n "$$name"; and set pair[2] "$$name $pair[2]"
        set -a __az_ours "$name=$pair[2]"
        set -e __az_saved_$name
        set -qg $name; and set -g __az_saved_$name $$name
    end
    set -g __az_job
    for pair in $__az_ours
        set -gx (string split -m 1 = -- $pair)
    end
    __az_mark C job
    return $code
end

function __az_ran --on-event fish_postexec
    set -g __az_last $status
    __az_end
end

function __az_end
    set -q __az_job; or return
    __az_mark D $__az_last
    test -s $__az_dir/command; and true >$__az_dir/command
    for pair in $__az_ours
        set pair (string split -m 1 = -- $pair)
        set -l name $pair[1]
        set -l saved __az_saved_$name
        test "$$name" = "$pair[2]"; or continue # the command chose its own
        if set -q $saved
            set -gx $name $$saved
        else
            set -eg $name
        end
    end
    set -e __az_job
    set -g __az_command
end

function __az_run --on-event fish_preexec
    __az_mark C
end

function __az_prompt --on-event fish_prompt --on-event fish_cancel
    __az_end
    test -z "$__az_bin"; or contains -- $__az_bin $PATH; or set -gx PATH $PATH $__az_bin
    begin
        printf '%s\0' $__az_last $PWD "$PATH"
        set -xn | string match -r '^GIT_.*'
        test -z "$RIPGREP_CONFIG_PATH"; or echo "RIPGREP_CONFIG_PATH=$RIPGREP_CONFIG_PATH"
        test -z "$CDPATH"; or echo CDPATH
        printf '\0'
        # As fish ships them, these mean what their names say.
        set -l shipped '__az_(?!ssh$).*'
        for name in cd ls grep diff
            string match -qr -- '^(\Q'$__fish_data_dir'\E/|embedded:)' (functions -D $name); and set -a shipped $name
        end
        functions -an | string match -rv '^('(string join '|' $shipped)')$'
        printf '\0'
        abbr --list
        printf '\0'
    end >$__az_dir/facts
    # The prompt may be defined anew at any time.
    if functions -q fish_prompt; and not functions fish_prompt | string match -q '*__az_user_prompt*'
        functions -e __az_user_prompt
        functions -c fish_prompt __az_user_prompt
        function fish_prompt
            set -l lines (__az_user_prompt)
            printf '%s\e]133;B;;\a' (string join \n -- $lines | string collect)
        end
    end
    # For the screen's blocks. With no nonce, it ends no job.
    printf '\e]133;D;%s\a' "$__az_last"
    __az_mark A
end

function __az_take
    if string length -q -- (commandline)
        __az_mark R
    else if test -f $__az_dir/job
        commandline -r -- {{quote .Line}}
        commandline -f execute
    end
end

# __az_ssh, by being there, also tells that the function ssh is ours.
if not functions -q ssh
    function __az_ssh
        AGENTZERO_MARK=$__az_nonce /bin/sh $__az_dir/ssh $argv
    end
    function ssh
        if test -f $__az_dir/ssh
            __az_ssh $argv
        else
            command ssh $argv
        end
    end
end

bind \x1e __az_take
bind -M insert \x1e __az_take
