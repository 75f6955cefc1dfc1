#include "search/model.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// A choice costs the cube of these, and must take less time than a build does. Refining fits the
// model several times over, so it studies fewer.
enum { MOST_KNOWN = 192, MOST_STUDIED = 64, MOST_AWAITED = 48, MOST_REFINED = 3 };

// Fewer costs than this mislead more than they help.
enum { FEWEST_KNOWN = 8 };

// So many of the candidates stand for the space.
enum { MOST_SAMPLED = 64 };

// As shares of the scores' variance.
static const double NOISE = 0.01, ADDITIVE_SHARE = 0.2;

// Picks lean to what is good, so what is like none of them is expected to score this many standard
// deviations worse than their mean. For the same reason they vary less than the space does.
static const double PESSIMISM = 1, WIDENING = 1.3;

// The logarithm of a feature's sharpness is believed to lie within SPREAD of the usual one's, and
// moves by STEP at a time. The features share the usual sharpness among them, or else with many of
// them no pick would be like any other.
static const double TOTAL_SHARPNESS = 6, SPREAD = 1.2, STEP = 0.5;

// A pick that is this many standard deviations slower than the others predict may be an accident.
static const double SURPRISE = 0.8;

struct jb_model {
    const bool *ordered;
    size_t feature_count;
    double *sharpness; // by feature: how fast likeness falls along it
    double usual_sharpness;
    size_t next_refined;
};

// The observations in use, the known ones first, and what follows from them.
typedef struct fit {
    const jb_model *model;
    size_t known, count;
    const double **features;
    double *scores;   // of the known: standardised, and lower is better
    double *doubts;   // by observation: the noise that it has beyond NOISE
    double *factor;   // the lower Cholesky factor of their covariance, in rows of `count`
    double *whitened; // the scores, solved by that factor
    double scale;     // the standard deviation of the process that fits them best
} fit;

jb_model *jb_model_make(jb_arena *arena, const bool *ordered, size_t feature_count)
{
    jb_model *model = JB_NEW(arena, jb_model);
    *model = (jb_model){ordered, feature_count, JB_NEW_ARRAY(arena, double, feature_count),
                        TOTAL_SHARPNESS / (double)feature_count, 0};
    for (size_t i = 0; i < feature_count; i++)
        model->sharpness[i] = model->usual_sharpness;
    return model;
}

// The product lets features interact. The mean lets each be learnt alone, which in many
// dimensions is all that few picks can show.
static double covariance(const jb_model *model, const double *a, const double *b)
{
    double product = 1, sum = 0;
    for (size_t i = 0; i < model->feature_count; i++) {
        double step = model->ordered[i] ? a[i] - b[i] : a[i] != b[i];
        double likeness = 1 / (1 + model->sharpness[i] * step * step);
        product *= likeness;
        sum += likeness;
    }
    return (1 - ADDITIVE_SHARE) * product + ADDITIVE_SHARE * sum / (double)model->feature_count;
}

// Four sums, which need not wait for each other.
static double dot(const double *a, const double *b, size_t count)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

// Solves the first `count` rows of the factor against the covariances with `features`.
static void project(const fit *state, const double *features, size_t count, double *solution)
{
    for (size_t i = 0; i < count; i++) {
        const double *row = &state->factor[i * state->count];
        solution[i] =
            (covariance(state->model, features, state->features[i]) - dot(row, solution, i)) /
            row[i];
    }
}

// Factors the first `count` observations, and returns the log likelihood of the known ones.
static double factorise(fit *state, size_t count)
{
    double likelihood = 0;
    for (size_t i = 0; i < count; i++) {
        double *row = &state->factor[i * state->count];
        project(state, state->features[i], i, row);
        row[i] = sqrt(fmax(1 + NOISE + state->doubts[i] - dot(row, row, i), NOISE));
        if (i >= state->known)
            continue;
        state->whitened[i] = (state->scores[i] - dot(row, state->whitened, i)) / row[i];
        likelihood -= log(row[i]);
    }
    double known = (double)state->known;
    state->scale = sqrt((dot(state->whitened, state->whitened, state->known) + 1e-9) / known);
    return likelihood - known * log(state->scale);
}

// One build can go badly, as by spilling, where its neighbours do not. So a pick that is much
// slower than all the others predict counts for less. One that is much faster is what we are
// looking for.
static void doubt_accidents(jb_arena *arena, fit *state)
{
    double *column = JB_NEW_ARRAY(arena, double, state->known); // of the factor's inverse
    for (size_t i = 0; i < state->known; i++) {
        size_t length = state->known - i;
        for (size_t j = 0; j < length; j++) {
            const double *row = &state->factor[(i + j) * state->count + i];
            column[j] = ((j == 0) - dot(row, column, j)) / row[j];
        }
        double precision = dot(column, column, length);
        double surprise = dot(column, &state->whitened[i], length) / sqrt(precision) / state->scale;
        if (surprise > SURPRISE)
            state->doubts[i] = (pow(surprise / SURPRISE, 2) - 1) / precision;
    }
}

static double plausibility(fit *state)
{
    double prior = 0;
    for (size_t i = 0; i < state->model->feature_count; i++)
        prior -=
            pow(log(state->model->sharpness[i] / state->model->usual_sharpness) / SPREAD, 2) / 2;
    return prior + factorise(state, state->known);
}

// One step uphill for a few features; later calls go on with the others.
static void refine(jb_model *model, fit *state)
{
    double best = plausibility(state);
    for (size_t i = 0; i < MOST_REFINED && i < model->feature_count; i++) {
        double *sharpness = &model->sharpness[model->next_refined++ % model->feature_count];
        double before = *sharpness;
        for (int direction = -1; direction <= 1 && *sharpness == before; direction += 2) {
            *sharpness = before * exp(direction * STEP);
            double other = plausibility(state);
            *sharpness = other > best ? *sharpness : before;
            best = fmax(best, other);
        }
    }
}

static int by_cost(const void *a, const void *b)
{
    const jb_observation *first = *(const jb_observation *const *)a,
                         *second = *(const jb_observation *const *)b;
    return first->cost != second->cost ? (first->cost < second->cost ? -1 : 1)
                                       : (first > second) - (first < second);
}

// Scores go by speed, not by time: that spreads the good picks out, and puts the slow and
// the failed side by side, where they cannot swamp the rest.
static void score(fit *state, const jb_observation *const *sorted)
{
    double mean = 0, squares = 0, count = (double)state->known;
    for (size_t i = 0; i < state->known; i++) {
        state->scores[i] = -sorted[0]->cost / sorted[i]->cost;
        mean += state->scores[i] / count;
    }
    for (size_t i = 0; i < state->known; i++)
        squares += pow(state->scores[i] - mean, 2);
    double deviation = fmax(sqrt(squares / count), 1e-9);
    for (size_t i = 0; i < state->known; i++)
        state->scores[i] = (state->scores[i] - mean) / deviation - PESSIMISM;
}

bool jb_model_knows_enough(const jb_observation *observations, size_t count)
{
    size_t known = 0;
    bool any_ran = false;
    for (size_t i = 0; i < count; i++) {
        known += !isnan(observations[i].cost);
        any_ran |= isfinite(observations[i].cost);
    }
    return any_ran && known >= FEWEST_KNOWN;
}

// Of too many, it takes the best, an even sample of the rest, and the latest that are awaited.
// Where too few are known, all count as awaited.
static fit select_observations(jb_arena *arena, const jb_model *model,
                               const jb_observation *observations, size_t count, size_t most_known)
{
    JB_LIST(const jb_observation *) known = {0};
    bool is_informed = jb_model_knows_enough(observations, count);
    for (size_t i = 0; is_informed && i < count; i++)
        if (!isnan(observations[i].cost))
            JB_PUSH(arena, known, &observations[i]);
    if (known.items)
        qsort(known.items, known.count, sizeof(jb_observation *), by_cost);
    fit state = {.model = model,
                 .known = known.count < most_known ? known.count : most_known,
                 .features = JB_NEW_ARRAY(arena, const double *, most_known + MOST_AWAITED),
                 .scores = JB_NEW_ARRAY(arena, double, most_known),
                 .whitened = JB_NEW_ARRAY(arena, double, most_known)};
    const size_t half = most_known / 2;
    for (size_t i = 0; i < state.known; i++) {
        if (i > half && known.count > most_known)
            known.items[i] = known.items[half + (i - half) * (known.count - half) / half];
        state.features[state.count++] = known.items[i]->features;
    }
    score(&state, known.items);
    for (size_t i = count; i-- > 0 && state.count < state.known + MOST_AWAITED;)
        if (state.known == 0 || isnan(observations[i].cost))
            state.features[state.count++] = observations[i].features;
    state.doubts = JB_NEW_ARRAY(arena, double, state.count);
    state.factor = JB_NEW_ARRAY(arena, double, state.count *state.count);
    return state;
}

// A pick that is awaited counts as if it had come out as predicted: it changes no mean, but it
// takes the uncertainty around it away, which keeps the picks under way apart.
static double promise(const fit *state, const double *features, double *solution)
{
    project(state, features, state->count, solution);
    double novelty = sqrt(fmax(1 - dot(solution, solution, state->count), 1e-9));
    if (state->known == 0)
        return log(novelty);
    double gain = state->scores[0] - dot(solution, state->whitened, state->known);
    double deviation = WIDENING * state->scale * novelty, z = gain / deviation;
    return log(fmax(gain * erfc(-z / M_SQRT2) / 2 + deviation * exp(-z * z / 2) / sqrt(2 * M_PI),
                    DBL_MIN));
}

// How much of the space a pick would speak for. The most novel picks lie in the corners, which are
// like little else, and where builds tend to be slowest to compile and to run.
static double typicality(const jb_model *model, const double *features,
                         const double *const *candidates, size_t candidate_count)
{
    size_t count = candidate_count < MOST_SAMPLED ? candidate_count : MOST_SAMPLED;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += covariance(model, features, candidates[i]);
    return sum / (double)count;
}

void jb_model_rate(jb_model *model, const jb_observation *observations, size_t count,
                   const double *const *candidates, size_t candidate_count, double *promises)
{
    jb_arena scratch = {0};
    fit state = select_observations(&scratch, model, observations, count, MOST_STUDIED);
    if (state.known > 0)
        refine(model, &state);
    state = select_observations(&scratch, model, observations, count, MOST_KNOWN);
    factorise(&state, state.known);
    doubt_accidents(&scratch, &state);
    factorise(&state, state.count);
    double *solution = JB_NEW_ARRAY(&scratch, double, state.count);
    for (size_t i = 0; i < candidate_count; i++) {
        promises[i] = promise(&state, candidates[i], solution);
        if (state.known == 0)
            promises[i] += log(typicality(model, candidates[i], candidates, candidate_count));
    }
    jb_arena_free(&scratch);
}
