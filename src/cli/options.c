#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "compile/flags.h"
#include "spec/flags.h"
#include "spec/number.h"

#define PARSER(name)                                                                               \
    static bool name(jb_invocation *invocation, const jb_option *option, const char *value,        \
                     jb_error *error)

static void *target(jb_invocation *invocation, const jb_option *option)
{
    return (char *)invocation + option->offset;
}

PARSER(parse_switch)
{
    (void)value, (void)error;
    *(bool *)target(invocation, option) = true;
    return true;
}

PARSER(parse_text)
{
    const char **text = target(invocation, option);
    if (*text)
        return JB_FAIL(error, JB_EXIT_USAGE, "%s is given twice", option->name);
    *text = value;
    return true;
}

static bool read_number(const jb_option *option, const char *text, int64_t *number, jb_error *error)
{
    jb_value value;
    return (jb_literal_parse(text, (jb_place){0}, &value, error) && value.kind != JB_VALUE_BOOL &&
            jb_value_to_int(value, number) && *number >= option->least &&
            *number <= option->most) ||
           JB_FAIL(error, JB_EXIT_USAGE,
                   "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                   option->name, option->least, option->most, text);
}

PARSER(parse_number)
{
    return read_number(option, value, target(invocation, option), error);
}

PARSER(parse_duration)
{
    return jb_duration_parse(value, (jb_place){0}, target(invocation, option), error) ||
           JB_FAIL(error, JB_EXIT_USAGE, "%s takes a time such as 30s, 10min or 2h, not '%s'",
                   option->name, value);
}

PARSER(parse_devices)
{
    jb_strings items = jb_string_split(&invocation->arena, value, ',');
    JB_EACH (item, items) {
        int64_t device;
        if (!read_number(option, *item, &device, error))
            return false;
        JB_EACH (earlier, invocation->sweep.devices)
            if (*earlier == device)
                return JB_FAIL(error, JB_EXIT_USAGE, "--device names GPU %d twice", *earlier);
        JB_PUSH(&invocation->arena, invocation->sweep.devices, (int)device);
    }
    return true;
}

PARSER(parse_archs)
{
    (void)option, (void)error;
    jb_strings items = jb_literals_split(&invocation->arena, value);
    JB_EACH (item, items)
        JB_PUSH(&invocation->arena, invocation->sweep.overrides.archs, *item);
    return true;
}

PARSER(parse_flags)
{
    jb_arena *arena = &invocation->arena;
    jb_strings items = {0}, words = {0};
    bool ok = jb_flags_split(arena, value, (jb_place){0}, &items, error);
    JB_EACH (item, items)
        ok = ok && jb_flags_add(arena, &words, *item, (jb_place){0}, error);
    if (!ok)
        return JB_FAIL(error, JB_EXIT_USAGE, "%s: %s", option->name,
                       jb_string_copy(arena, error->message));
    words = jb_flags_anchor(arena, words, ".");
    JB_EACH (word, words)
        JB_PUSH(arena, invocation->sweep.overrides.flags, *word);
    return true;
}

// For parity they are nvcc's side, which the spec's own flags are held against.
PARSER(parse_compile_commands)
{
    if (strcmp(invocation->command->name, "parity") != 0)
        invocation->sweep.overrides.compile_commands = value;
    return parse_text(invocation, option, value, error);
}

PARSER(parse_list)
{
    jb_strings items = jb_string_split(&invocation->arena, value, ',');
    JB_EACH (item, items) {
        if (!**item)
            return JB_FAIL(error, JB_EXIT_USAGE, "%s %s has an empty value", option->name, value);
        JB_PUSH(&invocation->arena, *(jb_strings *)target(invocation, option), *item);
    }
    return true;
}

PARSER(parse_threshold)
{
    (void)option;
    char *end;
    double percent = strtod(value, &end);
    bool has_sign = strcmp(end + strspn(end, " "), "%") == 0;
    if (end == value || end > value + strspn(value, "0123456789.") || (*end && !has_sign) ||
        percent > 1e6)
        return JB_FAIL(error, JB_EXIT_USAGE, "--threshold takes a percentage such as 5%%, not '%s'",
                       value);
    if (!has_sign && percent > 0 && percent < 1) {
        jb_error_set(error, JB_EXIT_USAGE, "--threshold %s could be a percentage or a fraction",
                     value);
        return JB_HINT(error, "write %g%% or %g%%", percent, 100 * percent);
    }
    double share = percent / 100;
    invocation->sweep.threshold = JB_CLONE(&invocation->arena, &share);
    return true;
}

static bool split_setting(jb_arena *arena, const jb_option *option, const char *text,
                          jb_override *setting, jb_error *error)
{
    const char *equals = strchr(text, '=');
    if (strcmp(jb_string_printable(arena, text), text) != 0)
        return JB_FAIL(error, JB_EXIT_USAGE,
                       "%s %s has a control character, or a byte that is not UTF-8", option->name,
                       text);
    if (!equals || equals == text || !equals[1])
        return JB_FAIL(error, JB_EXIT_USAGE, "%s takes %s, not '%s'", option->name, option->value,
                       text);
    *setting =
        (jb_override){jb_string_trim(arena, jb_string_slice(arena, text, (size_t)(equals - text))),
                      equals + 1, false};
    return true;
}

PARSER(parse_set)
{
    jb_override setting;
    if (!split_setting(&invocation->arena, option, value, &setting, error))
        return false;
    if (strcmp(setting.name, "arch") == 0)
        return parse_archs(invocation, option, setting.values, error);
    JB_EACH (earlier, invocation->sweep.overrides.axes)
        if (strcmp(earlier->name, setting.name) == 0)
            return JB_FAIL(error, JB_EXIT_USAGE,
                           "--set names '%s' twice; list its values as %s=V1,V2", setting.name,
                           setting.name);
    JB_PUSH(&invocation->arena, invocation->sweep.overrides.axes, setting);
    return true;
}

PARSER(parse_only)
{
    jb_filters *filters = &invocation->sweep.filters;
    jb_override setting;
    if (!split_setting(&invocation->arena, option, value, &setting, error))
        return false;
    size_t at = 0;
    while (at < filters->count && strcmp(filters->items[at].name, setting.name) != 0)
        at++;
    if (at == filters->count)
        JB_PUSH(&invocation->arena, *filters, (jb_filter){.name = setting.name});
    jb_strings values = jb_literals_split(&invocation->arena, setting.values);
    JB_EACH (each, values) {
        if (!**each)
            return JB_FAIL(error, JB_EXIT_USAGE, "--only %s has an empty value", value);
        JB_PUSH(&invocation->arena, filters->items[at].values, *each);
    }
    return true;
}

#define INTO(member) .offset = offsetof(jb_invocation, member)

const jb_option jb_options[] = {
    {"--json", "FILE", "write the results file; - is stdout", JB_TAKES_OUTPUTS, .parse = parse_text,
     INTO(outputs[JB_FORMAT_JSON]), .commands = "compare capture"},
    {"--csv", "FILE", "write a row for each point", JB_TAKES_OUTPUTS, .parse = parse_text,
     INTO(outputs[JB_FORMAT_CSV])},
    {"--markdown", "FILE", "write a table for a pull request", JB_TAKES_OUTPUTS,
     .parse = parse_text, INTO(outputs[JB_FORMAT_MARKDOWN]), .commands = "compare"},
    {"--html", "FILE", "write a report with charts, in one file", JB_TAKES_OUTPUTS,
     .parse = parse_text, INTO(outputs[JB_FORMAT_HTML])},
    {"--junit", "FILE", "write JUnit XML for CI", JB_TAKES_OUTPUTS, .parse = parse_text,
     INTO(outputs[JB_FORMAT_JUNIT]), .commands = "compare"},
    {"--t4", "FILE", "write the T4 autotuning format", JB_TAKES_OUTPUTS, .parse = parse_text,
     INTO(outputs[JB_FORMAT_T4])},
    {"--header", "FILE", "write a C header of each problem's best params", JB_TAKES_OUTPUTS,
     .parse = parse_text, INTO(outputs[JB_FORMAT_HEADER])},
    {"--all", NULL, "show every point of a long sweep, not only the leaders", JB_TAKES_OUTPUTS,
     .parse = parse_switch, INTO(all), .commands = "compare capture"},
    {"--set", "NAME=V1,V2", "replace an axis or a device.* fact", JB_TAKES_POINTS,
     .parse = parse_set},
    {"--only", "NAME=VALUE", "keep points by any axis, or by variant, spec or id", JB_TAKES_POINTS,
     .parse = parse_only},
    {"--arch", "A,B", "replace the arch axis: native, sm_90, compute_80...", JB_TAKES_POINTS,
     .parse = parse_archs, .commands = "init"},
    {"--flags", "FLAGS", "add these flags to every build", JB_TAKES_POINTS, .parse = parse_flags,
     .commands = "init capture"},
    {"--compile-commands", "PATH",
     "take each source's flags from a compile_commands.json, or its folder", JB_TAKES_POINTS,
     .parse = parse_compile_commands, INTO(compile_commands), .commands = "init capture"},
    {"--compiler", "A,B", "replace the compiler: auto, nvrtc or nvcc; several are an axis",
     .commands = "run check compile", .parse = parse_list, INTO(sweep.overrides.compilers)},
    {"--toolkit", "A,B", "build with these CUDA toolkit folders; several are an axis",
     .commands = "run check compile", .parse = parse_list, INTO(sweep.overrides.toolkits)},
    {"--vs", "REVISION", "race each point against its sources at that git revision",
     .commands = "run check compile", .parse = parse_text, INTO(sweep.overrides.revision)},
    {"--budget", "N", "try at most N builds for each problem", JB_TAKES_POINTS,
     .parse = parse_number, INTO(sweep.budget), .least = 1, .most = JB_MOST_POINTS},
    {"--time-limit", "DURATION", "search for that long, then race the best points",
     .commands = "run", .parse = parse_duration, INTO(sweep.time_limit)},
    {"--shard", "K/N|auto", "do share K of N, from 0; auto asks Slurm or Open MPI", JB_TAKES_POINTS,
     .parse = parse_text, INTO(sweep.shard)},
    {"--jobs", "N", "compile in N processes; one a core by default", JB_TAKES_BUILDING,
     .parse = parse_number, INTO(sweep.jobs), .least = 1, .most = 1024},
    {"--no-cache", NULL, "neither read nor write the compile cache", JB_TAKES_BUILDING,
     .parse = parse_switch, INTO(sweep.no_cache)},
    {"--device", "N[,M]", "the GPUs to use; 0 by default", JB_TAKES_DEVICE, .parse = parse_devices,
     .most = 1023},
    {"--seed", "N", "seed the inputs and the order of samples; 0 by default", JB_TAKES_SEED,
     .parse = parse_number, INTO(sweep.seed), .most = INT64_MAX},
    {"--resume", NULL, "go on with the file that --json names", .commands = "run",
     .parse = parse_switch, INTO(sweep.resume)},
    {"--once", NULL, "execute one point once with no timer, for ncu or compute-sanitizer",
     .commands = "run", .parse = parse_switch, INTO(sweep.once)},
    {"--dump", "DIR", "save each point's outputs as .npy", .commands = "run", .parse = parse_text,
     INTO(sweep.dump)},
    {"--keep", "DIR", "save each build's cubin, PTX and log", .commands = "compile",
     .parse = parse_text, INTO(sweep.keep)},
    {"--energy", NULL, "add the joules that each leader's execution takes", .commands = "run",
     .parse = parse_switch, INTO(sweep.energy)},
    {"--against", "nvcc|build|FILE", "where nvcc's side comes from", .commands = "parity",
     .parse = parse_text, INTO(against)},
    {"--nvcc-flags", "FLAGS", "nvcc's flags, in place of each point's", .commands = "parity",
     .parse = parse_text, INTO(nvcc_flags)},
    {"--strict", NULL, "fail on any difference in code", .commands = "parity",
     .parse = parse_switch, INTO(strict)},
    {"--explain", NULL, "say why points differ: in their code, and on a GPU in time",
     .commands = "run compile", .parse = parse_switch, INTO(explain)},
    {"--counters", "A,B", "explain, and read these CUPTI metrics too", .commands = "run",
     .parse = parse_list, INTO(counters)},
    {"--diff", NULL, "show how the code differs", .commands = "compile parity",
     .parse = parse_switch, INTO(diff)},
    {"--kernel", "NAME", "the kernel to make a spec for", .commands = "init capture",
     .parse = parse_text, INTO(kernel)},
    {"--launch", "N", "which of its launches, from 0; the first by default", .commands = "capture",
     .parse = parse_number, INTO(launch), .most = INT64_MAX},
    {"--source", "FILE.cu", "its source, for names, types and a second variant",
     .commands = "capture", .parse = parse_text, INTO(source)},
    {"--out", "DIR", "a new folder for the spec and the launch's data", .commands = "capture",
     .parse = parse_text, INTO(out)},
    {"--max-size", "BYTES", "the most memory to capture; 1Gi by default", .commands = "capture",
     .parse = parse_number, INTO(most_bytes), .least = 1, .most = INT64_MAX},
    {"--threshold", "PERCENT", "the slowdown that fails; 5% for compare, and any under --vs",
     .commands = "compare run", .parse = parse_threshold},
    {"--force", NULL, "accept files of other GPUs, timers or work, and partial ones",
     .commands = "compare", .parse = parse_switch, INTO(force)},
    {"--allow-missing", NULL, "accept a new file that lacks some of the points",
     .commands = "compare", .parse = parse_switch, INTO(allow_missing)},
    {"--help", NULL, "show this help", .parse = parse_switch, INTO(help)},
    {"--version", NULL, "show the version", .parse = parse_switch, INTO(version)},
    {0},
};

bool jb_option_applies(const jb_option *option, const jb_command *command)
{
    if (!option->group && !option->commands)
        return true;
    return command && (command->takes & option->group ||
                       (option->commands && strstr(option->commands, command->name)));
}
