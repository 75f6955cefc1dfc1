// A spec's conditions and lets name what its author knows to matter: the threads in a block, the
// bytes of a tile, whether a row fills warps. A model would need many picks to find those itself.
#include "search/space.h"

enum { MOST_QUANTITIES = 8 };

// A bit for each searched dimension; the 64th and later ones share theirs with earlier ones.
typedef uint64_t dimension_set;

typedef struct finder {
    jb_arena *arena;
    const jb_variant *variant;
    dimension_set *by_slot; // what each name depends on
    bool *is_settled;       // by slot, for lets
    jb_quantities found;
} finder;

static dimension_set dependence(finder *find, const jb_term *term)
{
    if (!term)
        return 0;
    if (term->op != JB_OP_NAME)
        return dependence(find, term->operands[0]) | dependence(find, term->operands[1]) |
               dependence(find, term->operands[2]);
    if (term->slot < 0)
        return 0;
    const jb_name *name = &find->variant->scope.names.items[term->slot];
    if (name->kind == JB_NAME_LET && !find->is_settled[term->slot]) {
        find->is_settled[term->slot] = true;
        find->by_slot[term->slot] =
            dependence(find, find->variant->lets.items[name->index].expr->root);
    }
    return find->by_slot[term->slot];
}

static void spell(jb_text *text, const jb_term *term)
{
    jb_text_printf(text, "(%d %s", (int)term->op,
                   term->operands[0] ? "" : jb_value_text(text->arena, term->value));
    for (size_t i = 0; i < JB_COUNT(term->operands) && term->operands[i]; i++)
        spell(text, term->operands[i]);
    jb_text_add(text, ")");
}

static void add(finder *find, const jb_expr *whole, jb_term *term, bool is_condition)
{
    if (find->found.count == MOST_QUANTITIES)
        return;
    jb_text name = {.arena = find->arena};
    spell(&name, term);
    JB_EACH (earlier, find->found)
        if (jb_string_equal(earlier->name, name.data))
            return;
    jb_quantity quantity = {*whole, name.data, is_condition, 0};
    quantity.expr.root = term;
    JB_PUSH(find->arena, find->found, quantity);
}

static bool is_comparison(const jb_term *term)
{
    return term->op >= JB_OP_EQUAL && term->op <= JB_OP_AT_LEAST;
}

static bool tests_a_remainder(const jb_term *term)
{
    return term->op == JB_OP_REMAINDER ||
           (is_comparison(term) &&
            (term->operands[0]->op == JB_OP_REMAINDER || term->operands[1]->op == JB_OP_REMAINDER));
}

static bool are_several(dimension_set dimensions)
{
    return dimensions & (dimensions - 1);
}

// Takes the largest sums and products of several params. A test of a remainder counts too, unless
// it `must_hold`, and so is the same at every point.
static void look_into(finder *find, const jb_expr *whole, jb_term *term, bool must_hold)
{
    if (!term || term->op == JB_OP_NAME) // a let has a turn of its own
        return;
    dimension_set dimensions = dependence(find, term);
    bool is_test = tests_a_remainder(term);
    if (dimensions && is_test && !must_hold)
        add(find, whole, term, true);
    bool joins = term->op == JB_OP_AND || term->op == JB_OP_OR || term->op == JB_OP_NOT;
    bool shares_out = term->op == JB_OP_DIVIDE && are_several(dependence(find, term->operands[0]));
    if (joins || shares_out || is_test || is_comparison(term)) {
        bool holds = is_test || (must_hold && term->op != JB_OP_OR);
        look_into(find, whole, term->operands[0], holds);
        look_into(find, whole, term->operands[1], holds);
    } else if (are_several(dimensions)) {
        add(find, whole, term, false);
    }
}

jb_quantities jb_region_find_quantities(jb_arena *arena, const jb_region *region)
{
    const jb_variant *variant = region->choice.variant;
    size_t names = variant->scope.names.count, searched = 0;
    finder find = {arena, variant, JB_NEW_ARRAY(arena, dimension_set, names),
                   JB_NEW_ARRAY(arena, bool, names)};
    JB_EACH (dimension, region->dimensions) {
        if (!dimension->axis || !jb_dimension_is_searched(dimension))
            continue;
        for (size_t column = 0; column < dimension->axis->names.count; column++)
            find.by_slot[dimension->slot + column] = (dimension_set)1 << searched % 64;
        searched++;
    }
    JB_EACH (condition, variant->where)
        look_into(&find, *condition, (*condition)->root, true);
    JB_EACH (let, variant->lets)
        look_into(&find, let->expr, let->expr->root, false);
    return find.found;
}
