# Completion of agentzero for fish.
function __agentzero_complete
    set -l word (commandline -ct)
    set -l flag (string match -r -- '^--[^=]*=' "$word")
    set -l value (string replace -r -- '^--[^=]*=' '' "$word")
    for line in (command agentzero __complete (commandline -opc)[2..-1] "$word" 2>/dev/null)
        switch $line
            case :dirs
                printf '%s\n' "$flag"(__fish_complete_directories "$value")
            case :files
                printf '%s\n' "$flag"(__fish_complete_path "$value")
            case '*'
                printf '%s\n' "$flag$line"
        end
    end
end
complete -c agentzero -f -a '(__agentzero_complete)'
