#include "results/file.h"

#include <string.h>

#include "base/file.h"
#include "base/json.h"

#define FORMAT "jitbench-results"

static const size_t LARGEST_FILE = (size_t)4 << 30;

void jb_results_write(FILE *stream, const jb_results *results)
{
    jb_arena scratch = {0};
    jb_text head = {.arena = &scratch};
    jb_json_write(&head, &jb_results_shape, results);
    fprintf(stream, "{\"format\": \"" FORMAT "\", \"version\": %d,\n %.*s,\n \"points\": [",
            JB_RESULTS_VERSION, (int)head.length - 2, head.data + 1);
    for (size_t i = 0; i < results->points.count && !ferror(stream); i++) {
        jb_arena_free(&scratch);
        jb_text line = {.arena = &scratch};
        jb_json_write(&line, &jb_result_shape, results->points.items[i]);
        fprintf(stream, "%s\n  %s", i > 0 ? "," : "", line.data);
    }
    fputs("\n]}\n", stream);
    jb_arena_free(&scratch);
}

static bool read_results(jb_arena *arena, const json_t *json, jb_results *results, jb_error *error)
{
    const json_t *version = json_object_get(json, "version"),
                 *points = json_object_get(json, "points");
    if (!jb_string_equal(json_string_value(json_object_get(json, "format")), FORMAT))
        return JB_FAIL(error, JB_EXIT_USAGE,
                       "this is not a results file; write one with 'jitbench run --json FILE'");
    if (json_integer_value(version) < 1 || json_integer_value(version) > JB_RESULTS_VERSION)
        return JB_FAIL(error, JB_EXIT_USAGE,
                       "this jitbench reads results files up to version %d; upgrade it",
                       JB_RESULTS_VERSION);
    if (!json_is_array(points))
        return JB_FAIL(error, JB_EXIT_USAGE, "'points' must be a list");
    if (!jb_json_read(arena, json, &jb_results_shape, results, error))
        return false;
    if (!json_object_get(json_object_get(json, "environment"), "method"))
        results->environment.method = 1;
    for (size_t i = 0; i < json_array_size(points); i++) {
        JB_PUSH(arena, results->points, JB_NEW(arena, jb_result));
        if (!jb_json_read(arena, json_array_get(points, i), &jb_result_shape,
                          *JB_LAST(results->points), error))
            return JB_FAIL(error, JB_EXIT_USAGE, "in point %zu, %s", i + 1, error->message);
        jb_time_record *time = (*JB_LAST(results->points))->time_us;
        const json_t *written = json_object_get(json_array_get(points, i), "time_us");
        if (time && !json_object_get(written, "revision"))
            time->revision = results->environment.method;
    }
    return true;
}

bool jb_results_parse(jb_arena *arena, const char *path, jb_bytes text, jb_results *results,
                      jb_error *error)
{
    size_t mark = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    jb_document document = {.path = path};
    json_error_t fault;
    json_t *json = json_loadb((const char *)text.data + mark, text.size - mark, 0, &fault);
    if (!json) {
        jb_error_set_at(error,
                        (jb_place){&document, fault.line > 0 ? fault.line : 1,
                                   fault.column > 0 ? fault.column : 1},
                        "this is not valid JSON: %s", fault.text);
        return JB_HINT(error, "results files come from 'jitbench run --json FILE'");
    }
    *results = (jb_results){0};
    bool ok = read_results(arena, json, results, error);
    json_decref(json);
    return ok || JB_FAIL_AT(error, (jb_place){.document = &document}, "%s", error->message);
}

bool jb_results_load(jb_arena *arena, const char *path, jb_results *results, jb_error *error)
{
    jb_arena scratch = {0};
    jb_bytes text;
    bool ok = jb_file_read(&scratch, path, LARGEST_FILE, &text, error) &&
              jb_results_parse(arena, path, text, results, error);
    jb_arena_free(&scratch);
    return ok;
}
