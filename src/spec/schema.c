#include "spec/schema.h"

#include "spec/reader.h"

// The draft that editors support best.
#define DRAFT "http://json-schema.org/draft-07/schema#"

// A setting of `measure` is one of its choices, unless a $name or $(expression) picks it.
#define CHOICE_OR_TEMPLATE                                                                         \
    "{\"anyOf\": [{\"enum\": \"CHOICES\"}, {\"type\": \"string\", \"pattern\": \"[$]\"}]}"

// Our own texts and formats are sound, so Jansson can fail only for lack of memory.
#define PACK(...) ((json_t *)jb_memory_checked(json_pack(__VA_ARGS__)))

static json_t *parse(const char *text)
{
    return jb_memory_checked(json_loads(text, JSON_DECODE_ANY, NULL));
}

static json_t *describe_table(const jb_table *table);

static bool is_placeholder(const json_t *json, const char *name)
{
    return jb_string_equal(json_string_value(json), name);
}

static json_t *list_choices(const jb_key *key)
{
    json_t *choices = PACK("[]");
    for (const char *const *choice = key->choices; *choice; choice++)
        jb_json_append(choices, jb_json_string(*choice));
    return choices;
}

// Args and variants are listed by name, so each needs one.
static json_t *describe_item(const jb_table *table)
{
    json_t *item = describe_table(table);
    if (jb_table_find(table, "name"))
        jb_json_set(item, "required", PACK("[s]", "name"));
    return item;
}

// A copy of a form's schema, with the key's table and choices in their places.
static json_t *fill_in(const jb_key *key, json_t *pattern)
{
    if (is_placeholder(pattern, "TABLE"))
        return describe_table(key->table);
    if (key->choices && is_placeholder(pattern, "CHOICES"))
        return list_choices(key);
    if (!json_is_array(pattern) && !json_is_object(pattern))
        return json_incref(pattern);
    json_t *copy = json_is_array(pattern) ? PACK("[]") : PACK("{}"), *part;
    const char *name;
    size_t index;
    json_array_foreach(pattern, index, part)
    {
        if (key->choices || !is_placeholder(json_object_get(part, "enum"), "CHOICES"))
            jb_json_append(copy, fill_in(key, part));
    }
    json_object_foreach(pattern, name, part)
    {
        bool lists_tables = jb_string_equal(name, "items") && is_placeholder(part, "TABLE");
        jb_json_set(copy, name, lists_tables ? describe_item(key->table) : fill_in(key, part));
    }
    return copy;
}

// Any key may be null, which is how a variant removes it.
static json_t *describe_key(const jb_key *key)
{
    json_t *pattern = parse(key->choices && key->form == &jb_form_template ? CHOICE_OR_TEMPLATE
                                                                           : key->form->schema);
    json_t *value = fill_in(key, pattern);
    json_decref(pattern);
    if (!json_object_get(value, "anyOf"))
        value = PACK("{s:[o]}", "anyOf", value);
    jb_json_append(json_object_get(value, "anyOf"), PACK("{s:s}", "type", "null"));
    jb_json_set(value, "description", jb_json_string(key->help));
    return value;
}

static json_t *forbid_both(const char *first, const char *second)
{
    static const char set[] = "{\"not\": {\"type\": \"null\"}}";
    return PACK("{s:{s:[ss],s:{s:o,s:o}}}", "not", "required", first, second, "properties", first,
                parse(set), second, parse(set));
}

static json_t *describe_table(const jb_table *table)
{
    json_t *properties = PACK("{}"), *rivalries = PACK("[]");
    for (; table; table = table->shared) {
        for (const jb_key *key = table->keys; key->name; key++) {
            jb_json_set(properties, key->name, describe_key(key));
            for (size_t i = 0; i < JB_MOST_RIVALS && key->rivals[i]; i++)
                if (json_object_get(properties, key->rivals[i]))
                    jb_json_append(rivalries, forbid_both(key->rivals[i], key->name));
        }
    }
    json_t *schema = PACK("{s:s,s:b,s:o}", "type", "object", "additionalProperties", false,
                          "properties", properties);
    if (json_array_size(rivalries) > 0)
        jb_json_set(schema, "allOf", json_incref(rivalries));
    json_decref(rivalries);
    return schema;
}

json_t *jb_spec_schema(void)
{
    json_t *schema =
        PACK("{s:s,s:s,s:{s:{s:s}}}", "$schema", DRAFT, "title", "A jitbench spec",
             "patternProperties", "^x-", "description", "Ignored; a place for anchors.");
    json_t *top_level = describe_table(&jb_spec_table);
    if (json_object_update(schema, top_level) != 0)
        jb_memory_exhausted();
    json_decref(top_level);
    return schema;
}
