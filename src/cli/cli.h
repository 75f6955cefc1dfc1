// The command line: one table of commands, and one of options, which also give the help, the
// completion scripts and the manual.
#pragma once

#include "sweep/sweep.h"

typedef enum jb_format {
    JB_FORMAT_JSON,
    JB_FORMAT_CSV,
    JB_FORMAT_MARKDOWN,
    JB_FORMAT_HTML,
    JB_FORMAT_JUNIT,
    JB_FORMAT_T4,
    JB_FORMAT_HEADER,
    JB_FORMAT_COUNT,
} jb_format;

// What the user asked for. All of it belongs to `arena` or to argv.
typedef struct jb_invocation {
    jb_arena arena;
    const struct jb_command *commands, *command; // all of them, and the one that was named
    jb_strings operands;
    jb_sweep_options sweep;
    const char *outputs[JB_FORMAT_COUNT]; // paths, "-" or NULL
    bool all, help, version;
    const char *compile_commands;
    const char *against, *nvcc_flags; // parity
    bool strict, diff, explain;
    jb_strings counters;
    const char *kernel; // init and capture
    const char *source, *out;
    int64_t launch, most_bytes;
    int status;                // of a captured program; unless it is 0, it is the exit code
    bool force, allow_missing; // compare
} jb_invocation;

// Groups of options; a command takes some of them.
enum {
    JB_TAKES_OUTPUTS = 1 << 0,
    JB_TAKES_POINTS = 1 << 1,
    JB_TAKES_BUILDING = 1 << 2,
    JB_TAKES_DEVICE = 1 << 3,
    JB_TAKES_SEED = 1 << 4,
};

typedef struct jb_command {
    const char *name, *operands, *summary;
    size_t fewest_operands, most_operands;
    unsigned takes;
    // Sets *finding for exit code 1.
    bool (*run)(jb_invocation *invocation, bool *finding, jb_error *error);
    const char *example; // what follows the command's name
} jb_command;

typedef struct jb_option {
    const char *name;
    const char *value; // "FILE"; NULL if it takes none
    const char *help;
    unsigned group;       // one of JB_TAKES_*, or 0
    const char *commands; // the names of others that take it; with neither, all do
    bool (*parse)(jb_invocation *invocation, const struct jb_option *option, const char *value,
                  jb_error *error);
    size_t offset;       // into the invocation
    int64_t least, most; // for a number
} jb_option;

// Each ends with a zeroed entry.
extern const jb_command jb_commands[];
extern const jb_option jb_options[];

// `command` may be NULL, for the options that need none.
bool jb_option_applies(const jb_option *option, const jb_command *command);

// Parses and runs, and prints any error. Returns the exit code.
int jb_cli_run(int argument_count, char **arguments);

void jb_help_print(const jb_command *command); // NULL for the overview

// One file each.
bool jb_command_run(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_check(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_compile(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_doctor(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_parity(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_init(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_capture(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_compare(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_report(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_probe(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_selftest(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_list(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_schema(jb_invocation *invocation, bool *finding, jb_error *error);
bool jb_command_completion(jb_invocation *invocation, bool *finding, jb_error *error);
