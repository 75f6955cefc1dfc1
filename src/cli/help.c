// packaging/manual.py reads this output too: rows are indented, with two spaces between columns.
#include <stdio.h>

#include "cli/cli.h"

static void print_overview(void)
{
    puts("jitbench compiles CUDA kernels at run time, checks their output, and times them.\n\n"
         "usage: jitbench COMMAND [OPTION...]\n\ncommands:");
    for (const jb_command *command = jb_commands; command->name; command++)
        printf("  %-10s %-17s  %s\n", command->name, command->operands, command->summary);
}

static void print_usage(const jb_command *command)
{
    printf("usage: jitbench %s [OPTION...]%s%s\n\n%s\n", command->name,
           *command->operands ? " " : "", command->operands, command->summary);
    if (jb_string_starts(command->operands, "SPEC"))
        puts("SPEC is a YAML file, or the name of a bundled one from 'jitbench list'");
    if (command->example)
        printf("\nexample:\n  jitbench %s %s\n", command->name, command->example);
}

static void print_options(const jb_command *command)
{
    puts("\noptions:");
    for (const jb_option *option = jb_options; option->name; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", option->name, option->value ? option->value : "");
        if (jb_option_applies(option, command))
            printf("  %-25s  %s\n", usage, option->help);
    }
}

void jb_help_print(const jb_command *command)
{
    if (command)
        print_usage(command);
    else
        print_overview();
    print_options(command);
    puts("\nexit codes:\n"
         "  0  done, and nothing is wrong\n"
         "  1  a finding: a point that failed, a parity failure, a regression\n"
         "  2  bad usage, or a bad spec or input file\n"
         "  3  the machine lacks something, or an output cannot be written");
    if (!command)
        puts("\n'jitbench COMMAND --help' lists a command's options. To begin, try 'jitbench run "
             "relu'.");
}
