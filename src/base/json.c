#include "base/json.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/value.h"

void jb_json_set(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        jb_memory_exhausted();
}

void jb_json_append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        jb_memory_exhausted();
}

json_t *jb_json_string(const char *string)
{
    json_t *json = string ? json_string(string) : json_null();
    if (!json) {
        jb_arena arena = {0};
        json = json_string(jb_string_printable(&arena, string));
        jb_arena_free(&arena);
    }
    return jb_memory_checked(json);
}

void jb_json_print(jb_text *text, json_t *json, size_t flags)
{
    char *printed = jb_memory_checked(json_dumps(jb_memory_checked(json), flags));
    jb_text_add(text, printed);
    free(printed);
    json_decref(json);
}

void jb_json_print_to(FILE *stream, json_t *json, size_t flags)
{
    if (json_dumpf(jb_memory_checked(json), stream, flags) != 0 && !ferror(stream))
        jb_memory_exhausted();
    json_decref(json);
}

json_t *jb_json_real(double real)
{
    // Fifteen digits would round anything larger up past DBL_MAX, which no reader takes.
    static const double largest = 1.79769313486231e308;
    return isfinite(real) ? jb_memory_checked(json_real(fmax(-largest, fmin(real, largest))))
                          : json_null();
}

// Building Jansson's tree for each record would take most of the time of a large `check`, so
// Jansson is given only the values that need escaping or rounding. Takes over the reference.
static void print_json(jb_text *text, json_t *json)
{
    jb_json_print(text, json, JB_JSON_FLAGS | JSON_ENCODE_ANY);
}

static void print_string(jb_text *text, const char *string)
{
    const char *end = string;
    while (end && *end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (!string) {
        jb_text_add(text, "null");
    } else if (*end) {
        print_json(text, jb_json_string(string));
    } else {
        jb_text_add(text, "\"");
        jb_text_append(text, string, (size_t)(end - string));
        jb_text_add(text, "\"");
    }
}

static void print_value(jb_text *text, jb_value value)
{
    switch (value.kind) {
    case JB_VALUE_INT: jb_value_print(text, value); break;
    case JB_VALUE_REAL: print_json(text, jb_json_real(value.real)); break;
    case JB_VALUE_BOOL: jb_text_add(text, value.integer ? "true" : "false"); break;
    default: print_string(text, value.kind == JB_VALUE_WORD ? value.word : NULL);
    }
}

static void print_settings(jb_text *text, const jb_settings *settings)
{
    jb_text_add(text, "{");
    JB_EACH (setting, *settings) {
        if (setting != settings->items)
            jb_text_add(text, ", ");
        print_string(text, setting->name);
        jb_text_add(text, ": ");
        print_value(text, setting->value);
    }
    jb_text_add(text, "}");
}

static void print_member(jb_text *text, const jb_member *member, const char *at)
{
    if (member->arity == JB_ARITY_ONE) {
        jb_json_write(text, member->shape, at);
        return;
    }
    if (member->arity == JB_ARITY_OPTIONAL) {
        const void *part;
        memcpy(&part, at, sizeof part);
        if (part)
            jb_json_write(text, member->shape, part);
        else
            jb_text_add(text, "null");
        return;
    }
    jb_any_list list = {.items = (char *)at, .count = 3};
    if (member->arity == JB_ARITY_LIST)
        memcpy(&list, at, sizeof list);
    jb_text_add(text, "[");
    for (size_t i = 0; i < list.count; i++) {
        if (i > 0)
            jb_text_add(text, ", ");
        jb_json_write(text, member->shape, list.items + i * member->shape->size);
    }
    jb_text_add(text, "]");
}

// Members are named by C identifiers, which need no escaping.
static void print_struct(jb_text *text, const jb_shape *shape, const char *record)
{
    for (const jb_member *member = shape->members; member->name; member++) {
        jb_text_add(text, member == shape->members ? "{\"" : ", \"");
        jb_text_add(text, member->name);
        jb_text_add(text, "\": ");
        print_member(text, member, record + member->offset);
    }
    jb_text_add(text, "}");
}

void jb_json_write(jb_text *text, const jb_shape *shape, const void *record)
{
    const int64_t *integer = record;
    switch (shape->kind) {
    case JB_SHAPE_BOOL: print_value(text, jb_value_bool(*(const bool *)record)); break;
    case JB_SHAPE_INT: print_value(text, jb_value_int(*integer)); break;
    case JB_SHAPE_COUNT:
        print_value(text, *integer < 0 ? (jb_value){0} : jb_value_int(*integer));
        break;
    case JB_SHAPE_STRING: print_string(text, *(const char *const *)record); break;
    case JB_SHAPE_ENUM: print_string(text, shape->names[*(const int *)record]); break;
    case JB_SHAPE_STRUCT: print_struct(text, shape, record); break;
    case JB_SHAPE_SETTINGS: print_settings(text, record); break;
    case JB_SHAPE_REAL: print_value(text, jb_value_real(*(const double *)record)); break;
    case JB_SHAPE_BYTES:
    case JB_SHAPE_PLAIN: assert(!"this shape has no JSON form");
    }
}

json_t *jb_json_from(const jb_shape *shape, const void *object)
{
    jb_arena scratch = {0};
    jb_text text = {.arena = &scratch};
    jb_json_write(&text, shape, object);
    json_t *json = jb_memory_checked(json_loadb(text.data, text.length, JSON_DECODE_ANY, NULL));
    jb_arena_free(&scratch);
    return json;
}

static bool is_missing(const json_t *json)
{
    return !json || json_is_null(json);
}

static bool expect(bool holds, const char *key, const char *wanted, jb_error *error)
{
    return holds || JB_FAIL(error, JB_EXIT_USAGE, "'%s' must be %s", key, wanted);
}

static bool read_settings(jb_arena *arena, const json_t *json, jb_settings *settings)
{
    const char *name;
    json_t *item;
    json_object_foreach((json_t *)json, name, item)
    {
        jb_value value = {0};
        if (json_is_integer(item))
            value = jb_value_int(json_integer_value(item));
        else if (json_is_real(item))
            value = jb_value_real(json_real_value(item));
        else if (json_is_boolean(item))
            value = jb_value_bool(json_is_true(item));
        else if (json_is_string(item))
            value = jb_value_word(jb_string_copy(arena, json_string_value(item)));
        else if (!json_is_null(item))
            return false;
        JB_PUSH(arena, *settings, (jb_setting){jb_string_copy(arena, name), value});
    }
    return true;
}

static bool read_value(jb_arena *arena, const json_t *json, const char *key, const jb_shape *shape,
                       void *object, jb_error *error);

static bool read_member(jb_arena *arena, const json_t *json, const jb_member *member, char *at,
                        jb_error *error)
{
    const jb_shape *shape = member->shape;
    if (member->required && is_missing(json))
        return JB_FAIL(error, JB_EXIT_USAGE, "'%s' is missing", member->name);
    if (member->arity == JB_ARITY_ONE)
        return read_value(arena, json, member->name, shape, at, error);
    if (is_missing(json))
        return true;
    if (member->arity == JB_ARITY_OPTIONAL) {
        void *object = jb_arena_alloc(arena, 1, shape->size);
        memcpy(at, &object, sizeof object);
        return read_value(arena, json, member->name, shape, object, error);
    }
    jb_any_list list = {.items = at, .count = json_array_size(json)};
    if (!expect(json_is_array(json), member->name, "a list", error))
        return false;
    if (member->arity == JB_ARITY_LIST) {
        list.items = jb_arena_alloc(arena, list.count, shape->size);
        memcpy(at, &list, sizeof list);
    } else if (!expect(list.count == 3, member->name, "a list of three", error)) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        const json_t *item = json_array_get(json, i);
        if (!expect(!json_is_null(item) || shape->kind == JB_SHAPE_COUNT, member->name,
                    "free of nulls", error) ||
            !read_value(arena, item, member->name, shape, list.items + i * shape->size, error))
            return false;
    }
    return true;
}

static bool read_value(jb_arena *arena, const json_t *json, const char *key, const jb_shape *shape,
                       void *object, jb_error *error)
{
    bool missing = is_missing(json);
    switch (shape->kind) {
    case JB_SHAPE_BOOL:
        *(bool *)object = json_is_true(json);
        return expect(missing || json_is_boolean(json), key, "true or false", error);
    case JB_SHAPE_INT:
    case JB_SHAPE_COUNT:
        *(int64_t *)object =
            missing && shape->kind == JB_SHAPE_COUNT ? -1 : json_integer_value(json);
        return expect(missing || json_is_integer(json), key, "an integer", error);
    case JB_SHAPE_REAL:
        *(double *)object = missing ? NAN : json_number_value(json);
        return expect(missing || json_is_number(json), key, "a number", error);
    case JB_SHAPE_STRING:
        *(const char **)object = jb_string_copy(arena, json_string_value(json));
        return expect(missing || json_is_string(json), key, "a string", error);
    case JB_SHAPE_ENUM: {
        int found = jb_strings_find(jb_strings_of(shape->names), json_string_value(json));
        *(int *)object = found < 0 ? 0 : found;
        return expect(missing || found >= 0, key, "one of its known words", error);
    }
    case JB_SHAPE_SETTINGS:
        return expect(missing || (json_is_object(json) && read_settings(arena, json, object)), key,
                      "an object of numbers, booleans and strings", error);
    case JB_SHAPE_STRUCT:
        if (!expect(missing || json_is_object(json), key, "an object", error))
            return false;
        for (const jb_member *member = shape->members; member->name; member++)
            if (!read_member(arena, json_object_get(json, member->name), member,
                             (char *)object + member->offset, error))
                return false;
        return true;
    case JB_SHAPE_BYTES:
    case JB_SHAPE_PLAIN: break;
    }
    return expect(false, key, "absent", error);
}

bool jb_json_read(jb_arena *arena, const json_t *json, const jb_shape *shape, void *object,
                  jb_error *error)
{
    return read_value(arena, json, "the record", shape, object, error);
}
