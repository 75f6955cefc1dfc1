// `sizes` and `params`: lists, ranges, and names that move together.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "spec/number.h"
#include "spec/reader.h"

enum { LONGEST_WORD = 1024 };

typedef JB_LIST(jb_value) value_list;

jb_value jb_axis_value(const jb_axis *axis, int64_t row, size_t column)
{
    if (!axis->values)
        return jb_value_int((int64_t)((uint64_t)axis->from + (uint64_t)row * (uint64_t)axis->step));
    return axis->values[(size_t)row * axis->names.count + column];
}

int64_t jb_axis_row_in_range(const jb_axis *axis, jb_value value)
{
    int64_t number, offset;
    if (!jb_value_to_int(value, &number) || __builtin_sub_overflow(number, axis->from, &offset) ||
        offset == INT64_MIN || offset % axis->step != 0)
        return -1;
    int64_t row = offset / axis->step;
    return row >= 0 && row < axis->count ? row : -1;
}

jb_numbers jb_axis_numbers(const jb_axis *axis, size_t column)
{
    return axis->numbers ? axis->numbers[column] : JB_NUMBERS_INTEGERS;
}

static bool check_word(jb_reader *reader, const char *axis, const jb_node *node)
{
    if (strlen(node->text) > LONGEST_WORD || strpbrk(node->text, "\n\r\t"))
        return JB_REFUSE(
            reader->error, node->place, "sweep a short name, and keep the text in the source",
            "a value of '%s' must be one line of at most %d bytes", axis, LONGEST_WORD);
    return node->style == JB_STYLE_QUOTED || !*jb_literal_end(node->text) ||
           JB_REFUSE(reader->error, node->place,
                     "write a list as [a, b], or put one word in quotes",
                     "'%s' is one value of '%s', not a list", node->text, axis);
}

// 1e6 and 1000000.0 are counts to those who write them, but 2.0 is meant to divide as a double.
static bool read_literal(jb_reader *reader, const char *axis, const jb_node *node, jb_value *value)
{
    int64_t whole;
    if (!jb_node_expect(node, JB_NODE_SCALAR, axis, reader->error) ||
        !jb_reader_spend(reader, 1, node->text, node->place) ||
        !jb_literal_parse(node->text, node->place, value, reader->error) ||
        (value->kind == JB_VALUE_WORD && !check_word(reader, axis, node)))
        return false;
    if (value->kind == JB_VALUE_REAL && jb_value_to_int(*value, &whole) &&
        (!strchr(node->text, '.') || fabs(value->real) >= 1000))
        *value = jb_value_int(whole);
    return true;
}

static bool read_bound(jb_reader *reader, const jb_node *range, const char *name, jb_value *value)
{
    const jb_node *node = jb_node_get(range, name);
    if (!node) {
        jb_error_set_at(reader->error, range->place, "this range has no '%s'", name);
        return JB_HINT(reader->error,
                       "write {from: 1Ki, to: 1Mi, times: 4} or {from: 32, to: 256, step: 32}");
    }
    return read_literal(reader, name, node, value) &&
           (value->kind == JB_VALUE_INT || value->kind == JB_VALUE_REAL ||
            JB_REFUSE(reader->error, node->place,
                      "a range takes no expressions; give it numbers, and filter with"
                      " 'where'",
                      "'%s' must be a number, not '%s'", name, node->text));
}

static bool span_evenly(jb_reader *reader, jb_axis *axis, int64_t from, int64_t to, int64_t step)
{
    int64_t distance;
    if (__builtin_sub_overflow(to, from, &distance) || distance == INT64_MAX ||
        distance <= -INT64_MAX)
        return JB_REFUSE(reader->error, axis->place, "bring 'from' and 'to' closer",
                         "the range of '%s' is too wide", axis->names.items[0]);
    axis->from = from;
    axis->step = step;
    axis->count = distance != 0 && (distance < 0) != (step < 0) ? 0 : distance / step + 1;
    return true;
}

static bool list_whole_powers(jb_reader *reader, const jb_axis *axis, value_list *values,
                              int64_t from, int64_t to, int64_t factor)
{
    for (bool overflow = false; !overflow && from <= to;
         overflow = __builtin_mul_overflow(from, factor, &from))
        JB_PUSH(reader->arena, *values, jb_value_int(from));
    return jb_reader_spend(reader, values->count, "", axis->place);
}

static bool list_reals(jb_reader *reader, const jb_axis *axis, value_list *values, double from,
                       double to, double stride, bool geometric)
{
    // Rounding must neither lose the last value, nor turn 0.3 into 0.30000000000000004, nor 0 into
    // 5e-17.
    enum { COST_OF_ROUNDING = 10 };
    double steps = (geometric ? log(to / from) / log(stride) : (to - from) / stride) + 1e-9;
    if (steps > 0 &&
        !jb_reader_spend(reader, COST_OF_ROUNDING * (size_t)fmin(steps, JB_SPEC_MOST_ITEMS), "",
                         axis->place))
        return false;
    for (int i = 0; i <= steps; i++) {
        char digits[32];
        double real = geometric ? from * pow(stride, i) : from + i * stride;
        snprintf(digits, sizeof digits, "%.14g", fabs(real) < fabs(from) * 1e-14 ? 0 : real);
        real = strtod(digits, NULL);
        JB_PUSH(reader->arena, *values, jb_value_real(isfinite(real) ? real : to));
    }
    return true;
}

static bool read_range(jb_reader *reader, const jb_node *range, jb_axis *axis, value_list *values)
{
    jb_strings keys = jb_strings_of((const char *[]){"from", "to", "step", "times", NULL});
    JB_EACH (pair, range->pairs) {
        if (jb_strings_find(keys, pair->key->text) < 0) {
            jb_error_set_at(reader->error, pair->key->place, "a range has no key '%s'",
                            pair->key->text);
            return jb_hint_nearest(reader->error, pair->key->text, keys);
        }
    }
    const jb_node *times = jb_node_get(range, "times"), *step = jb_node_get(range, "step");
    if (times && step)
        return JB_REFUSE(reader->error, step->place, "remove one of them",
                         "'step' and 'times' cannot both be set");
    jb_value from, to, stride = jb_value_int(1);
    if (!read_bound(reader, range, "from", &from) || !read_bound(reader, range, "to", &to) ||
        ((times || step) && !read_bound(reader, range, times ? "times" : "step", &stride)))
        return false;
    if (times ? jb_value_to_real(stride) <= 1 || jb_value_to_real(from) <= 0
              : jb_value_to_real(stride) == 0) {
        jb_error_set_at(reader->error, jb_node_get(range, times ? "times" : "step")->place,
                        "the range of '%s' never ends", axis->names.items[0]);
        return JB_HINT(reader->error, "%s",
                       times ? "'times' must be above 1, and 'from' above 0"
                             : "'step' cannot be 0");
    }
    if (from.kind == JB_VALUE_REAL || to.kind == JB_VALUE_REAL || stride.kind == JB_VALUE_REAL)
        return list_reals(reader, axis, values, jb_value_to_real(from), jb_value_to_real(to),
                          jb_value_to_real(stride), times);
    return times ? list_whole_powers(reader, axis, values, from.integer, to.integer, stride.integer)
                 : span_evenly(reader, axis, from.integer, to.integer, stride.integer);
}

static bool read_rows(jb_reader *reader, const jb_node *node, const jb_axis *axis,
                      value_list *values)
{
    size_t width = axis->names.count;
    jb_nodes rows = jb_node_items(reader->arena, node);
    JB_EACH (row, rows) {
        if (width > 1 && ((*row)->kind != JB_NODE_LIST || (*row)->items.count != width)) {
            jb_error_set_at(reader->error, (*row)->place, "each row of '%s' must list %zu values",
                            jb_strings_join(reader->arena, axis->names, ", "), width);
            return JB_HINT(reader->error, "write \"m, n\": [[64, 128], [256, 32]]");
        }
        for (size_t column = 0; column < width; column++) {
            JB_PUSH(reader->arena, *values, (jb_value){0});
            if (!read_literal(reader, axis->names.items[column],
                              width > 1 ? (*row)->items.items[column] : *row, JB_LAST(*values)))
                return false;
        }
    }
    return true;
}

// In [0.5, 1, 2] the 1 is a double too.
static void unify_numbers(jb_arena *arena, jb_axis *axis)
{
    size_t width = axis->names.count, total = (size_t)axis->count * width;
    axis->numbers = axis->numbers ? axis->numbers : JB_NEW_ARRAY(arena, jb_numbers, width);
    for (size_t at = 0; at < total; at++) {
        jb_value value = axis->values[at];
        jb_numbers *numbers = &axis->numbers[at % width];
        if (value.kind == JB_VALUE_REAL && *numbers != JB_NUMBERS_FRACTIONS)
            *numbers =
                value.real == floor(value.real) ? JB_NUMBERS_WHOLE_DOUBLES : JB_NUMBERS_FRACTIONS;
    }
    for (size_t at = 0; at < total; at++)
        if (axis->numbers[at % width] != JB_NUMBERS_INTEGERS &&
            axis->values[at].kind == JB_VALUE_INT)
            axis->values[at] = jb_value_real((double)axis->values[at].integer);
}

// Keeps the first of equal rows, and gives the text of one that it dropped, or NULL.
static const char *drop_repeats(jb_arena *arena, jb_axis *axis)
{
    jb_arena scratch = {0};
    jb_map seen = {0};
    const char *repeated = NULL;
    size_t width = axis->names.count, kept = 0;
    for (size_t row = 0; row < (size_t)axis->count; row++) {
        jb_hash key = {0};
        for (size_t column = 0; column < width; column++) {
            jb_value value = axis->values[row * width + column];
            if (value.kind == JB_VALUE_REAL && value.real == 0)
                value.real = 0; // -0.0 would share 0.0's id
            jb_hash_add_int(&key, value.kind);
            jb_hash_add_hash(&key, value.kind == JB_VALUE_WORD
                                       ? jb_hash_of_string(value.word)
                                       : (jb_hash){(uint64_t)value.integer, 0});
        }
        if (!jb_map_get(&seen, key))
            memmove(axis->values + kept++ * width, axis->values + row * width,
                    width * sizeof *axis->values);
        else if (!repeated)
            repeated = jb_value_text(arena, axis->values[row * width]);
        jb_map_put(&scratch, &seen, key, axis);
    }
    axis->count = (int64_t)kept;
    jb_arena_free(&scratch);
    return repeated;
}

static bool read_axis(jb_reader *reader, const jb_node *node, jb_axis *axis)
{
    value_list values = {0};
    bool is_range = node->kind == JB_NODE_MAP && axis->names.count == 1;
    if (!(is_range ? read_range(reader, node, axis, &values)
                   : read_rows(reader, node, axis, &values)))
        return false;
    const char *repeated = NULL;
    if (values.count > 0) {
        axis->values = values.items;
        axis->count = (int64_t)(values.count / axis->names.count);
        unify_numbers(reader->arena, axis);
        repeated = drop_repeats(reader->arena, axis);
    }
    if (repeated)
        return JB_REFUSE(reader->error, node->place, "remove one of them",
                         "the axis '%s' has the value %s twice", axis->names.items[0], repeated);
    if (axis->count > 0)
        return true;
    jb_error_set_at(reader->error, axis->place, "the axis '%s' is empty", axis->names.items[0]);
    return JB_HINT(reader->error, "%s",
                   is_range ? "'to' must lie beyond 'from', in the direction of the step"
                            : "give it a value or a list");
}

static bool read_axes(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    if (!jb_node_expect(node, JB_NODE_MAP, key->name, reader->error))
        return false;
    JB_EACH (pair, node->pairs) {
        if (!jb_reader_check_length(reader, pair->key->text, pair->key->place))
            return false;
        jb_axis axis = {.names = jb_string_split(reader->arena, pair->key->text, ','),
                        .place = pair->key->place};
        JB_EACH (name, axis.names)
            if (!jb_read_name(reader, *name, axis.place))
                return false;
        if (!read_axis(reader, pair->value, &axis))
            return false;
        JB_PUSH(reader->arena, *(jb_axes *)target, axis);
    }
    return true;
}

const jb_form jb_form_axes = {
    read_axes,
    "{\"type\": \"object\", \"additionalProperties\": {\"anyOf\": ["
    "{\"type\": [\"string\", \"number\", \"boolean\", \"array\", \"null\"]}, "
    "{\"type\": \"object\", \"additionalProperties\": false, \"required\": [\"from\", \"to\"], "
    "\"properties\": {\"from\": {}, \"to\": {}, \"step\": {}, \"times\": {}}}]}}"};

// The rest of a group goes on moving together when one of its names is set apart.
static void remove_column(jb_arena *arena, jb_axis *axis, size_t column)
{
    size_t width = axis->names.count, kept = 0;
    for (size_t at = 0; at < (size_t)axis->count * width; at++)
        if (at % width != column)
            axis->values[kept++] = axis->values[at];
    memmove(axis->names.items + column, axis->names.items + column + 1,
            (width - column - 1) * sizeof *axis->names.items);
    memmove(axis->numbers + column, axis->numbers + column + 1,
            (width - column - 1) * sizeof *axis->numbers);
    axis->names.count--;
    drop_repeats(arena, axis);
}

static bool read_override(jb_reader *reader, const jb_override *override, jb_axis *axis)
{
    jb_node *list = jb_node_new(reader->arena, JB_NODE_LIST, (jb_place){0});
    jb_strings texts = jb_literals_split(reader->arena, override->values);
    JB_EACH (text, texts)
        JB_PUSH(reader->arena, list->items,
                **text ? jb_node_new_scalar(reader->arena, *text, list->place)
                       : jb_node_new(reader->arena, JB_NODE_NULL, list->place));
    JB_PUSH(reader->arena, axis->names, override->name);
    return read_axis(reader, list, axis) ||
           JB_FAIL(reader->error, JB_EXIT_USAGE, "--set %s=%s: %s", override->name,
                   override->values, reader->error->message);
}

bool jb_axes_override(jb_reader *reader, jb_axes *axes, jb_spec_overrides *overrides)
{
    JB_EACH (override, overrides->axes) {
        for (size_t i = 0, count = axes->count; i < count; i++) {
            jb_axis *axis = &axes->items[i], replacement = {0};
            int column = jb_strings_find(axis->names, override->name);
            if (column < 0)
                continue;
            // With alpha: [0.5, 1], --set alpha=1 is the same point as before, and still a double.
            replacement.numbers =
                JB_CLONE(reader->arena, &(jb_numbers){jb_axis_numbers(axis, (size_t)column)});
            if (!read_override(reader, override, &replacement))
                return false;
            override->used = true;
            replacement.place = axis->place;
            if (axis->names.count == 1) {
                *axis = replacement;
            } else {
                remove_column(reader->arena, axis, (size_t)column);
                JB_PUSH(reader->arena, *axes, replacement);
            }
        }
    }
    return true;
}
