# Completion of jitbench for bash, printed by `jitbench completion bash`.

# Adds the paths that start with $current and match the pattern, and every folder.
_jitbench_paths() {
    local path
    compopt -o filenames 2>/dev/null
    while IFS= read -r path; do
        # shellcheck disable=SC2053 # the right side is a pattern
        if [[ -d ${path/#\~/$HOME} || $path == $1 ]]; then COMPREPLY+=("$path"); fi
    done < <(compgen -f -- "$current")
}

# Adds what is of that kind, and the words after it.
_jitbench_offer() {
    local kind=$1 word
    shift
    case $kind in
    specs)
        _jitbench_paths '*.y*ml'
        # shellcheck disable=SC2046 # a word for each name
        set -- $("${COMP_WORDS[0]/#\~/$HOME}" list 2>/dev/null | awk '/^ / { print $1 }')
        ;;
    cu | json) _jitbench_paths "*.$kind*" ;;
    files) _jitbench_paths '*' ;;
    folders) _jitbench_paths '' ;;
    esac
    for word; do
        if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
    done
}

_jitbench() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=''
    COMPREPLY=()
    ((COMP_CWORD < 2)) || command=${COMP_WORDS[1]}
    # Bash makes three words of --json=FILE.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if _jitbench_value "$previous" || [[ ${COMP_WORDS[*]:COMP_CWORD-1:2} =~ (^| )=( |$) ]]; then
        return
    elif [[ $current == -* ]]; then
        # shellcheck disable=SC2046 # a word for each option
        _jitbench_offer none $(_jitbench_options "$command")
    else
        _jitbench_operand "$command"
    fi
}
