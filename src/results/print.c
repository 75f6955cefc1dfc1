// Records as lines of JSON. Building Jansson's tree for each would take most of the time of a large
// `check`, so Jansson is given only the values that need escaping or rounding.
#include <string.h>

#include "base/json.h"
#include "results/file.h"

// Takes over the reference.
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
        jb_record_print(text, member->shape, at);
        return;
    }
    if (member->arity == JB_ARITY_OPTIONAL) {
        const void *part;
        memcpy(&part, at, sizeof part);
        if (part)
            jb_record_print(text, member->shape, part);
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
        jb_record_print(text, member->shape, list.items + i * member->shape->size);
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

void jb_record_print(jb_text *text, const jb_shape *shape, const void *record)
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
    default: print_json(text, jb_json_from(shape, record));
    }
}
