// Files that version 1 wrote must keep opening, with nothing lost. Never make these samples anew.
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "results/file.h"
#include "results/journal.h"

#define SAMPLES "tests/released/v1/"

// Later versions may add members.
static void assert_kept(json_t *old, json_t *now, const char *name)
{
    const char *key;
    size_t index;
    json_t *part;
    if (json_is_object(old)) {
        json_object_foreach(old, key, part) assert_kept(part, json_object_get(now, key), key);
    } else if (json_is_array(old) && json_array_size(old) == json_array_size(now)) {
        json_array_foreach(old, index, part) assert_kept(part, json_array_get(now, index), name);
    } else if (!json_is_null(old) && !json_equal(old, now)) {
        fail_msg("'%s' was lost or changed", name);
    }
}

// Takes over both references.
static void assert_whole(json_t *old, json_t *now)
{
    assert_true(json_object_size(old) > 0);
    assert_kept(old, now, "");
    json_decref(old);
    json_decref(now);
}

TEST(results_files_open_whole)
{
    jb_arena arena = {0};
    jb_strings paths = jb_folder_match(&arena, SAMPLES, "*.json");
    assert_true(paths.count > 0);
    JB_EACH (path, paths) {
        jb_results results;
        jb_error error;
        char *text;
        size_t size;
        if (!jb_results_load(&arena, *path, &results, &error))
            fail_msg("%s", error.message);
        FILE *stream = jb_memory_checked(open_memstream(&text, &size));
        jb_results_write(stream, &results);
        assert_int_equal(fclose(stream), 0);
        json_t *old = json_load_file(*path, 0, NULL);
        assert_int_equal(json_object_del(old, "version"), 0);
        assert_whole(old, json_loads(text, 0, NULL));
        free(text);
    }
    jb_arena_free(&arena);
}

TEST(the_journal_opens_whole)
{
    jb_arena arena = {0};
    jb_result_list points = {0};
    jb_bytes text;
    jb_error error;
    assert_true(jb_file_read(&arena, SAMPLES "journal.jsonl", 1 << 20, &text, &error));
    assert_true(jb_journal_parse(&arena, "the sample", text, &points, &error));
    jb_strings lines = jb_string_split(&arena, jb_string_trim(&arena, text.data), '\n');
    assert_true(points.count > 0);
    assert_int_equal(points.count, lines.count - 1);
    for (size_t i = 0; i < points.count; i++)
        assert_whole(json_loads(lines.items[i + 1], 0, NULL),
                     jb_json_from(&jb_result_shape, points.items[i]));
    jb_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(results_files_open_whole), cmocka_unit_test(the_journal_opens_whole))
