#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/bundled.h"
#include "spec/characters.h"

static const char *name_takers(jb_arena *arena, const jb_option *option)
{
    jb_strings takers = {0};
    for (const jb_command *command = jb_commands; command->name; command++)
        if (jb_option_applies(option, command))
            JB_PUSH(arena, takers, command->name);
    return jb_strings_join(arena, takers, ", ");
}

// `exists` is the option of that name, if some other command has one.
static bool refuse_option(jb_invocation *invocation, const char *name, const jb_option *exists,
                          jb_error *error)
{
    const jb_command *command = invocation->command;
    jb_strings names = {0};
    for (const jb_option *option = jb_options; option->name; option++)
        if (jb_option_applies(option, command))
            JB_PUSH(&invocation->arena, names, option->name);
    if (exists && !command)
        return JB_FAIL(error, JB_EXIT_USAGE, "the command comes first: jitbench COMMAND %s ...",
                       name);
    if (exists) {
        jb_error_set(error, JB_EXIT_USAGE, "'%s' does not take %s", command->name, name);
        return JB_HINT(error, "it is for %s", name_takers(&invocation->arena, exists));
    }
    jb_error_set(error, JB_EXIT_USAGE, "there is no option %s", name);
    return jb_hint_nearest(error, name, names);
}

static const char *long_form(const char *name)
{
    return strcmp(name, "-h") == 0   ? "--help"
           : strcmp(name, "-V") == 0 ? "--version"
           : strcmp(name, "-j") == 0 ? "--jobs"
                                     : name;
}

// Moves *rest past the option's value if that is the next argument.
static bool parse_option(jb_invocation *invocation, const char *argument, char ***rest,
                         jb_error *error)
{
    if (jb_string_starts(argument, "-j") && isdigit((unsigned char)argument[2]))
        argument = jb_string_printf(&invocation->arena, "--jobs=%s", argument + 2);
    const char *equals = strchrnul(argument, '=');
    const char *name =
        long_form(jb_string_slice(&invocation->arena, argument, (size_t)(equals - argument)));
    const jb_option *option = jb_options;
    while (option->name && strcmp(option->name, name) != 0)
        option++;
    if (!option->name || !jb_option_applies(option, invocation->command))
        return refuse_option(invocation, name, option->name ? option : NULL, error);
    if (!option->value)
        return *equals ? JB_FAIL(error, JB_EXIT_USAGE, "%s takes no value", name)
                       : option->parse(invocation, option, NULL, error);

    // In `--json --all`, the file was forgotten. Only compiler flags may start like an option.
    bool takes_flags = strcmp(option->value, "FLAGS") == 0;
    const char *value = *equals                                                      ? equals + 1
                        : **rest && (takes_flags || !jb_string_starts(**rest, "--")) ? *(*rest)++
                                                                                     : NULL;
    if (!value || (!*value && !takes_flags))
        return JB_FAIL(error, JB_EXIT_USAGE, "%s needs a value: %s %s", name, name, option->value);
    bool is_path = strstr(option->value, "FILE") || strstr(option->value, "DIR");
    size_t offset;
    const jb_lookalike *lookalike =
        is_path ? NULL : jb_lookalike_find(value, strlen(value), &offset);
    if (lookalike && !jb_lookalike_refuse(lookalike, (jb_place){0}, error))
        return JB_FAIL(error, JB_EXIT_USAGE, "in %s %s, %s", name, value, error->message);
    return option->parse(invocation, option, value, error);
}

static bool parse_command(jb_invocation *invocation, const char *name, jb_error *error)
{
    jb_strings names = {0};
    if (strcmp(name, "help") == 0) {
        invocation->help = true;
        return true;
    }
    for (const jb_command *command = jb_commands; command->name; command++) {
        if (strcmp(command->name, name) == 0) {
            invocation->command = command;
            return true;
        }
        JB_PUSH(&invocation->arena, names, command->name);
    }
    jb_error_set(error, JB_EXIT_USAGE, "there is no command '%s'", name);
    const char *verb = strstr(name, ".y") ? "run" : jb_string_ends(name, ".cu") ? "init" : NULL;
    return verb ? JB_HINT(error, "did you mean 'jitbench %s %s'?", verb, name)
                : jb_hint_nearest(error, name, names);
}

static bool parse(jb_invocation *invocation, char **rest, jb_error *error)
{
    for (bool options_ended = false; *rest;) {
        const char *argument = *rest++;
        size_t offset;
        const jb_lookalike *lookalike = jb_lookalike_find(argument, strlen(argument), &offset);
        if (!options_ended && lookalike && offset == 0 && *lookalike->ascii == '-' &&
            !jb_lookalike_refuse(lookalike, (jb_place){0}, error))
            return JB_FAIL(error, JB_EXIT_USAGE, "at the start of %s, %s", argument,
                           error->message);
        bool is_option = !options_ended && argument[0] == '-' && argument[1];
        if (is_option && strcmp(argument, "--") == 0)
            options_ended = true;
        else if (!is_option && invocation->command)
            JB_PUSH(&invocation->arena, invocation->operands, argument);
        else if (is_option ? !parse_option(invocation, argument, &rest, error)
                           : !parse_command(invocation, argument, error))
            return false;
    }
    return true;
}

static bool check_operands(const jb_invocation *invocation, jb_error *error)
{
    const jb_command *command = invocation->command;
    jb_strings operands = invocation->operands;
    if (operands.count < command->fewest_operands)
        jb_error_set(error, JB_EXIT_USAGE, "'%s' needs %s", command->name, command->operands);
    else if (operands.count > command->most_operands)
        jb_error_set(error, JB_EXIT_USAGE, "'%s' takes %s%s, so '%s' is one too many",
                     command->name, *command->operands ? "only " : "no operand", command->operands,
                     operands.items[command->most_operands]);
    else
        return true;
    return JB_HINT(error, "usage: jitbench %s [OPTION...]%s%s", command->name,
                   *command->operands ? " " : "", command->operands);
}

static bool dispatch(jb_invocation *invocation, bool *finding, jb_error *error)
{
    const jb_command *command = invocation->command;
    if (invocation->version)
        puts("jitbench " JB_VERSION);
    else if (invocation->help)
        jb_help_print(command);
    if (invocation->version || invocation->help)
        return true;
    if (!command) {
        jb_error_set(error, JB_EXIT_USAGE, "usage: jitbench COMMAND [OPTION...]");
        return JB_HINT(error, "'jitbench --help' lists the commands");
    }
    if (!check_operands(invocation, error) ||
        (jb_string_starts(command->operands, "SPEC") &&
         !jb_bundle_resolve(&invocation->arena, invocation->operands, error)))
        return false;
    invocation->sweep.command = command->name;
    return command->run(invocation, finding, error);
}

int jb_cli_run(int argument_count, char **arguments)
{
    jb_invocation invocation = {.commands = jb_commands};
    jb_error error;
    bool finding = false;
    // A closed pipe or a size limit must be an error that is reported, after the files are saved.
    bool ok = (signal(SIGPIPE, SIG_IGN) != SIG_ERR && signal(SIGXFSZ, SIG_IGN) != SIG_ERR) ||
              JB_FAIL(&error, JB_EXIT_MACHINE, "cannot set up signals: %s", strerror(errno));
    ok = ok && parse(&invocation, arguments + (argument_count > 0), &error) &&
         dispatch(&invocation, &finding, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok)
        ok = JB_FAIL(&error, JB_EXIT_MACHINE, "cannot write to stdout: %s", strerror(errno));
    if (!ok)
        fprintf(stderr, "%s%s\n", error.located ? "" : "jitbench: ",
                jb_string_printable(&invocation.arena, error.message));
    jb_arena_free(&invocation.arena);
    if (invocation.status)
        return invocation.status;
    if (!ok)
        return (int)error.code;
    return finding ? JB_EXIT_FINDING : JB_EXIT_OK;
}
