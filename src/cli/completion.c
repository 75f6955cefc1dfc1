// Completion scripts: a fixed part for each shell, and a part made from the tables.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "cli/cli.h"

// What may be typed for a placeholder such as "FILE.cu" or "nvcc|build|FILE". The scripts know
// these kinds: specs, cu, json, files, folders and none.
typedef struct offer {
    const char *kind;
    jb_strings words;
} offer;

static offer offer_for(jb_arena *arena, const char *placeholder)
{
    static const char *const kinds[][2] = {
        {"SPEC", "specs"}, {".cu", "cu"}, {".json", "json"}, {"FILE", "files"}, {"DIR", "folders"}};
    offer result = {.kind = "none"};
    for (size_t i = JB_COUNT(kinds); i-- > 0;)
        result.kind = strstr(placeholder, kinds[i][0]) ? kinds[i][1] : result.kind;
    jb_strings alternatives = jb_string_split(arena, placeholder, '|');
    JB_EACH (alternative, alternatives)
        if (islower((unsigned char)**alternative))
            JB_PUSH(arena, result.words, *alternative);
    return result;
}

// The call of the scripts' function that offers it.
static const char *offer_call(jb_arena *arena, const char *placeholder)
{
    offer what = offer_for(arena, placeholder);
    return jb_string_printf(arena, "_jitbench_offer %s%s%s", what.kind, what.words.count ? " " : "",
                            jb_strings_join(arena, what.words, " "));
}

static void print_bash_options(const jb_command *command)
{
    printf("    %s) echo", command ? command->name : "*");
    for (const jb_option *option = jb_options; option->name; option++)
        if (jb_option_applies(option, command))
            printf(" %s", option->name);
    puts(" ;;");
}

static void print_bash(jb_arena *arena, const jb_command *commands)
{
    puts(jb_embedded_text("cli/completion.bash"));
    puts("_jitbench_options() {\n    case $1 in");
    for (const jb_command *command = commands; command->name; command++)
        print_bash_options(command);
    print_bash_options(NULL);

    puts("    esac\n}\n\n_jitbench_value() {\n    case $1 in");
    for (const jb_option *option = jb_options; option->name; option++)
        if (option->value)
            printf("    %s) %s ;;\n", option->name, offer_call(arena, option->value));

    puts("    *) return 1 ;;\n    esac\n    return 0\n}\n\n_jitbench_operand() {\n    case $1 in");
    jb_strings names = {0};
    for (const jb_command *command = commands; command->name; command++) {
        printf("    %s) %s ;;\n", command->name, offer_call(arena, command->operands));
        JB_PUSH(arena, names, command->name);
    }
    printf("    '' | help) _jitbench_offer none %s ;;\n", jb_strings_join(arena, names, " "));
    puts("    esac\n}\n\ncomplete -F _jitbench jitbench");
}

// Within the specifications that zsh's _arguments reads.
static const char *zsh_escape(jb_arena *arena, const char *plain)
{
    jb_text text = {.arena = arena};
    for (; *plain; plain++)
        jb_text_printf(&text, "%s%c", strchr("[]:\\", *plain) ? "\\" : "", *plain);
    return jb_text_string(&text);
}

static void print_zsh_arguments(jb_arena *arena, const jb_command *command)
{
    printf("    %s) _arguments -S", command->name);
    for (const jb_option *option = jb_options; option->name; option++) {
        if (!jb_option_applies(option, command))
            continue;
        jb_text entry = {.arena = arena};
        jb_text_printf(&entry, "*%s%s[%s]", option->name, option->value ? "=" : "",
                       zsh_escape(arena, option->help));
        if (option->value)
            jb_text_printf(&entry, ":%s:{%s}", option->value, offer_call(arena, option->value));
        printf(" \\\n        %s", jb_string_quote(arena, entry.data));
    }
    printf(" \\\n        '*:operand:{%s}' ;;\n", offer_call(arena, command->operands));
}

static void print_zsh(jb_arena *arena, const jb_command *commands)
{
    puts(jb_embedded_text("cli/completion.zsh"));
    puts("_jitbench_commands() {\n    local -a entries=(");
    for (const jb_command *command = commands; command->name; command++)
        printf("        %s:%s\n", command->name, jb_string_quote(arena, command->summary));
    puts("    )\n    _describe command entries\n}\n\n_jitbench_arguments() {\n    case $1 in");
    for (const jb_command *command = commands; command->name; command++)
        print_zsh_arguments(arena, command);
    puts("    help) _jitbench_commands ;;\n    esac\n}\n\n"
         "# It is either loaded from $fpath on first use, or sourced.\n"
         "if [[ $funcstack[1] == _jitbench ]]; then\n    _jitbench \"$@\"\nelse\n"
         "    compdef _jitbench jitbench\nfi");
}

bool jb_command_completion(jb_invocation *invocation, bool *finding, jb_error *error)
{
    const char *shell = invocation->operands.items[0];
    *finding = false;
    if (strcmp(shell, "bash") == 0)
        print_bash(&invocation->arena, invocation->commands);
    else if (strcmp(shell, "zsh") == 0)
        print_zsh(&invocation->arena, invocation->commands);
    else
        return JB_FAIL(error, JB_EXIT_USAGE, "there is completion for bash and zsh, not for '%s'",
                       shell);
    return true;
}
