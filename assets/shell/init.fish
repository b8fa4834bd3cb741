# AgentZero's integration for fish 3.1 and later, read after the user's own files.
set -g __az_nonce {{.Nonce}}
set -g __az_dir {{quote .Dir}}
set -g __az_bin {{quote .Bin}}
set -g __az_pagers {{range .Pagers}}{{quote .}} {{end}}
set -g __az_last 0

function __az_mark
    printf '\e]133;%s;%s;%s\a' $argv[1] "$argv[2]" $__az_nonce
end

function __az_begin
    set -l code $status
    set -g __az_command
    test -f $__az_dir/job; or return $code
    read -gz __az_command <$__az_dir/job
    for pair in $__az_pagers
        set pair (string split -m 1 = -- $pair)
        set -l name $pair[1]
        set -e __az_saved_$name
        set -qg $name; and set -g __az_saved_$name $$name
        set -gx $name $pair[2]
    end
    set -g __az_job
    __az_mark C job
    return $code
end

function __az_end --on-event fish_postexec
    set -g __az_last $status
    set -q __az_job; or return
    set -e __az_job
    __az_mark D $__az_last
    for pair in $__az_pagers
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
end

function __az_run --on-event fish_preexec
    __az_mark C
end

function __az_prompt --on-event fish_prompt --on-event fish_cancel
    test -z "$__az_bin"; or contains -- $__az_bin $PATH; or set -gx PATH $PATH $__az_bin
    begin
        printf '%s\0' $__az_last $PWD "$PATH"
        set -xn | string match -r '^GIT_.*'
        test -z "$RIPGREP_CONFIG_PATH"; or echo "RIPGREP_CONFIG_PATH=$RIPGREP_CONFIG_PATH"
        test -z "$CDPATH"; or echo CDPATH
        printf '\0'
        # As fish ships them, these mean what their names say.
        set -l shipped '__az_.*'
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

bind \x1e __az_take
bind -M insert \x1e __az_take
