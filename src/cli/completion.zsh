#compdef jitbench
# Completion of jitbench for zsh, printed by `jitbench completion zsh`.

# Adds what is of that kind, and the words after it.
_jitbench_offer() {
    local kind=$1 missing=1
    shift
    case $kind in
    specs)
        _files -g '*.(yaml|yml)(-.)' && missing=0
        set -- $(${~program} list 2>/dev/null | awk '/^ / { print $1 }')
        ;;
    cu | json) _files -g "*.$kind*(-.)" && missing=0 ;;
    files) _files && missing=0 ;;
    folders) _files -/ && missing=0 ;;
    esac
    compadd -- "$@" || return missing
}

_jitbench() {
    local program=$words[1] curcontext=$curcontext state line
    _arguments -C '--help[show the help]' '--version[show the version]' \
        '1:command:{_jitbench_commands}' '*::argument:->arguments' && return
    [[ $state == arguments ]] && _jitbench_arguments $words[1]
}
