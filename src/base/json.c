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

json_t *jb_json_real(double real)
{
    // Fifteen digits would round anything larger up past DBL_MAX, which no reader takes.
    static const double largest = 1.79769313486231e308;
    return isfinite(real) ? jb_memory_checked(json_real(fmax(-largest, fmin(real, largest))))
                          : json_null();
}

static json_t *from_settings(const jb_settings *settings)
{
    json_t *json = json_object();
    JB_EACH (setting, *settings) {
        jb_value value = setting->value;
        jb_json_set(json, setting->name,
                    value.kind == JB_VALUE_INT    ? json_integer(value.integer)
                    : value.kind == JB_VALUE_REAL ? jb_json_real(value.real)
                    : value.kind == JB_VALUE_BOOL ? json_boolean(value.integer)
                    : value.kind == JB_VALUE_WORD ? jb_json_string(value.word)
                                                  : json_null());
    }
    return json;
}

static json_t *from_member(const jb_member *member, const char *at)
{
    if (member->arity == JB_ARITY_ONE)
        return jb_json_from(member->shape, at);
    jb_any_list list = {.items = (char *)at, .count = 3};
    if (member->arity == JB_ARITY_OPTIONAL) {
        memcpy(&list.items, at, sizeof list.items);
        return list.items ? jb_json_from(member->shape, list.items) : json_null();
    }
    if (member->arity == JB_ARITY_LIST)
        memcpy(&list, at, sizeof list);
    json_t *array = json_array();
    for (size_t i = 0; i < list.count; i++)
        jb_json_append(array, jb_json_from(member->shape, list.items + i * member->shape->size));
    return array;
}

static json_t *from_struct(const jb_shape *shape, const char *object)
{
    json_t *json = json_object();
    for (const jb_member *member = shape->members; member->name; member++)
        jb_json_set(json, member->name, from_member(member, object + member->offset));
    return json;
}

json_t *jb_json_from(const jb_shape *shape, const void *object)
{
    json_t *json = NULL;
    const int64_t *integer = object;
    switch (shape->kind) {
    case JB_SHAPE_BOOL: json = json_boolean(*(const bool *)object); break;
    case JB_SHAPE_INT: json = json_integer(*integer); break;
    case JB_SHAPE_COUNT: json = *integer < 0 ? json_null() : json_integer(*integer); break;
    case JB_SHAPE_REAL: json = jb_json_real(*(const double *)object); break;
    case JB_SHAPE_STRING: json = jb_json_string(*(const char *const *)object); break;
    case JB_SHAPE_ENUM: json = json_string(shape->names[*(const int *)object]); break;
    case JB_SHAPE_STRUCT: json = from_struct(shape, object); break;
    case JB_SHAPE_SETTINGS: json = from_settings(object); break;
    case JB_SHAPE_BYTES:
    case JB_SHAPE_PLAIN: assert(!"this shape has no JSON form");
    }
    return jb_memory_checked(json);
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
