// One namespace for a variant's axes, lets and args.

#include <string.h>

#include "base/code.h"
#include "spec/reader.h"
#include "spec/type.h"

int jb_scope_find(const jb_scope *scope, const char *name)
{
    const int *slot = jb_map_get(&scope->by_name, jb_hash_of_string(name));
    return slot ? *slot : -1;
}

static bool declare(jb_reader *reader, jb_scope *scope, jb_name name)
{
    static const char *const kinds[] = {"a size", "a param", "a let", "an arg",
                                        "the counter of 'repeat'"};
    int slot = jb_scope_find(scope, name.name);
    if (slot >= 0) {
        const jb_name *first = &scope->names.items[slot];
        jb_error_set_at(reader->error, name.place, "'%s' is already %s, on line %d", name.name,
                        kinds[first->kind], first->place.line);
        if (name.kind == JB_NAME_PARAM && first->kind == JB_NAME_PARAM)
            return JB_HINT(reader->error,
                           "a variant replaces names that move together as a whole: write their "
                           "key as it stands there, with new rows or null");
        return JB_HINT(
            reader->error, "axes, lets and args share one namespace: rename one%s",
            name.kind == JB_NAME_ARG ? ", or drop this arg and list the name under 'pass'" : "");
    }
    if (!jb_reader_spend(reader, 1, name.name, name.place))
        return false;
    slot = (int)scope->names.count;
    jb_map_put(reader->arena, &scope->by_name, jb_hash_of_string(name.name),
               JB_CLONE(reader->arena, &slot));
    JB_PUSH(reader->arena, scope->names, name);
    return true;
}

static bool declare_axes(jb_reader *reader, jb_scope *scope, jb_axes axes, jb_name_kind kind,
                         size_t *count)
{
    JB_EACH (axis, axes) {
        JB_EACH (name, axis->names)
            if (!declare(reader, scope, (jb_name){*name, kind, 0, axis->place}))
                return false;
        *count += axis->names.count;
    }
    return true;
}

static bool declare_all(jb_reader *reader, jb_variant *variant)
{
    jb_scope *scope = &variant->scope;
    if (!declare_axes(reader, scope, reader->spec->sizes, JB_NAME_SIZE, &scope->size_count) ||
        !declare_axes(reader, scope, variant->params, JB_NAME_PARAM, &scope->param_count))
        return false;
    for (size_t i = 0; i < variant->lets.count; i++)
        if (!declare(reader, scope,
                     (jb_name){variant->lets.items[i].name, JB_NAME_LET, i,
                               variant->lets.items[i].place}))
            return false;
    for (size_t i = 0; i < variant->args.count; i++)
        if (!declare(reader, scope,
                     (jb_name){variant->args.items[i].name, JB_NAME_ARG, i,
                               variant->args.items[i].place}))
            return false;
    JB_EACH (step, variant->steps)
        if (step->repeat)
            return declare(reader, scope, (jb_name){"step", JB_NAME_STEP, 0, step->repeat->place});
    // A reference inherits lets that may be written for a variant's repeated steps.
    return jb_scope_find(scope, "step") >= 0 ||
           declare(reader, scope, (jb_name){"step", JB_NAME_STEP, 0, variant->place});
}

static bool is_axis_word(jb_axes axes, const char *word)
{
    JB_EACH (axis, axes)
        for (size_t at = 0; axis->values && at < (size_t)axis->count * axis->names.count; at++)
            if (jb_value_equal(axis->values[at], jb_value_word(word)))
                return true;
    return false;
}

static bool looks_like_environment(const char *name)
{
    static const char *const signs[] = {"CUDA",  "HOME",   "PATH", "ROOT", "DIR",
                                        "FLAGS", "PREFIX", "PWD",  "USER"};
    for (size_t i = 0; i < JB_COUNT(signs); i++)
        if (strstr(name, signs[i]))
            return true;
    return false;
}

static bool refuse_name(jb_reader *reader, const jb_variant *variant, const jb_term *term)
{
    const char *word = term->value.word;
    jb_strings names = {0};
    JB_EACH (name, variant->scope.names)
        if (name->kind != JB_NAME_STEP)
            JB_PUSH(reader->arena, names, name->name);
    const char *owner = variant->is_reference ? " of the reference, which has each variant's params"
                        : reader->spec->variants_node && variant->name
                            ? jb_string_printf(reader->arena, " of the variant '%s'", variant->name)
                            : "";
    jb_error_set_at(reader->error, term->place, "'%s' is not an axis, a let or an arg%s", word,
                    owner);
    if (is_axis_word(reader->spec->sizes, word) || is_axis_word(variant->params, word))
        return JB_HINT(reader->error, "put a word in quotes: \"%s\"", word);
    if (jb_string_nearest(word, names))
        return jb_hint_nearest(reader->error, word, names);
    if (looks_like_environment(word))
        return JB_HINT(
            reader->error,
            "specs never read the environment; the toolkit's headers are always searched");
    return JB_HINT(reader->error, "define it under 'sizes', 'params' or 'let'%s%s",
                   names.count ? "; the names here are " : "",
                   jb_strings_join(reader->arena, names, ", "));
}

static bool bind(jb_reader *reader, const jb_variant *variant, jb_term *term)
{
    term->slot = jb_scope_find(&variant->scope, term->value.word);
    if (term->slot >= 0)
        return true;
    // A type's name needs no quotes: sizeof(float), T == double.
    term->op = JB_OP_CONSTANT;
    // A Python reference inherits a `pass` that it has no use for.
    if ((variant->calls || variant->python) && strcmp(term->value.word, JB_STREAM_WORD) == 0)
        return true;
    if (term->may_be_sources)
        return true;
    double special;
    if (jb_word_to_special(term->value.word, &special) &&
        !is_axis_word(reader->spec->sizes, term->value.word) &&
        !is_axis_word(variant->params, term->value.word)) {
        term->value = jb_value_real(special);
        return true;
    }
    return jb_type_size(jb_type_find(reader->arena, term->value.word)) > 0 ||
           refuse_name(reader, variant, term);
}

// A value is made once, before buffers have their contents.
static bool check_cpp_use(jb_reader *reader, const jb_variant *variant, const jb_expr *expr,
                          const jb_term *term)
{
    if (expr->root->op != JB_OP_CPP || term->op != JB_OP_NAME)
        return true;
    const jb_name *name = &variant->scope.names.items[term->slot];
    bool is_buffer =
        name->kind == JB_NAME_ARG && variant->args.items[name->index].kind == JB_ARG_BUFFER;
    return !is_buffer || expr->text[term->offset + strlen(name->name)] != '[' ||
           JB_REFUSE(reader->error, term->place, "write 'buffer + elements' for an address",
                     "'cpp' cannot read the elements of '%s'", name->name);
}

enum { UNVISITED = 0, VISITING = -1 };

typedef struct walk {
    jb_reader *reader;
    const jb_variant *variant;
    int *heights; // by slot, with the names it uses written out
    bool *reals;  // by slot: whether it is a double
    jb_strings trail;
} walk;

static const jb_expr *definition(const jb_variant *variant, const jb_name *name)
{
    if (name->kind == JB_NAME_LET)
        return variant->lets.items[name->index].expr;
    const jb_arg *arg = name->kind == JB_NAME_ARG ? &variant->args.items[name->index] : NULL;
    return arg && arg->value.count == 1 && !*arg->value.items[0].path &&
                   arg->value.items[0].lanes.count > 0
               ? arg->value.items[0].lanes.items[0]
               : NULL;
}

static bool visit(walk *search, int slot, int depth);

static bool visit_names(walk *search, const jb_expr *expr, int depth, int *height)
{
    // Looking up a name takes several stack frames.
    enum { LOOKUP_HEIGHT = 8 };
    int own = expr->root->height + LOOKUP_HEIGHT;
    JB_EACH (term, expr->names) {
        if ((*term)->op != JB_OP_NAME)
            continue;
        if (!visit(search, (*term)->slot, depth + own))
            return false;
        int total = own + search->heights[(*term)->slot];
        *height = total > *height ? total : *height;
        (*term)->real = search->reals[(*term)->slot];
    }
    jb_expr_infer_types(expr);
    return true;
}

static bool visit(walk *search, int slot, int depth)
{
    jb_reader *reader = search->reader;
    const jb_name *name = &search->variant->scope.names.items[slot];
    if (depth + search->heights[slot] > 2 * JB_EXPR_MOST_HEIGHT)
        return JB_REFUSE(reader->error, name->place, "write some of them out",
                         "the lets that lead to '%s' are nested too deeply", name->name);
    if (search->heights[slot] > 0)
        return true;
    JB_PUSH(reader->arena, search->trail, name->name);
    if (search->heights[slot] == VISITING) {
        jb_error_set_at(reader->error, name->place, "'%s' is defined in terms of itself: %s",
                        name->name, jb_strings_join(reader->arena, search->trail, " -> "));
        return JB_HINT(reader->error, "break the cycle with a new name");
    }
    search->heights[slot] = VISITING;
    const jb_expr *expr = definition(search->variant, name);
    int height = expr ? expr->root->height + 1 : 1;
    if (expr && !visit_names(search, expr, depth, &height))
        return false;
    const jb_template *type =
        expr && name->kind == JB_NAME_ARG ? search->variant->args.items[name->index].type : NULL;
    for (size_t i = 0; type && i + 1 < type->parts.count; i++)
        if (!visit_names(search, type->parts.items[i].expr, depth, &height))
            return false;
    const char *type_name = type ? jb_template_constant(type) : NULL;
    if (expr)
        search->reals[slot] =
            type_name ? jb_scalar_is_floating(jb_type_find(reader->arena, type_name).scalar)
                      : expr->root->real;
    search->heights[slot] = height;
    search->trail.count--;
    return true;
}

static jb_numbers *list_numbers(jb_axes axes, jb_numbers *numbers)
{
    JB_EACH (axis, axes)
        for (size_t column = 0; column < axis->names.count; column++)
            *numbers++ = jb_axis_numbers(axis, column);
    return numbers;
}

// With g: [0.5, 2], `1 / G` and `$(g)f` must mean the same at both points. Other whole doubles may
// be meant as array sizes.
static void keep_decimal_points(const jb_variant *variant, const jb_numbers *numbers)
{
    JB_EACH (define, variant->defines) {
        JB_EACH (part, define->value->parts) {
            const jb_term *root = part->expr ? part->expr->root : NULL;
            part->keeps_point =
                root && root->op == JB_OP_NAME && numbers[root->slot] == JB_NUMBERS_FRACTIONS;
        }
    }
}

// Refuses cycles and endless chains, and gives every expression its type.
static bool check_definitions(jb_reader *reader, const jb_variant *variant)
{
    size_t count = variant->scope.names.count;
    walk search = {reader,
                   variant,
                   JB_NEW_ARRAY(reader->arena, int, count),
                   JB_NEW_ARRAY(reader->arena, bool, count),
                   {0}};
    jb_numbers *numbers = JB_NEW_ARRAY(reader->arena, jb_numbers, count);
    list_numbers(variant->params, list_numbers(reader->spec->sizes, numbers));
    keep_decimal_points(variant, numbers);
    for (size_t slot = 0; slot < count; slot++)
        search.reals[slot] = numbers[slot] != JB_NUMBERS_INTEGERS;
    for (size_t slot = 0; slot < count; slot++)
        if (!visit(&search, (int)slot, 0))
            return false;
    JB_EACH (expr, reader->unbound) {
        JB_EACH (term, (*expr)->names)
            (*term)->real = (*term)->op == JB_OP_NAME && search.reals[(*term)->slot];
        jb_expr_infer_types(*expr);
    }
    return true;
}

// A pointer, a struct or a u64 may be given the address of an output, or of its own buffer.
static bool may_hold_addresses(jb_arena *arena, const jb_arg *arg)
{
    const char *type = arg->type ? jb_template_constant(arg->type) : NULL;
    jb_scalar scalar = type ? jb_type_find(arena, type).scalar : JB_SCALAR_NONE;
    return !scalar || scalar == JB_SCALAR_U64;
}

// Code sees a buffer only if it has contents by then. Any other mention may be a local variable,
// so only indexing is refused.
static bool note_use(jb_reader *reader, const jb_variant *variant, const jb_arg *owner,
                     jb_contents *contents, int slot, bool indexed, bool after_ampersand)
{
    const jb_name *name = &variant->scope.names.items[slot];
    const jb_arg *arg = name->kind == JB_NAME_ARG ? &variant->args.items[name->index] : NULL;
    bool is_buffer = arg && arg->kind == JB_ARG_BUFFER;
    bool is_address = is_buffer && (!indexed || after_ampersand) && contents == owner->init &&
                      may_hold_addresses(reader->arena, owner);
    contents->takes_addresses |= is_address;
    // A `valid` sees what is expected of an output.
    if (is_buffer && !is_address && arg->role == JB_ROLE_OUT && contents != owner->valid)
        return !indexed ||
               JB_REFUSE(reader->error, contents->place,
                         "read the inputs instead, or give it 'role: inout'",
                         "the output '%s' has no contents before the launch", arg->name);
    bool has_own_rule = is_address && (arg == owner || arg->role == JB_ROLE_OUT);
    if (is_buffer && !has_own_rule && contents == owner->init && arg >= owner) {
        if (indexed)
            jb_error_set_at(reader->error, contents->place,
                            "the init of '%s' can read only earlier buffers, not '%s'", owner->name,
                            arg->name);
        return !indexed ||
               JB_HINT(reader->error, "move '%s' up, and give the kernel's order under 'pass'",
                       arg->name);
    }
    JB_EACH (used, contents->uses)
        if (*used == slot)
            return true;
    if (name->kind != JB_NAME_STEP && (!arg || is_buffer || arg->kind == JB_ARG_VALUE))
        JB_PUSH(reader->arena, contents->uses, slot);
    return true;
}

static bool find_uses(jb_reader *reader, const jb_variant *variant, const jb_arg *owner,
                      jb_contents *contents)
{
    for (size_t i = 0; contents && i < contents->parts.count; i++) {
        size_t length;
        for (const char *at = contents->parts.items[i].code; (at = jb_code_next_name(at, &length));
             at += length) {
            const int *slot = jb_map_get(&variant->scope.by_name, jb_hash_of(at, length));
            bool is_index = length == 1 && *at == 'i';
            if (slot && !is_index &&
                !note_use(reader, variant, owner, contents, *slot, at[length] == '[',
                          at > contents->parts.items[i].code && at[-1] == '&'))
                return false;
        }
    }
    return true;
}

bool jb_scope_build(jb_reader *reader, jb_variant *variant)
{
    if (!declare_all(reader, variant))
        return false;
    JB_EACH (expr, reader->unbound)
        JB_EACH (term, (*expr)->names)
            if (!bind(reader, variant, *term) || !check_cpp_use(reader, variant, *expr, *term))
                return false;
    JB_EACH (arg, variant->args)
        if (!find_uses(reader, variant, arg, arg->init) ||
            !find_uses(reader, variant, arg, arg->expect) ||
            !find_uses(reader, variant, arg, arg->valid))
            return false;
    return check_definitions(reader, variant);
}
