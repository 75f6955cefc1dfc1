// Finding points where `where` keeps too few for chance to hit one. A condition that fails is
// scored by how far its comparisons are from holding, and one coordinate at a time moves downhill.
#include <math.h>

#include "search/space.h"

enum { LONGEST_SCANNED = 32, MOST_SWEEPS = 200, MOST_IDLE_SWEEPS = 6 };

// For a condition that gives no hint of its distance, or cannot be evaluated here.
static const double UNKNOWN_DISTANCE = 2;

int64_t jb_random_stride(jb_random *random, int64_t most)
{
    double stride = pow((double)most + 1, jb_random_unit(random));
    return stride < (double)most ? (int64_t)stride : most;
}

static bool evaluate_term(jb_evaluator *evaluator, const jb_term *term, jb_value *value)
{
    return jb_evaluate(evaluator, &(jb_expr){.root = (jb_term *)term, .text = ""}, value);
}

static bool is_comparison(jb_operator op)
{
    return op == JB_OP_EQUAL || op == JB_OP_UNEQUAL || op == JB_OP_LESS || op == JB_OP_AT_MOST ||
           op == JB_OP_GREATER || op == JB_OP_AT_LEAST;
}

// How far a term that has the wrong truth is from the other.
static double gap(jb_evaluator *evaluator, const jb_term *term, jb_value value)
{
    jb_value other = jb_value_int(0);
    if (is_comparison(term->op) && !(evaluate_term(evaluator, term->operands[0], &value) &&
                                     evaluate_term(evaluator, term->operands[1], &other)))
        return UNKNOWN_DISTANCE;
    double difference = fabs(jb_value_to_real(value) - jb_value_to_real(other));
    return isfinite(difference) ? 1 + log1p(difference) : UNKNOWN_DISTANCE;
}

// Zero if the term has the truth that is wanted.
static double distance(jb_evaluator *evaluator, const jb_term *term, bool wanted)
{
    jb_value value;
    bool known = evaluate_term(evaluator, term, &value);
    if (known && (value.kind == JB_VALUE_UNRESOLVED || (jb_value_to_real(value) != 0) == wanted))
        return 0;
    if (term->op == JB_OP_NOT)
        return distance(evaluator, term->operands[0], !wanted);
    if (term->op == JB_OP_AND || term->op == JB_OP_OR) {
        double first = distance(evaluator, term->operands[0], wanted),
               second = distance(evaluator, term->operands[1], wanted);
        return (term->op == JB_OP_AND) == wanted ? first + second : fmin(first, second);
    }
    return known ? gap(evaluator, term, value) : UNKNOWN_DISTANCE;
}

// Looks into a let that is a whole condition, but no further: lets may double at every level.
static const jb_term *condition_of(const jb_variant *variant, const jb_expr *expr)
{
    const jb_name *name =
        expr->root->op == JB_OP_NAME ? &variant->scope.names.items[expr->root->slot] : NULL;
    return name && name->kind == JB_NAME_LET ? variant->lets.items[name->index].expr->root
                                             : expr->root;
}

typedef struct descent {
    jb_space *space;
    jb_spot spot;
    jb_random *random;
    double height;
} descent;

static double measure_height(descent *walk)
{
    jb_arena scratch = {0};
    jb_error ignored; // an earlier condition may guard a later one from a division by zero
    jb_evaluator *evaluator = &walk->spot.region->evaluator;
    double height = 0;
    walk->space->evaluations++;
    jb_spot_show(walk->spot, &scratch, &ignored);
    JB_EACH (condition, evaluator->variant->where)
        height += distance(evaluator, condition_of(evaluator->variant, *condition), true);
    jb_arena_free(&scratch);
    return height;
}

// Goes there if it is lower; or, half of the time, if it is level, to get across plateaus.
// Returns whether it was lower.
static bool try_place(descent *walk, int64_t *place, int64_t other)
{
    const double level = 1e-12;
    int64_t before = *place;
    *place = other;
    double height = measure_height(walk);
    bool lower = height < walk->height - level;
    if (lower || (height <= walk->height + level && jb_random_below(walk->random, 2)))
        walk->height = height;
    else
        *place = before;
    return lower;
}

// Strides double while they go downhill, and start again at one when they overshoot.
static bool gallop(descent *walk, int64_t *place, int64_t count, int64_t direction)
{
    bool moved = false;
    for (int64_t stride = 1; walk->height > 0;) {
        int64_t room = direction > 0 ? count - 1 - *place : *place;
        bool lower = stride <= room && try_place(walk, place, *place + direction * stride);
        if (!lower && stride == 1)
            break;
        moved |= lower;
        stride = lower && stride <= room / 2 ? 2 * stride : 1;
    }
    return moved;
}

static bool move_along(descent *walk, int64_t *place, int64_t count)
{
    bool moved = false;
    int64_t start = (int64_t)jb_random_below(walk->random, (uint64_t)count);
    if (count <= LONGEST_SCANNED) {
        for (int64_t i = 0; i < count && walk->height > 0; i++)
            if ((start + i) % count != *place)
                moved |= try_place(walk, place, (start + i) % count);
        return moved;
    }
    moved |= try_place(walk, place, start);
    for (bool again = true; again; moved |= again)
        again = gallop(walk, place, count, -1) || gallop(walk, place, count, 1);
    return moved;
}

bool jb_space_repair(jb_space *space, jb_spot spot, jb_random *random, bool *kept, jb_error *error)
{
    descent walk = {space, spot, random, 0};
    walk.height = measure_height(&walk);
    size_t count = spot.region->dimensions.count;
    for (int sweeps = 0, idle = 0;
         walk.height > 0 && sweeps < MOST_SWEEPS && idle < MOST_IDLE_SWEEPS; sweeps++) {
        size_t start = jb_random_below(random, count);
        idle++;
        for (size_t i = 0; i < count && walk.height > 0; i++) {
            size_t at = (start + i) % count;
            if (move_along(&walk, &spot.places[at], spot.region->dimensions.items[at].count))
                idle = 0;
        }
    }
    return jb_space_keeps(space, spot, kept, error);
}
