// How many elements a buffer has: from its allocation, else from how the kernel indexes it.
#include <inttypes.h>
#include <string.h>

#include "base/code.h"
#include "init/draft.h"

static const char *product(const jb_draft *draft, const char *a, const char *b)
{
    return a && b ? jb_string_printf(draft->arena, "%s * %s", a, b) : NULL;
}

// Sizes, alone or in pairs, read better than a number of bytes divided again.
static const char *name_count(const jb_draft *draft, const char *bytes, int64_t element)
{
    jb_strings candidates = {0};
    JB_EACH (size, draft->sizes) {
        JB_PUSH(draft->arena, candidates, size->name);
        for (const jb_size *other = size; other <= JB_LAST(draft->sizes); other++)
            JB_PUSH(draft->arena, candidates, product(draft, size->name, other->name));
    }
    const char *count = jb_string_printf(draft->arena, "(%s) / %" PRId64, bytes, element),
               *found = NULL;
    int64_t value, moved, other;
    if (!jb_draft_evaluate(draft, count, 0, &value) ||
        !jb_draft_evaluate(draft, count, 3, &moved) || value <= 0)
        return NULL;
    JB_EACH (candidate, candidates) {
        jb_strings factors = jb_string_split(draft->arena, *candidate, '*');
        bool named =
            jb_code_mentions(bytes, factors.items[0]) && jb_code_mentions(bytes, *JB_LAST(factors));
        if (jb_draft_evaluate(draft, *candidate, 0, &other) && other == value &&
            (moved == value ||
             (named && jb_draft_evaluate(draft, *candidate, 3, &other) && other == moved)) &&
            (!found || (factors.count == 2 && strcmp(factors.items[0], factors.items[1]) != 0 &&
                        moved != value)))
            found = *candidate;
    }
    if (found)
        return found;
    // Such as (2 * n * 4) / 4.
    JB_EACH (size, draft->sizes)
        if (moved != value && value % size->value == 0 &&
            moved == value / size->value * (size->value + 3))
            return jb_string_printf(draft->arena, "%" PRId64 " * %s", value / size->value,
                                    size->name);
    return moved == value ? jb_string_printf(draft->arena, "%" PRId64, value) : count;
}

static bool is_passed_twice(const jb_draft *draft, const jb_token *name)
{
    JB_EACH (argument, draft->use.arguments)
        JB_EACH (token, *argument)
            if (token != name && token->symbol == name->symbol)
                return true;
    return false;
}

// As in cudaMalloc(&x, bytes), in the function that launches the kernel with x.
static const char *read_allocation(const jb_draft *draft, jb_tokens passed, size_t element)
{
    if (passed.count != 1 || !passed.items->owner || element == 0 ||
        is_passed_twice(draft, passed.items))
        return NULL;
    JB_EACH (each, passed.items->owner->tokens) {
        if (!jb_token_among(*each, "cudaMalloc cudaMallocManaged cudaMallocAsync") ||
            !jb_token_is(*each + 1, "("))
            continue;
        jb_stretches arguments = jb_list_split(draft->arena, *each + 1);
        if (arguments.count < 2 || arguments.items[0].count == 0)
            continue;
        const jb_token *last = JB_LAST(arguments.items[0]);
        last -= jb_token_is(last, ")");
        const char *bytes = last->symbol == passed.items->symbol
                                ? jb_draft_expression(draft, arguments.items[1])
                                : NULL;
        if (bytes)
            return name_count(draft, bytes, (int64_t)element);
    }
    return NULL;
}

static const char *size_at(const jb_draft *draft, const jb_token *token)
{
    JB_EACH (size, draft->sizes)
        if (token->symbol && size->parameter == token->symbol)
            return size->name;
    return NULL;
}

// The size that the kernel compares the variable with, as in `row < m` or `row >= m`.
static const char *find_bound(const jb_draft *draft, const jb_token *variable)
{
    JB_EACH (each, draft->kernel->declaration->tokens) {
        const jb_token *token = *each;
        if (!jb_token_is_name(variable) || token->symbol != variable->symbol ||
            !jb_token_among(token - 1, "( ; && ||"))
            continue;
        const jb_token *bound = NULL;
        if (jb_token_is(token + 1, "<"))
            bound = token + 2;
        else if (jb_token_is(token + 1, ">") && jb_token_is(token + 2, "="))
            bound = token + 3;
        if (bound && size_at(draft, bound) && jb_token_among(bound + 1, ") ; && ||"))
            return size_at(draft, bound);
    }
    return NULL;
}

// For [i], [row * n + column] and the like.
static const char *read_subscript(const jb_draft *draft, jb_token *opening)
{
    const jb_token *first = opening + 1;
    ptrdiff_t length = jb_token_closing(opening) - first;
    if (length == 1)
        return find_bound(draft, first);
    if (length != 5)
        return NULL;
    if (jb_token_is(first + 1, "+"))
        first += 2;
    if (!jb_token_is(first + 1, "*"))
        return NULL;
    const char *count = product(draft, find_bound(draft, first), size_at(draft, first + 2));
    return count ? count : product(draft, find_bound(draft, first + 2), size_at(draft, first));
}

static const char *read_subscripts(const jb_draft *draft, const jb_token *name)
{
    const char *count = NULL;
    JB_EACH (token, draft->kernel->declaration->tokens) {
        bool indexes = name && (*token)->symbol == name->symbol && jb_token_is(*token + 1, "[");
        const char *own = indexes ? read_subscript(draft, *token + 1) : NULL;
        if (own && (!count || strlen(own) > strlen(count)))
            count = own;
    }
    return count;
}

static const char *size_named(const jb_draft *draft, const char *name)
{
    JB_EACH (size, draft->sizes)
        if (strcasecmp(size->name, name) == 0)
            return size->name;
    return NULL;
}

// C = A B, by the names that everybody gives them.
static const char *as_matrix_product(const jb_draft *draft, const char *name)
{
    const char *m = size_named(draft, "m"), *n = size_named(draft, "n"),
               *k = size_named(draft, "k");
    if (!m || !n || !k)
        return NULL;
    if (jb_patterns_match("[aA] *_[aA] [aA]_* *[a-z]A", name))
        return product(draft, m, k);
    if (jb_patterns_match("[bB] *_[bB] [bB]_* *[a-z]B", name))
        return product(draft, k, n);
    return jb_patterns_match("[cCdD] *_[cCdD] [cC]_* *[a-z]C", name) ? product(draft, m, n) : NULL;
}

jb_count jb_draft_count(const jb_draft *draft, const jb_variable *buffer, const char *name,
                        jb_tokens passed)
{
    const char *count = read_allocation(draft, passed, jb_type_size(buffer->type));
    if (count)
        return (jb_count){count, "from its cudaMalloc"};
    count = read_subscripts(draft, buffer->name);
    if (count)
        return (jb_count){count, "from its index"};
    count = as_matrix_product(draft, name);
    if (count)
        return (jb_count){count, "guessed from its name"};
    if (draft->sizes.count <= 2)
        return (jb_count){draft->elements, "a guess"};
    return (jb_count){"16Mi", "UNKNOWN"};
}
