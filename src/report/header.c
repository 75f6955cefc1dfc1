// Each problem's best point as C: macros, a table, and a function that picks the nearest row.
#include <ctype.h>
#include <string.h>

#include "report/formats.h"
#include "report/plain.h"
#include "report/words.h"

typedef struct header {
    FILE *stream;
    jb_arena *arena;
    jb_map taken; // identifiers
} header;

typedef enum field_type { FIELD_INTEGER, FIELD_REAL, FIELD_TEXT } field_type;

static const char *const type_names[] = {"long long ", "double ", "const char *"};

// An axis as a member. Its name has a prefix, since users define macros named after their params.
typedef struct field {
    const jb_axis_column *axis;
    const char *name;
    field_type type;
} field;

typedef JB_LIST(field) field_list;

static void print_comment(const header *out, const char *text)
{
    fputs("// ", out->stream);
    // A backslash, or the trigraph for one, would join the next line to the comment.
    for (const char *at = jb_plain_line(out->arena, text); *at; at++)
        fputc(*at == '\\' || (*at == '?' && at[1] == '?') ? '_' : *at, out->stream);
    fputc('\n', out->stream);
}

static void print_string(const header *out, const char *text)
{
    fputc('"', out->stream);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~')
            fprintf(out->stream, "\\%03o", *at);
        else
            fprintf(out->stream, "%s%c", strchr("\"\\?", *at) ? "\\" : "", *at);
    }
    fputc('"', out->stream);
}

// Distinct from every one before it, also where two texts differ only in punctuation.
static const char *make_identifier(header *out, const char *text)
{
    char *stem =
        jb_string_printf(out->arena, "%s%s", isalpha((unsigned char)*text) ? "" : "k", text);
    for (char *at = stem; *at; at++)
        *at = (char)(jb_is_name_part(*at) ? *at : '_');
    char *name = stem;
    for (int copy = 2; jb_map_get(&out->taken, jb_hash_of_string(name)); copy++)
        name = jb_string_printf(out->arena, "%s_%d", stem, copy);
    jb_map_put(out->arena, &out->taken, jb_hash_of_string(name), name);
    return name;
}

static const char *in_capitals(jb_arena *arena, const char *text)
{
    char *copy = jb_string_copy(arena, text);
    for (char *at = copy; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return copy;
}

static field_type type_of(jb_value value)
{
    return value.kind == JB_VALUE_WORD   ? FIELD_TEXT
           : value.kind == JB_VALUE_REAL ? FIELD_REAL
                                         : FIELD_INTEGER;
}

static void print_value(const header *out, jb_value value, field_type type)
{
    int64_t whole;
    const char *text = jb_value_text(out->arena, value);
    if (value.kind == JB_VALUE_NONE)
        fputc('0', out->stream);
    else if (type == FIELD_TEXT)
        print_string(out, text);
    else if (value.kind == JB_VALUE_BOOL)
        fputc(value.integer ? '1' : '0', out->stream);
    else if (type == FIELD_INTEGER && value.integer == INT64_MIN)
        fputs("(-9223372036854775807 - 1)", out->stream);
    else
        fprintf(out->stream, "%s%s%s%s", *text == '-' ? "(" : "", text,
                type == FIELD_REAL && jb_value_to_int(value, &whole) ? ".0" : "",
                *text == '-' ? ")" : "");
}

static field_list list_fields(jb_arena *arena, const jb_spec_group *spec)
{
    header scope = {.arena = arena};
    field_list fields = {0};
    JB_EACH (axis, spec->axes) {
        const char *prefix = axis->kind == JB_COLUMN_SIZE    ? "size_"
                             : axis->kind == JB_COLUMN_PARAM ? "param_"
                                                             : "";
        // A size named t must not become size_t.
        const char *name = jb_string_printf(arena, "%s%s", prefix, axis->name);
        field next = {axis, make_identifier(&scope, strcmp(name, "size_t") ? name : "size_t_"),
                      *prefix ? FIELD_INTEGER : FIELD_TEXT};
        JB_EACH (point, spec->points) {
            field_type own = type_of(jb_result_axis(*point, axis));
            next.type = own > next.type ? own : next.type;
        }
        JB_PUSH(arena, fields, next);
    }
    return fields;
}

static void print_macros(header *out, const char *prefix, const jb_spec_group *spec,
                         const jb_result *leader)
{
    jb_arena *arena = out->arena;
    jb_text stem = {.arena = arena};
    jb_text_add(&stem, in_capitals(arena, prefix));
    JB_EACH (axis, spec->axes)
        if (axis->kind == JB_COLUMN_SIZE && axis->varies)
            jb_text_printf(&stem, "_%s_%s", axis->name,
                           jb_value_text(arena, jb_result_axis(leader, axis)));
    JB_EACH (axis, spec->axes) {
        jb_value value = jb_result_axis(leader, axis);
        if (axis->kind == JB_COLUMN_SIZE || value.kind == JB_VALUE_NONE)
            continue;
        const char *name =
            axis->kind == JB_COLUMN_PARAM ? axis->name : in_capitals(arena, axis->name);
        fprintf(out->stream, "#define %s ",
                make_identifier(out, jb_string_printf(arena, "%s_%s", stem.data, name)));
        print_value(out, value, type_of(value));
        fputc('\n', out->stream);
    }
}

static void print_table(const header *out, const char *prefix, const jb_spec_group *spec,
                        field_list fields)
{
    FILE *stream = out->stream;
    fprintf(stream, "\ntypedef struct %s_choice {\n", prefix);
    JB_EACH (each, fields)
        fprintf(stream, "    %s%s;\n", type_names[each->type], each->name);
    fprintf(stream, "    double median_us;\n} %s_choice;\n\n", prefix);
    fprintf(stream, "static const %s_choice %s_best[] = {\n", prefix, prefix);
    JB_EACH (problem, spec->problems) {
        if (!problem->leader)
            continue;
        fputs("    {", stream);
        JB_EACH (each, fields) {
            print_value(out, jb_result_axis(problem->leader, each->axis), each->type);
            fputs(", ", stream);
        }
        fprintf(stream, "%.6g},\n", problem->leader->time_us->median);
    }
    fputs("};\n", stream);
}

static void print_lookup(const header *out, const char *prefix, field_list fields)
{
    FILE *stream = out->stream;
    jb_text parameters = {.arena = out->arena}, body = {.arena = out->arena};
    JB_EACH (each, fields) {
        const char *name = each->name;
        if (each->axis->kind != JB_COLUMN_SIZE)
            continue;
        jb_text_separate(&parameters, ", ");
        jb_text_printf(&parameters, "%s%s", type_names[each->type], name);
        if (each->type == FIELD_TEXT)
            jb_text_printf(
                &body, "        if (!row->%s || strcmp(row->%s, %s) != 0)\n            continue;\n",
                name, name, name);
        else
            jb_text_printf(&body, "        gap *= jitbench_gap((double)row->%s, (double)%s);\n",
                           name, name);
    }
    fprintf(stream,
            "\n// The row whose sizes are nearest. Words must match; NULL if none does.\n"
            "static inline const %s_choice *%s_best_for(%s)\n{\n"
            "    const %s_choice *nearest = NULL;\n"
            "    double least = 0;\n"
            "    for (size_t i = 0; i < sizeof %s_best / sizeof *%s_best; i++) {\n"
            "        const %s_choice *row = &%s_best[i];\n"
            "        double gap = 1;\n%s"
            "        if (!nearest || gap < least) {\n"
            "            nearest = row;\n"
            "            least = gap;\n"
            "        }\n    }\n    return nearest;\n}\n",
            prefix, prefix, parameters.data ? parameters.data : "void", prefix, prefix, prefix,
            prefix, prefix, jb_text_string(&body));
}

// The same in every header, so that several can be included together.
static const char common[] = "#ifndef JITBENCH_GAP\n"
                             "#define JITBENCH_GAP\n"
                             "#include <string.h>\n"
                             "// How many times one size is the other.\n"
                             "static inline double jitbench_gap(double a, double b)\n{\n"
                             "    double low = a < b ? a : b, high = a < b ? b : a;\n"
                             "    return low > 0 ? high / low : 1 + high - low;\n}\n"
                             "#endif\n";

static const char *describe_problem(jb_arena *arena, const jb_spec_group *spec,
                                    const jb_problem_group *problem)
{
    const char *sizes = jb_problem_label(arena, spec, problem);
    return jb_string_printf(arena, "%s%s%s: %s", spec->name, *sizes ? " " : "", sizes,
                            problem->leader ? jb_words_time(arena, problem->leader->time_us->median)
                                            : "no winner");
}

static void print_spec(header *out, const jb_spec_group *spec)
{
    jb_arena *arena = out->arena;
    bool has_leader = false;
    JB_EACH (problem, spec->problems)
        has_leader |= problem->leader != NULL;
    fputc('\n', out->stream);
    if (!has_leader) {
        print_comment(out, jb_string_printf(arena, "%s has no winner: %s.", spec->name,
                                            jb_words_statuses(arena, spec->points)));
        return;
    }
    const char *prefix = make_identifier(out, spec->name);
    const char *guard =
        make_identifier(out, jb_string_printf(arena, "JITBENCH_%s_H", in_capitals(arena, prefix)));
    fprintf(out->stream, "#ifndef %s\n#define %s\n", guard, guard);
    JB_EACH (problem, spec->problems) {
        fputc('\n', out->stream);
        print_comment(out, describe_problem(arena, spec, problem));
        if (problem->leader)
            print_macros(out, prefix, spec, problem->leader);
    }
    field_list fields = list_fields(arena, spec);
    fprintf(out->stream, "\n#ifndef __CUDACC_RTC__\n%s", common);
    print_table(out, prefix, spec, fields);
    print_lookup(out, prefix, fields);
    fputs("#endif\n#endif\n", out->stream);
}

void jb_header_write(FILE *stream, const jb_results *results, bool all)
{
    (void)all;
    jb_arena arena = {0};
    header out = {.stream = stream, .arena = &arena};
    jb_groups groups = jb_results_group(&arena, results);
    const char *environment = jb_words_environment(&arena, results);
    print_comment(&out, "The best params that jitbench measured. Generated: do not edit.");
    if (environment)
        print_comment(&out, environment);
    JB_EACH (note, results->notes)
        print_comment(&out, *note);
    if (!results->complete)
        print_comment(&out, "The run was incomplete.");
    JB_EACH (spec, groups.specs)
        print_spec(&out, spec);
    jb_arena_free(&arena);
}
