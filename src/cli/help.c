#include <stdio.h>

#include "cli/cli.h"

static void print_overview(void)
{
    puts("jitbench compiles CUDA kernels at run time, checks their output, and times them.\n\n"
         "usage: jitbench COMMAND [OPTION...]\n\ncommands:");
    for (const jb_command *command = jb_commands; command->name; command++)
        printf("  %-10s %-18s %s\n", command->name, command->operands, command->summary);
}

void jb_help_print(const jb_command *command)
{
    if (command)
        printf("usage: jitbench %s [OPTION...] %s\n\n%s\n", command->name, command->operands,
               command->summary);
    else
        print_overview();
    puts("\noptions:");
    for (const jb_option *option = jb_options; option->name; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", option->name, option->value ? option->value : "");
        if (jb_option_applies(option, command))
            printf("  %-26s %s\n", usage, option->help);
    }
    puts("\nexit codes: 0 nothing wrong, 1 a finding, 2 bad usage or input, 3 the machine lacks "
         "something");
    if (!command)
        puts("'jitbench COMMAND --help' lists a command's options.");
}
