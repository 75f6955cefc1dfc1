// The forms that several keys share, and the small ones.
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "spec/flags.h"
#include "spec/number.h"
#include "spec/reader.h"
#include "spec/type.h"

#define SCALAR "{\"type\": [\"string\", \"number\", \"boolean\"]}"
#define CPP                                                                                        \
    "{\"type\": \"object\", \"properties\": {\"cpp\": " SCALAR                                     \
    "}, \"required\": [\"cpp\"], \"additionalProperties\": false}"
#define EXPR "{\"anyOf\": [" SCALAR ", " CPP "]}"
#define ITEM "{\"type\": [\"string\", \"number\", \"boolean\", \"null\"]}"
#define ONE_OR_MANY(item) "{\"anyOf\": [" item ", {\"type\": \"array\", \"items\": " item "}]}"
#define UP_TO(most)                                                                                \
    "{\"anyOf\": [" EXPR ", {\"type\": \"array\", \"minItems\": 1, \"maxItems\": " #most           \
    ", \"items\": " EXPR "}]}"
#define BOOLEAN                                                                                    \
    "{\"anyOf\": [{\"type\": \"boolean\"}, {\"enum\": [\"true\", \"false\", \"yes\", \"no\", "     \
    "\"on\", \"off\", \"y\", \"n\", 0, 1]}]}"
#define MAP_OF(item) "{\"type\": \"object\", \"additionalProperties\": " item "}"

static bool expect_scalar(jb_reader *reader, const char *what, const jb_node *node)
{
    return jb_node_expect(node, JB_NODE_SCALAR, what, reader->error);
}

bool jb_read_name(jb_reader *reader, const char *text, jb_place place)
{
    static const char *const reserved[] = {"and",  "or",      "not",    "null",
                                           "NULL", "nullptr", "sizeof", NULL};
    if (jb_is_name(text) && jb_strings_find(jb_strings_of(reserved), text) < 0 &&
        strcasecmp(text, "true") != 0 && strcasecmp(text, "false") != 0)
        return true;
    jb_error_set_at(reader->error, place, "'%s' cannot be a name", text);
    return JB_HINT(reader->error, "%s",
                   strchr(text, ':') ? "put a space after the colon"
                                     : "use letters, digits and '_', start with a letter, and "
                                       "avoid and, or, not, true, false and null");
}

const jb_node *jb_cpp_of(const jb_node *node)
{
    return node->kind == JB_NODE_MAP && node->pairs.count == 1 ? jb_node_get(node, "cpp") : NULL;
}

static bool read_cpp(jb_reader *reader, const jb_node *code, jb_expr **expr)
{
    if (!expect_scalar(reader, "cpp", code) ||
        !jb_reader_check_length(reader, code->text, code->place))
        return false;
    *expr = jb_expr_of_cpp(reader->arena, code->text, jb_node_place_within(code, 0));
    JB_PUSH(reader->arena, reader->unbound, *expr);
    return jb_reader_spend(reader, 2 + (*expr)->term_count, code->text, code->place);
}

bool jb_read_expr(jb_reader *reader, const char *what, const jb_node *node, jb_expr **expr)
{
    if (jb_cpp_of(node))
        return read_cpp(reader, jb_cpp_of(node), expr);
    bool is_null = node->kind == JB_NODE_NULL && *node->text;
    if ((!is_null && !expect_scalar(reader, what, node)) ||
        !jb_reader_check_length(reader, node->text, node->place) ||
        !jb_expr_parse(reader->arena, is_null ? "null" : node->text, jb_node_place_within(node, 0),
                       expr, reader->error))
        return false;
    JB_PUSH(reader->arena, reader->unbound, *expr);
    return jb_reader_spend(reader, 2 + (*expr)->term_count, node->text, node->place);
}

bool jb_read_exprs(jb_reader *reader, const char *what, const jb_node *node, jb_exprs *exprs)
{
    jb_nodes items = jb_node_items(reader->arena, node);
    JB_EACH (item, items) {
        if (node->style == JB_STYLE_APPENDED) {
            if (!jb_read_exprs(reader, what, *item, exprs))
                return false;
            continue;
        }
        JB_PUSH(reader->arena, *exprs, NULL);
        if (!jb_read_expr(reader, what, *item, JB_LAST(*exprs)))
            return false;
    }
    return true;
}

bool jb_read_template(jb_reader *reader, const char *text, jb_place place, jb_template **pattern)
{
    if (!jb_reader_check_length(reader, text, place) ||
        !jb_template_parse(reader->arena, text, place, pattern, reader->error))
        return false;
    size_t items = 0;
    JB_EACH (part, (*pattern)->parts) {
        items += 2 + (part->expr ? 2 + part->expr->term_count : 0);
        if (part->expr)
            JB_PUSH(reader->arena, reader->unbound, part->expr);
    }
    return jb_reader_spend(reader, items, text, place);
}

bool jb_read_path(jb_reader *reader, const char *what, const jb_node *node, jb_template **pattern)
{
    if (!expect_scalar(reader, what, node))
        return false;
    // A file that exists as written has a dollar sign in its name, not an expression.
    if (!jb_file_exists(jb_path_join(reader->arena, reader->spec->folder, node->text)))
        return jb_read_template(reader, node->text, jb_node_place_within(node, 0), pattern);
    *pattern = jb_template_literal(reader->arena, node->text, node->place);
    return true;
}

static bool add_flag(jb_reader *reader, const char *text, jb_place place, jb_templates *flags)
{
    JB_PUSH(reader->arena, *flags, NULL);
    return jb_read_template(reader, text, place, JB_LAST(*flags));
}

bool jb_read_flags(jb_reader *reader, const jb_node *node, jb_templates *flags)
{
    if (node->kind == JB_NODE_SCALAR) {
        jb_strings words = {0};
        if (!jb_reader_check_length(reader, node->text, node->place) ||
            !jb_flags_split(reader->arena, node->text, node->place, &words, reader->error))
            return false;
        const char *rest = node->text;
        JB_EACH (word, words) {
            const char *found =
                memmem(rest, strnlen(rest, strlen(*word) + 80), *word, strlen(*word));
            rest = found ? found : rest;
            if (!add_flag(reader, *word,
                          jb_node_place_within(
                              node, rest - node->text < 4096 ? (size_t)(rest - node->text) : 0),
                          flags))
                return false;
        }
        return true;
    }
    if (!jb_reader_spend(reader, 1, "", node->place))
        return false;
    jb_nodes items = jb_node_items(reader->arena, node);
    JB_EACH (item, items) {
        // A nested list is usually an alias of shared flags.
        bool nested = node->style == JB_STYLE_APPENDED || (*item)->kind == JB_NODE_LIST;
        if (nested ? !jb_read_flags(reader, *item, flags)
                   : !expect_scalar(reader, "a flag", *item) ||
                         !add_flag(reader, (*item)->text, jb_node_place_within(*item, 0), flags))
            return false;
    }
    return true;
}

static bool expect_text(jb_reader *reader, const char *what, const jb_node *node)
{
    return expect_scalar(reader, what, node) &&
           (node->text[strspn(node->text, " \t\n")] ||
            JB_REFUSE(reader->error, node->place, "give it a value", "'%s' is empty", what));
}

// Defines a form, and starts the function that reads it.
#define FORM(name, ...)                                                                            \
    static bool read_##name(jb_reader *reader, const jb_key *key, const jb_node *node,             \
                            void *target);                                                         \
    const jb_form jb_form_##name = {read_##name, __VA_ARGS__};                                     \
    static bool read_##name(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)

FORM(text, SCALAR)
{
    *(const char **)target =
        jb_string_printable(reader->arena, jb_string_trim(reader->arena, node->text));
    return expect_scalar(reader, key->name, node);
}

FORM(name, SCALAR)
{
    return expect_text(reader, key->name, node) && read_text(reader, key, node, target) &&
           (!strchr(*(const char **)target, '\n') ||
            JB_REFUSE(reader->error, node->place, "check the indentation of the lines below it",
                      "a name must be on one line"));
}

FORM(folders, ONE_OR_MANY("{\"type\": \"string\"}"))
{
    jb_nodes items = jb_node_items(reader->arena, node);
    JB_EACH (item, items) {
        if (!expect_text(reader, key->name, *item))
            return false;
        const char *folder = jb_path_join(reader->arena, reader->spec->folder, (*item)->text);
        if (!jb_folder_exists(folder)) {
            jb_error_set_at(reader->error, (*item)->place, "there is no folder %s", folder);
            return JB_HINT(
                reader->error, "%s",
                strchr(folder, '$')
                    ? "specs never read the environment; the toolkit's headers are always searched"
                    : "folders are relative to the spec");
        }
        JB_PUSH(reader->arena, *(jb_strings *)target, folder);
    }
    return true;
}

FORM(boolean, BOOLEAN)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off",
                                        "on",    "n",    "y",  "0",   "1"};
    if (!expect_scalar(reader, key->name, node))
        return false;
    for (size_t i = 0; i < JB_COUNT(words); i++) {
        if (strcasecmp(node->text, words[i]) == 0) {
            *(bool *)target = i % 2;
            return true;
        }
    }
    return JB_REFUSE(reader->error, node->place,
                     "it takes no expression; a variant can set it differently",
                     "'%s' must be true or false, not '%s'", key->name, node->text);
}

// true, or the variable's name.
FORM(symbol, SCALAR)
{
    jb_arg *arg = (jb_arg *)((char *)target - key->offset);
    if (read_boolean(reader, key, node, target))
        return true;
    arg->symbol = true;
    return read_name(reader, key, node, &arg->variable);
}

// For keys whose default is true, so that a zeroed struct holds the defaults.
FORM(opposite, BOOLEAN)
{
    if (!read_boolean(reader, key, node, target))
        return false;
    *(bool *)target = !*(bool *)target;
    return true;
}

FORM(choice, "{\"enum\": \"CHOICES\"}")
{
    if (!expect_scalar(reader, key->name, node))
        return false;
    jb_strings choices = jb_strings_of(key->choices);
    *(int *)target = jb_strings_find(choices, node->text);
    if (*(int *)target >= 0)
        return true;
    jb_error_set_at(reader->error, node->place, "'%s' is not a %s: it is one of %s", node->text,
                    key->name, jb_strings_join(reader->arena, choices, ", "));
    return strchr(node->text, '$')
               ? JB_HINT(reader->error, "'%s' takes no $name; a variant can set it differently",
                         key->name)
           : jb_string_nearest(node->text, choices)
               ? jb_hint_nearest(reader->error, node->text, choices)
               : JB_HINT(reader->error, "without '%s', it is %s", key->name, *key->choices);
}

FORM(count, "{\"type\": [\"integer\", \"string\"], \"minimum\": 1}")
{
    jb_value value;
    if (!expect_scalar(reader, key->name, node) ||
        !jb_literal_parse(node->text, node->place, &value, reader->error))
        return false;
    return (jb_value_to_int(value, target) && *(int64_t *)target > 0) ||
           JB_REFUSE(reader->error, node->place, "write a number; it takes no expression",
                     "'%s' must be a positive whole number, not '%s'", key->name, node->text);
}

FORM(node, ONE_OR_MANY(SCALAR))
{
    *(const jb_node **)target = node;
    return node->kind == JB_NODE_LIST || expect_scalar(reader, key->name, node);
}

FORM(deferred_table, "\"TABLE\"")
{
    *(const jb_node **)target = node;
    return jb_node_expect(node, JB_NODE_MAP, key->name, reader->error) &&
           jb_table_check_keys(reader, key->table, node);
}

FORM(deferred_tables, "{\"type\": \"array\", \"minItems\": 1, \"items\": \"TABLE\"}")
{
    if (!jb_node_expect(node, JB_NODE_LIST, key->name, reader->error))
        return false;
    JB_EACH (item, node->items)
        if (!jb_node_expect(*item, JB_NODE_MAP, key->table->what, reader->error) ||
            !jb_table_check_keys(reader, key->table, *item))
            return false;
    *(const jb_node **)target = node;
    return node->items.count > 0 ||
           JB_REFUSE(reader->error, node->place, "add one, or remove the key", "'%s' is empty",
                     key->name);
}

FORM(table, "\"TABLE\"")
{
    void *object = jb_arena_alloc(reader->arena, 1, key->table->size);
    memcpy(target, &object, sizeof object);
    return jb_node_expect(node, JB_NODE_MAP, key->name, reader->error) &&
           jb_table_read(reader, key->table, node, object);
}

FORM(expr, EXPR)
{
    return jb_read_expr(reader, key->name, node, target);
}

FORM(conditions, ONE_OR_MANY(SCALAR))
{
    return jb_read_exprs(reader, key->name, node, target);
}

FORM(pass, ONE_OR_MANY(ITEM))
{
    jb_exprs *pass = jb_arena_alloc(reader->arena, 1, sizeof *pass);
    *(jb_exprs **)target = pass;
    return jb_read_exprs(reader, key->name, node, pass);
}

static bool read_up_to(jb_reader *reader, const jb_key *key, const jb_node *node, jb_exprs *exprs,
                       size_t most)
{
    return jb_read_exprs(reader, key->name, node, exprs) &&
           ((exprs->count >= 1 && exprs->count <= most) ||
            JB_REFUSE(
                reader->error, node->place,
                "give one value, or a list with x first; multiply further dimensions together",
                "'%s' takes 1 to %zu dimensions, not %zu", key->name, most, exprs->count));
}

FORM(dimensions, UP_TO(3))
{
    return read_up_to(reader, key, node, target, 3);
}

FORM(extents, UP_TO(5))
{
    return read_up_to(reader, key, node, target, 5);
}

FORM(template, "{\"anyOf\": [{\"enum\": \"CHOICES\"}, " SCALAR "]}")
{
    return expect_text(reader, key->name, node) &&
           jb_read_template(reader, node->text, jb_node_place_within(node, 0), target);
}

// As opposed to the parameters' types, which tell overloads apart.
static bool ends_with_arguments(jb_arena *arena, const char *kernel)
{
    const char *list = jb_string_ends(kernel, ")") ? strchr(kernel, '(') : NULL;
    if (!list || strchr(kernel, '$') || strpbrk(list, "*:ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return false;
    const char *first = jb_string_slice(arena, list + 1, strcspn(list + 1, ",)"));
    return strcmp(first, "void") != 0 && !jb_type_find(arena, first).scalar;
}

FORM(kernel, "{\"type\": \"string\"}")
{
    if (strstr(node->text, "<<<") || ends_with_arguments(reader->arena, node->text))
        return JB_REFUSE(reader->error, node->place,
                         "write only its name; 'launch' gives the grid and 'pass' the arguments",
                         "'%s' is a call, not a name", node->text);
    if (strchr(node->text, '<') && !strchr(node->text, '>')) {
        jb_error_set_at(reader->error, node->place, "the template arguments of '%s' are not closed",
                        node->text);
        return JB_HINT(reader->error, "inside { } or [ ], put a name that has a comma in quotes");
    }
    return read_template(reader, key, node, target);
}

FORM(path, "{\"type\": \"string\"}")
{
    return expect_text(reader, key->name, node) && jb_read_path(reader, key->name, node, target);
}

FORM(code, "{\"type\": \"string\"}", .is_shared = true)
{
    *(const jb_node **)target = node;
    return expect_scalar(reader, key->name, node);
}

FORM(lets, MAP_OF("{\"anyOf\": [" ITEM ", " CPP "]}"))
{
    jb_variant *variant = (jb_variant *)((char *)target - key->offset);
    if (!jb_node_expect(node, JB_NODE_MAP, key->name, reader->error))
        return false;
    JB_EACH (pair, node->pairs) {
        jb_let let = {pair->key->text, pair->key->place, NULL};
        if (!jb_read_name(reader, let.name, let.place) ||
            !jb_read_expr(reader, let.name, pair->value, &let.expr))
            return false;
        JB_PUSH(reader->arena, variant->lets, let);
    }
    return true;
}

static bool add_define(jb_reader *reader, jb_variant *variant, const jb_node *name,
                       const char *value, jb_place place)
{
    jb_define define = {name->text, NULL};
    if (!jb_is_name(name->text)) {
        jb_error_set_at(reader->error, name->place, "'%s' cannot be a macro's name", name->text);
        return JB_HINT(reader->error, "write [NAME] for an axis or a let, or {NAME: value}");
    }
    if (!jb_read_template(reader, value, place, &define.value))
        return false;
    JB_PUSH(reader->arena, variant->defines, define);
    return true;
}

FORM(defines, "{\"anyOf\": [" ONE_OR_MANY("{\"type\": \"string\"}") ", " MAP_OF(ITEM) "]}")
{
    jb_variant *variant = (jb_variant *)((char *)target - key->offset);
    if (node->kind == JB_NODE_MAP) {
        JB_EACH (pair, node->pairs)
            if ((pair->value->kind != JB_NODE_NULL &&
                 !expect_scalar(reader, pair->key->text, pair->value)) ||
                !add_define(reader, variant, pair->key,
                            pair->value->kind == JB_NODE_NULL ? "" : pair->value->text,
                            jb_node_place_within(pair->value, 0)))
                return false;
        return true;
    }
    jb_nodes names = jb_node_items(reader->arena, node);
    JB_EACH (name, names) {
        jb_place before_name = jb_node_place_within(*name, 0);
        before_name.column--;
        if (!expect_scalar(reader, key->name, *name) ||
            !add_define(reader, variant, *name,
                        jb_string_printf(reader->arena, "$%s", (*name)->text), before_name))
            return false;
    }
    return true;
}

FORM(flags, ONE_OR_MANY(ONE_OR_MANY(SCALAR)))
{
    (void)key;
    return jb_read_flags(reader, node, target);
}

FORM(flag_sets, MAP_OF(ONE_OR_MANY(ONE_OR_MANY(ITEM))))
{
    jb_spec *spec = (jb_spec *)((char *)target - key->offset);
    if (!jb_node_expect(node, JB_NODE_MAP, key->name, reader->error))
        return false;
    JB_EACH (pair, node->pairs)
        JB_PUSH(reader->arena, spec->flag_sets, (jb_flag_set){pair->key->text, pair->value});
    return node->pairs.count > 0 ||
           JB_REFUSE(reader->error, node->place,
                     "name a list of flags, as in {fast: [--use_fast_math]}",
                     "the axis 'flag_sets' is empty");
}

FORM(archs, ONE_OR_MANY(SCALAR))
{
    jb_spec *spec = (jb_spec *)((char *)target - key->offset);
    jb_nodes items = jb_node_items(reader->arena, node);
    spec->archs.count = 0;
    JB_EACH (item, items) {
        jb_arch arch;
        if (!expect_scalar(reader, key->name, *item) ||
            !jb_arch_parse((*item)->text, (*item)->place, &arch, reader->error))
            return false;
        JB_EACH (earlier, spec->archs)
            if (strcmp(earlier->name, arch.name) == 0)
                return JB_REFUSE(reader->error, (*item)->place, "remove one of them",
                                 "the arch %s is repeated", jb_arch_name(&arch));
        JB_PUSH(reader->arena, spec->archs, arch);
    }
    return items.count > 0 ||
           JB_REFUSE(reader->error, node->place, "write native, or one such as sm_90",
                     "the axis 'arch' is empty");
}
