// A row for each point. The columns are the results file's fields, with nested ones flattened to
// "time_us.median", so the two never disagree.
#include <string.h>

#include "base/hash.h"
#include "base/json.h"
#include "report/formats.h"
#include "report/plain.h"

typedef struct sheet {
    jb_arena *arena;
    jb_strings columns;
    jb_map known;         // the columns, by name
    jb_map row;           // the present point's cells, by column
    jb_arena cells;       // what `row` holds
    const char *previous; // the column of the cell before
} sheet;

// A spreadsheet would run text that starts like a formula, and an apostrophe stops that.
static const char *as_text(jb_arena *arena, const char *text)
{
    text = jb_plain_text(arena, text);
    char first = text[strspn(text, " \t\n")];
    const char *guard = first && strchr("=+-@", first) ? "'" : "";
    if (!strpbrk(text, "\",;\n\t"))
        return jb_string_printf(arena, "%s%s", guard, text);
    jb_text quoted = {.arena = arena};
    jb_text_printf(&quoted, "\"%s", guard);
    for (; *text; text++)
        jb_text_append(&quoted, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    jb_text_add(&quoted, "\"");
    return quoted.data;
}

static const char *scalar_text(jb_arena *arena, const json_t *json)
{
    return json_is_string(json) ? json_string_value(json)
           : json_is_integer(json)
               ? jb_string_printf(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(json))
           : json_is_real(json)    ? jb_string_printf(arena, "%.15g", json_real_value(json))
           : json_is_boolean(json) ? json_is_true(json) ? "true" : "false"
                                   : "";
}

// A new column goes after its neighbour, so that one variant's params join the others'.
static void set_cell(sheet *out, const char *column, const char *text)
{
    jb_hash key = jb_hash_of_string(column);
    if (!jb_map_get(&out->known, key)) {
        size_t at = out->previous ? (size_t)(jb_strings_find(out->columns, out->previous) + 1) : 0;
        char *name = jb_string_copy(out->arena, column);
        jb_map_put(out->arena, &out->known, key, name);
        JB_PUSH(out->arena, out->columns, name);
        memmove(out->columns.items + at + 1, out->columns.items + at,
                (out->columns.count - 1 - at) * sizeof *out->columns.items);
        out->columns.items[at] = name;
    }
    out->previous = jb_map_get(&out->known, key);
    jb_map_put(&out->cells, &out->row, key, (void *)text);
}

static void flatten(sheet *out, const char *path, json_t *json);

static const char *join_causes(jb_arena *arena, const json_t *causes)
{
    jb_text text = {.arena = arena};
    for (size_t i = 0; i < json_array_size(causes); i++) {
        const json_t *one = json_array_get(causes, i);
        jb_text_separate(&text, "\n");
        jb_text_printf(&text, "%s: %s", scalar_text(arena, json_object_get(one, "cause")),
                       scalar_text(arena, json_object_get(one, "evidence")));
    }
    return jb_text_string(&text);
}

static void flatten_list(sheet *out, const char *path, const json_t *list)
{
    jb_arena *arena = &out->cells;
    size_t count = json_array_size(list);
    if (jb_string_ends(path, ".samples")) {
        set_cell(out, jb_string_printf(arena, "%.*s_count", (int)strlen(path) - 1, path),
                 jb_string_printf(arena, "%zu", count));
    } else if (count == 3 && jb_string_starts(path, "launch.")) {
        for (size_t i = 0; i < count; i++)
            flatten(out, jb_string_printf(arena, "%s.%c", path, "xyz"[i]), json_array_get(list, i));
    } else if (strcmp(path, "explain.causes") == 0) {
        set_cell(out, path, as_text(arena, join_causes(arena, list)));
    } else if (!json_is_object(json_array_get(list, 0))) {
        jb_strings items = {0};
        for (size_t i = 0; i < count; i++)
            JB_PUSH(arena, items, scalar_text(arena, json_array_get(list, i)));
        set_cell(out, path,
                 as_text(arena, jb_strings_join(arena, items,
                                                jb_string_ends(path, "options") ? " " : "\n")));
    }
}

static void flatten(sheet *out, const char *path, json_t *json)
{
    jb_arena *arena = &out->cells;
    if (json_is_array(json)) {
        flatten_list(out, path, json);
    } else if (json_is_object(json)) {
        const char *name;
        json_t *member;
        json_object_foreach(json, name, member)
        {
            flatten(out, jb_string_printf(arena, "%s.%s", path, name), member);
        }
    } else {
        const char *text = scalar_text(arena, json);
        set_cell(out, path, json_is_string(json) ? as_text(arena, text) : text);
    }
}

// Leaves out the parts that the point lacks, and what only jitbench needs.
static void fill_row(sheet *out, const jb_result *point)
{
    static const char *const bookkeeping[] = {"workload", "problem_workload", "fingerprint",
                                              "contest", NULL};
    jb_arena_free(&out->cells);
    out->row = (jb_map){0};
    out->previous = NULL;
    json_t *json = jb_json_from(&jb_result_shape, point);
    json_object_del(json_object_get(json, "versus"), "fingerprint");
    json_object_del(json_object_get(json, "versus_leader"), "fingerprint");
    for (const jb_member *member = jb_result_shape.members; member->name; member++) {
        json_t *value = json_object_get(json, member->name);
        if ((member->arity != JB_ARITY_OPTIONAL || !json_is_null(value)) &&
            jb_strings_find(jb_strings_of(bookkeeping), member->name) < 0)
            flatten(out, member->name, value);
    }
    json_decref(json);
}

void jb_csv_write(FILE *stream, const jb_results *results, bool all)
{
    (void)all;
    jb_arena arena = {0};
    sheet out = {.arena = &arena};
    fill_row(&out, &(jb_result){0});
    JB_EACH (point, results->points)
        fill_row(&out, *point);
    for (size_t i = 0; i < out.columns.count; i++)
        fprintf(stream, "%s%s", i ? "," : "", as_text(&arena, out.columns.items[i]));
    fputc('\n', stream);
    for (size_t point = 0; point < results->points.count && !ferror(stream); point++) {
        fill_row(&out, results->points.items[point]);
        for (size_t i = 0; i < out.columns.count; i++) {
            const char *cell = jb_map_get(&out.row, jb_hash_of_string(out.columns.items[i]));
            fprintf(stream, "%s%s", i ? "," : "", cell ? cell : "");
        }
        fputc('\n', stream);
    }
    jb_arena_free(&out.cells);
    jb_arena_free(&arena);
}
