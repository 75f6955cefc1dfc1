// Random results, written and read back. One walk over the shapes first fills a record and then,
// from the same seed, checks its copy; so a new field is covered as soon as it has a shape.
#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "results/file.h"

typedef struct walk {
    jb_arena *arena;
    jb_random random;
    bool filling;
    const char *member;
} walk;

static uint64_t draw(walk *on, uint64_t bound)
{
    return jb_random_below(&on->random, bound);
}

static void settle(walk *on, void *target, const void *value, size_t size)
{
    if (on->filling)
        memcpy(target, value, size);
    else if (memcmp(target, value, size) != 0)
        fail_msg("'%s' has changed", on->member);
}

#define SETTLE(on, target, type, value) settle(on, target, &(type){value}, sizeof(type))

static void walk_integer(walk *on, int64_t *integer, bool negative)
{
    uint64_t bits = jb_random_next(&on->random) >> 1;
    int64_t size = (int64_t)(bits >> draw(on, 64));
    SETTLE(on, integer, int64_t, negative ? -1 - size : size);
}

// The file keeps fifteen digits.
static void walk_real(walk *on, double *real)
{
    char digits[40];
    long long mantissa = (long long)draw(on, 1999999999999999) - 999999999999999;
    snprintf(digits, sizeof digits, "%llde%d", mantissa, (int)draw(on, 40) - 30);
    SETTLE(on, real, double, strtod(digits, NULL));
}

static void walk_string(walk *on, const char **string, const char *start)
{
    static const char *const pieces[] = {"a", " ",  "\"",   "\\",   "\n", "\t", "\x01",
                                         "é", "核", "🙂", "null", "%s", "]}"};
    jb_text text = {.arena = on->arena};
    jb_text_add(&text, start);
    for (uint64_t count = draw(on, 5); count > 0; count--)
        jb_text_add(&text, pieces[draw(on, JB_COUNT(pieces))]);
    if (on->filling)
        *string = jb_text_string(&text);
    else if (!jb_string_equal(*string, jb_text_string(&text)))
        fail_msg("'%s' has changed", on->member);
}

static void walk_settings(walk *on, jb_settings *settings)
{
    SETTLE(on, &settings->count, size_t, draw(on, 4));
    if (on->filling)
        settings->items = JB_NEW_ARRAY(on->arena, jb_setting, settings->count);
    JB_EACH (setting, *settings) {
        jb_value *value = &setting->value;
        walk_string(on, &setting->name,
                    jb_string_printf(on->arena, "%td", setting - settings->items));
        SETTLE(on, &value->kind, jb_value_kind, (jb_value_kind)draw(on, JB_VALUE_WORD + 1));
        if (value->kind == JB_VALUE_INT)
            walk_integer(on, &value->integer, draw(on, 2));
        else if (value->kind == JB_VALUE_REAL)
            walk_real(on, &value->real);
        else if (value->kind == JB_VALUE_BOOL)
            SETTLE(on, &value->integer, int64_t, (int64_t)draw(on, 2));
        else if (value->kind == JB_VALUE_WORD)
            walk_string(on, &value->word, "");
    }
}

static void walk_value(walk *on, const jb_shape *shape, void *at, bool known);

static void walk_member(walk *on, const jb_member *member, char *at)
{
    const jb_shape *shape = member->shape;
    jb_any_list list = {.items = at, .count = member->arity == JB_ARITY_TRIPLE ? 3 : 1};
    on->member = member->name;
    if (member->arity == JB_ARITY_OPTIONAL || member->arity == JB_ARITY_LIST) {
        bool is_list = member->arity == JB_ARITY_LIST;
        size_t count = draw(on, is_list ? 4 : 2), size = is_list ? sizeof list : sizeof list.items;
        if (on->filling) {
            list = (jb_any_list){count ? jb_arena_alloc(on->arena, count, shape->size) : NULL,
                                 count, count};
            memcpy(at, &list, size);
        }
        memcpy(&list, at, size);
        list.count = is_list ? list.count : list.items != NULL;
        settle(on, &list.count, &count, sizeof count);
    }
    for (size_t i = 0; i < list.count; i++)
        walk_value(on, shape, list.items + i * shape->size,
                   member->required || member->arity != JB_ARITY_ONE || draw(on, 4) > 0);
}

static void walk_value(walk *on, const jb_shape *shape, void *at, bool known)
{
    if (shape->kind == JB_SHAPE_STRUCT)
        for (const jb_member *member = shape->members; member->name; member++)
            walk_member(on, member, (char *)at + member->offset);
    else if (shape->kind == JB_SHAPE_BOOL)
        SETTLE(on, at, bool, draw(on, 2));
    else if (shape->kind == JB_SHAPE_ENUM)
        SETTLE(on, at, int, (int)draw(on, jb_strings_of(shape->names).count));
    else if (shape->kind == JB_SHAPE_SETTINGS)
        walk_settings(on, at);
    else if (shape->kind == JB_SHAPE_COUNT && !known)
        SETTLE(on, at, int64_t, -1);
    else if (shape->kind == JB_SHAPE_COUNT || shape->kind == JB_SHAPE_INT)
        walk_integer(on, at, shape->kind == JB_SHAPE_INT && draw(on, 2));
    else if (shape->kind == JB_SHAPE_REAL && !known)
        SETTLE(on, at, double, NAN);
    else if (shape->kind == JB_SHAPE_REAL)
        walk_real(on, at);
    else if (!known)
        SETTLE(on, at, const char *, NULL);
    else
        walk_string(on, at, "");
}

static void walk_results(walk *on, jb_results *results)
{
    walk_value(on, &jb_results_shape, results, true);
    size_t count = draw(on, 4);
    for (size_t i = 0; on->filling && i < count; i++)
        JB_PUSH(on->arena, results->points, JB_NEW(on->arena, jb_result));
    assert_int_equal(results->points.count, count);
    JB_EACH (point, results->points)
        walk_value(on, &jb_result_shape, *point, true);
}

TEST(every_field_comes_back_as_it_was_written)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        jb_arena arena = {0};
        jb_results written = {0}, read;
        walk_results(&(walk){&arena, {seed}, .filling = true}, &written);

        char *text;
        size_t size;
        FILE *stream = jb_memory_checked(open_memstream(&text, &size));
        jb_results_write(stream, &written);
        assert_int_equal(fclose(stream), 0);
        jb_error error;
        if (!jb_results_parse(&arena, "results.json", (jb_bytes){text, size}, &read, &error))
            fail_msg("%s\n%s", error.message, text);

        walk_results(&(walk){&arena, {seed}, .filling = false}, &read);
        free(text);
        jb_arena_free(&arena);
    }
}

// One bit decides whether a table shows 25.995 as 25.99 or as 26.00.
TEST(a_median_between_two_samples_comes_back_exactly)
{
    jb_arena arena = {0};
    for (int ns = 25000; ns < 27000; ns++) {
        double samples[] = {ns / 1e3, (ns + 10) / 1e3};
        double median = jb_time_record_make(&arena, (jb_reals){samples, 2})->median;
        assert_true(median == (ns + 5) / 1e3);
    }
    jb_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(every_field_comes_back_as_it_was_written),
          cmocka_unit_test(a_median_between_two_samples_comes_back_exactly))
