// `args`: values, buffers, tensor maps and textures, and which keys each may have.
#include <string.h>

#include "spec/reader.h"

static bool extend_path(jb_reader *reader, const char *path, const jb_node *field,
                        const char **longer)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.[]";
    if (!jb_is_name_start(field->text[0]) || field->text[strspn(field->text, allowed)])
        return JB_REFUSE(reader->error, field->place,
                         "a mapping names a struct's fields; put code that has { } or ':"
                         " ' in quotes",
                         "'%s' cannot be a field's name", field->text);
    *longer = jb_string_printf(reader->arena, "%s%s%s", path, *path ? "." : "", field->text);
    return jb_reader_spend(reader, 1, *longer, field->place);
}

typedef bool read_leaf_fn(jb_reader *reader, const char *path, const jb_node *node, void *target);

// Walks mappings of fields and lists of structs down to the values.
static bool read_fields(jb_reader *reader, const char *path, const jb_node *node,
                        read_leaf_fn *read_leaf, void *target)
{
    if (node->kind == JB_NODE_MAP && !jb_cpp_of(node)) {
        JB_EACH (pair, node->pairs) {
            const char *longer;
            if (!extend_path(reader, path, pair->key, &longer) ||
                !read_fields(reader, longer, pair->value, read_leaf, target))
                return false;
        }
        return node->pairs.count > 0 ||
               JB_REFUSE(reader->error, node->place, "write {field: value}",
                         "this mapping has no fields");
    }
    if (node->kind == JB_NODE_LIST && node->items.count == 0)
        return JB_REFUSE(reader->error, node->place, "give it a value for each element",
                         "this list is empty");
    if (node->kind != JB_NODE_LIST || node->items.items[0]->kind < JB_NODE_LIST || !*path)
        return read_leaf(reader, path, node, target);
    for (size_t i = 0; i < node->items.count; i++)
        if (!jb_reader_spend(reader, 1, path, node->place) ||
            !read_fields(reader, jb_string_printf(reader->arena, "%s[%zu]", path, i),
                         node->items.items[i], read_leaf, target))
            return false;
    return true;
}

static bool read_value_leaf(jb_reader *reader, const char *path, const jb_node *node, void *target)
{
    jb_value_part part = {.path = path};
    if (node->kind == JB_NODE_NULL)
        node = jb_node_new_scalar(reader->arena, "null", node->place);
    if (!jb_read_exprs(reader, "value", node, &part.lanes))
        return false;
    JB_PUSH(reader->arena, *(jb_value_parts *)target, part);
    return true;
}

static bool read_value(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    (void)key;
    // {} is all zeros, of any type.
    if (node->kind == JB_NODE_MAP && node->pairs.count == 0) {
        JB_PUSH(reader->arena, *(jb_value_parts *)target, (jb_value_part){.path = ""});
        return true;
    }
    return read_fields(reader, "", node, read_value_leaf, target);
}

const jb_form jb_form_value = {read_value, "{}"};

static bool read_code_leaf(jb_reader *reader, const char *path, const jb_node *node, void *target)
{
    jb_contents *contents = target;
    node = jb_cpp_of(node) ? jb_cpp_of(node) : node;
    if (node->kind == JB_NODE_LIST)
        return JB_REFUSE(reader->error, node->place,
                         "write an expression of i, or save the values and use {file: x.npy}",
                         "a buffer's contents cannot be a list");
    if (!jb_node_expect(node, JB_NODE_SCALAR, *path ? path : "the code", reader->error) ||
        !jb_reader_spend(reader, 1, node->text, node->place))
        return false;
    if (!node->text[strspn(node->text, " \t\n")])
        return JB_REFUSE(reader->error, node->place, "write an expression of i, or remove the key",
                         "this code is empty");
    JB_PUSH(reader->arena, contents->parts,
            (jb_code_part){path, node->text, jb_node_place_within(node, 0)});
    return true;
}

static bool read_contents(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    jb_contents *contents = *(jb_contents **)target = JB_NEW(reader->arena, jb_contents);
    contents->place = node->place;
    const jb_node *file = jb_node_get(node, "file");
    if (file && node->pairs.count == 1)
        return jb_read_path(reader, key->name, file, &contents->file);
    if (jb_is_name_part(*node->text) && jb_string_ends(node->text, ".npy"))
        return JB_REFUSE(reader->error, node->place, "write {file: NAME.npy}",
                         "'%s' is read as code, not as a file", node->text);
    return read_fields(reader, "", node, read_code_leaf, contents);
}

const jb_form jb_form_contents = {read_contents,
                                  "{\"type\": [\"string\", \"number\", \"boolean\", \"object\"]}"};

static bool read_condition(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    jb_contents *contents = *(jb_contents **)target = JB_NEW(reader->arena, jb_contents);
    contents->place = node->place;
    return jb_node_expect(node, JB_NODE_SCALAR, key->name, reader->error) &&
           read_code_leaf(reader, "", node, contents);
}

const jb_form jb_form_condition = {read_condition, "{\"type\": [\"string\", \"boolean\"]}"};

static bool is_set(const jb_node *value)
{
    return value && value->kind != JB_NODE_NULL;
}

// Refuses the first of `keys` that is set.
static bool forbid(jb_reader *reader, const jb_node *node, const jb_arg *arg,
                   const char *const *keys, const char *reason, const char *fix)
{
    JB_EACH (pair, node->pairs) {
        if (is_set(pair->value) && jb_strings_find(jb_strings_of(keys), pair->key->text) >= 0) {
            jb_error_set_at(reader->error, pair->key->place,
                            "'%s' cannot have '%s', since it is %s", arg->name, pair->key->text,
                            reason);
            return JB_HINT(reader->error, "%s", fix);
        }
    }
    return true;
}

#define CHECKING_KEYS "expect", "valid", "rtol", "atol", "exact", "outliers", "check"

static bool check_buffer(jb_reader *reader, const jb_node *node, const jb_arg *arg)
{
    if (!arg->count && !(arg->init && arg->init->file) && !(arg->expect && arg->expect->file))
        return JB_REFUSE(reader->error, arg->place, "give it a 'count' or a 'value'",
                         "'%s' is neither a buffer nor a value", arg->name);
    if (!arg->type)
        return JB_REFUSE(reader->error, arg->place, "add one, as in 'type: float'",
                         "the buffer '%s' needs a 'type'", arg->name);
    if (arg->role == JB_ROLE_IN)
        return forbid(reader, node, arg, (const char *[]){CHECKING_KEYS, NULL}, "an input",
                      "add 'role: out' or 'role: inout'");
    if (arg->role == JB_ROLE_OUT &&
        !forbid(reader, node, arg, (const char *[]){"init", NULL},
                "an output, which is poisoned first",
                "use 'role: inout' for a buffer that is read and written"))
        return false;
    // A variant that turns an output into scratch still inherits its `expect`.
    if (arg->role == JB_ROLE_SCRATCH && arg->expect)
        return forbid(reader, node, arg, (const char *[]){"expect", NULL},
                      "scratch, which is never checked", "use 'role: out', or set 'expect: null'");
    return !arg->exact || forbid(reader, node, arg, (const char *[]){"rtol", "atol", NULL},
                                 "compared exactly", "remove 'exact' or the tolerance");
}

static bool check_tensor_map(jb_reader *reader, const jb_node *node, const jb_arg *arg)
{
    if (!arg->tensor_map->of || !arg->tensor_map->dims.count || !arg->tensor_map->box.count)
        return JB_REFUSE(reader->error, arg->place,
                         "write {of: BUFFER, dims: [n, m], box: [32, 8]}",
                         "the tensor map '%s' needs 'of', 'dims' and 'box'", arg->name);
    return forbid(reader, node, arg,
                  (const char *[]){"value", "count", "symbol", "texture", "role", "init",
                                   CHECKING_KEYS, NULL},
                  "a tensor map", "set it on the buffer");
}

static bool check_texture(jb_reader *reader, const jb_node *node, const jb_arg *arg)
{
    if (!arg->texture->of)
        return JB_REFUSE(reader->error, arg->place, "write {of: BUFFER, dims: [width, height]}",
                         "the texture '%s' needs 'of'", arg->name);
    return forbid(reader, node, arg,
                  (const char *[]){"value", "count", "symbol", "role", "init", CHECKING_KEYS, NULL},
                  "a texture", "set it on the buffer");
}

bool jb_arg_is_cpp(const jb_arg *arg)
{
    const jb_value_part *part = arg->value.items;
    return arg->value.count == 1 && !*part->path && part->lanes.count == 1 &&
           part->lanes.items[0]->root->op == JB_OP_CPP;
}

static bool check_value(jb_reader *reader, const jb_node *node, const jb_arg *arg)
{
    bool is_number =
        arg->value.count == 1 && !*arg->value.items[0].path && arg->value.items[0].lanes.count == 1;
    if (!arg->type && (arg->symbol || !is_number))
        return JB_REFUSE(reader->error, arg->place,
                         "name the struct, the vector or the symbol's type",
                         "the value '%s' needs a 'type'", arg->name);
    return forbid(reader, node, arg,
                  (const char *[]){"count", "init", CHECKING_KEYS, arg->role ? "role" : NULL, NULL},
                  "passed by value", "give it 'count' in place of 'value' to make it a buffer");
}

static bool check_words(jb_reader *reader, const jb_node *node, const jb_arg *arg)
{
    return forbid(
        reader, node, arg,
        (const char *[]){"type", "value", "count", "symbol", "role", "init", CHECKING_KEYS, NULL},
        "given as words", "remove one of the two");
}

// An arg is of the first kind whose key it has. A buffer needs none.
static const struct {
    jb_arg_kind kind;
    const char *key;
    bool (*check)(jb_reader *reader, const jb_node *node, const jb_arg *arg);
} kinds[JB_ARG_KINDS] = {
    {JB_ARG_TENSOR_MAP, "tensor_map", check_tensor_map},
    {JB_ARG_TEXTURE, "texture", check_texture},
    {JB_ARG_WORDS, "words", check_words},
    {JB_ARG_VALUE, "value", check_value},
    {JB_ARG_BUFFER, NULL, check_buffer},
};

static bool classify(jb_reader *reader, const jb_node *node, jb_arg *arg)
{
    if (!arg->name)
        return JB_REFUSE(reader->error, arg->place, "add 'name: NAME'", "an arg needs a 'name'");
    size_t row = 0;
    while (kinds[row].key && !is_set(jb_node_get(node, kinds[row].key)))
        row++;
    arg->kind = kinds[row].kind;
    return jb_read_name(reader, arg->name, arg->place) && kinds[row].check(reader, node, arg);
}

static bool read_args(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    jb_variant *variant = (jb_variant *)((char *)target - key->offset);
    if (!jb_node_expect(node, JB_NODE_LIST, key->name, reader->error))
        return false;
    JB_EACH (item, node->items) {
        jb_arg arg = {.place = (*item)->place};
        if (!jb_node_expect(*item, JB_NODE_MAP, key->table->what, reader->error) ||
            !jb_table_read(reader, key->table, *item, &arg) || !classify(reader, *item, &arg))
            return false;
        JB_PUSH(reader->arena, variant->args, arg);
    }
    return true;
}

const jb_form jb_form_args = {read_args, "{\"type\": \"array\", \"items\": \"TABLE\"}"};
