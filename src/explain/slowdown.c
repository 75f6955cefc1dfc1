// Each cause is given the microseconds that it could account for. A count costs the slower point
// the share of its time that the surplus is of the count, and less the further that unit is from
// being its busiest. A cause that has others as its effects takes their cost over.
#include "explain/slowdown.h"

#include <math.h>

#include "report/words.h"

static const double LEAST_OF_GAP = 0.2; // that a cause must account for
static const double MUCH_LESS = 0.75;
enum { SECTOR_BYTES = 32 };

typedef struct pair {
    jb_arena *arena;
    const jb_profile *own, *other, *slow, *fast;
    double gap, sm_count;
    double memory_left, instructions_left; // the shares of those costs that no cause has taken
    double largest;                        // cost so far
} pair;

typedef struct finding {
    const char *cause, *evidence;
    double cost;
} finding;

typedef double figure_fn(const jb_profile *profile);

static double within(double value, double least, double most)
{
    return value > least ? fmin(value, most) : least;
}

static double surplus(const pair *two, jb_counter counter)
{
    return two->slow->counts[counter] - two->fast->counts[counter];
}

static double cost_of_amount(const pair *two, jb_counter unit, double amount)
{
    const jb_profile *slow = two->slow;
    double share = jb_profile_share(slow, unit),
           nearness = share / jb_profile_share(slow, jb_profile_busiest(slow));
    // More arithmetic is free to warps that wait for memory anyway.
    double exposed = unit >= JB_INSTRUCTIONS ? fmax(share, 1 - jb_profile_waiting(slow)) : 1;
    return within(slow->time_us * amount / slow->counts[unit] * nearness * nearness * exposed, 0,
                  two->gap);
}

static double cost_of(const pair *two, jb_counter unit)
{
    return cost_of_amount(two, unit, surplus(two, unit));
}

static double memory_cost(const pair *two)
{
    double cost = cost_of_amount(two, JB_L1_PASSES,
                                 surplus(two, JB_L1_PASSES) - surplus(two, JB_SHARED_PASSES));
    static const jb_counter units[] = {JB_DRAM_BYTES, JB_L2_SECTORS, JB_L2_REPLIES, JB_L1_SECTORS};
    for (size_t i = 0; i < JB_COUNT(units); i++)
        cost = fmax(cost, cost_of(two, units[i]));
    return cost;
}

static double instruction_cost(const pair *two)
{
    if (!(surplus(two, JB_INSTRUCTIONS) > 0))
        return 0;
    return fmax(cost_of(two, JB_INSTRUCTIONS),
                fmax(cost_of(two, JB_FMA_PIPE), cost_of(two, JB_ALU_PIPE)));
}

static double take_memory(pair *two, double sectors)
{
    double part = within(sectors / surplus(two, JB_L1_SECTORS), 0, two->memory_left);
    two->memory_left -= part;
    return part * memory_cost(two);
}

static double take_instructions(pair *two, double instructions)
{
    double part = within(instructions / surplus(two, JB_INSTRUCTIONS), 0, two->instructions_left);
    two->instructions_left -= part;
    return part * instruction_cost(two);
}

static const char *in_words(const pair *two, double figure)
{
    if (figure >= 1e4)
        return jb_words_prefixed(two->arena, figure);
    return jb_string_printf(two->arena, "%g",
                            figure < 100 ? round(10 * figure) / 10 : round(figure));
}

// "`before` 32`after` against 4".
static const char *say(const pair *two, const char *before, double own, const char *after,
                       double other)
{
    return jb_string_printf(two->arena, "%s %s%s against %s%s", before, in_words(two, own), after,
                            in_words(two, other), *after == '%' ? "%" : "");
}

static const char *say_figure(const pair *two, const char *before, figure_fn *figure,
                              const char *after)
{
    return say(two, before, figure(two->own), after, figure(two->other));
}

static const char *say_count(const pair *two, const char *before, jb_counter counter, double times,
                             const char *after)
{
    return say(two, before, times * two->own->counts[counter], after,
               times * two->other->counts[counter]);
}

static const char *say_share(const pair *two, const char *before, jb_counter unit)
{
    return say(two, before, round(100 * jb_profile_share(two->own, unit)), "% of the time",
               round(100 * jb_profile_share(two->other, unit)));
}

static finding find_tensor_cores(pair *two)
{
    const double in_use = 0.03, hardly = 0.1;
    if (!(jb_profile_share(two->fast, JB_TENSOR_PIPE) > in_use &&
          two->slow->counts[JB_TENSOR_PIPE] < hardly * two->fast->counts[JB_TENSOR_PIPE]))
        return (finding){0};
    double cost = fmax(take_instructions(two, INFINITY), take_memory(two, INFINITY));
    return (finding){"tensor_cores", say_share(two, "the tensor cores work", JB_TENSOR_PIPE),
                     fmax(cost, fmax(cost_of(two, JB_L1_PASSES), cost_of(two, JB_FP64_PIPE)))};
}

static finding find_pipe(pair *two, const char *cause, const char *subject, jb_counter pipe)
{
    if (!(two->fast->counts[pipe] < MUCH_LESS * two->slow->counts[pipe]))
        return (finding){0};
    return (finding){cause, say_share(two, subject, pipe), cost_of(two, pipe)};
}

// Converting to double and back takes the special-function pipe longer than the arithmetic takes.
static finding find_double_precision(pair *two)
{
    const double conversions_each = 10;
    finding found = find_pipe(two, "double_precision", "the FP64 pipe works", JB_FP64_PIPE);
    if (found.cause && conversions_each * jb_profile_share(two->slow, JB_FP64_PIPE) >
                           jb_profile_share(two->slow, JB_SPECIAL_PIPE))
        found.cost = fmax(found.cost, cost_of(two, JB_SPECIAL_PIPE));
    return found;
}

static finding find_special_functions(pair *two)
{
    return find_pipe(two, "special_functions",
                     "the pipe for reciprocals, transcendentals and conversions works",
                     JB_SPECIAL_PIPE);
}

static finding find_atomics(pair *two)
{
    return find_pipe(two, "atomics", "the busiest of the L2's atomic units works", JB_L2_ATOMICS);
}

static double local_bytes(const jb_profile *profile)
{
    return SECTOR_BYTES *
           (profile->counts[JB_LOCAL_LOAD_SECTORS] + profile->counts[JB_LOCAL_STORE_SECTORS]);
}

static finding find_spills(pair *two)
{
    const double sectors_an_instruction = 4;
    const jb_build_record *build = two->slow->result->build;
    double sectors = (local_bytes(two->slow) - local_bytes(two->fast)) / SECTOR_BYTES;
    if (!(local_bytes(two->fast) < MUCH_LESS * local_bytes(two->slow)))
        return (finding){0};
    return (finding){build->spill_bytes == 0 && build->stack_bytes > 0 ? "stack" : "spills",
                     say_figure(two, "it moves", local_bytes, " bytes through local memory"),
                     take_memory(two, sectors) +
                         take_instructions(two, sectors / sectors_an_instruction)};
}

static double conflicted_percent(const jb_profile *profile)
{
    return round(
        100 * within(profile->counts[JB_BANK_CONFLICTS] / profile->counts[JB_SHARED_PASSES], 0, 1));
}

static finding find_bank_conflicts(pair *two)
{
    const double points = 10; // a few percent are only turns that are lost to other traffic
    if (!(conflicted_percent(two->slow) >= conflicted_percent(two->fast) + points))
        return (finding){0};
    return (finding){"bank_conflicts",
                     say_figure(two, "bank conflicts cause", conflicted_percent,
                                "% of the passes through shared memory"),
                     cost_of_amount(two, JB_L1_PASSES, surplus(two, JB_BANK_CONFLICTS))};
}

static double sectors_a_load(const jb_profile *profile)
{
    return profile->counts[JB_LOAD_SECTORS] / profile->counts[JB_LOAD_REQUESTS];
}

static double sectors_a_store(const jb_profile *profile)
{
    return profile->counts[JB_STORE_SECTORS] / profile->counts[JB_STORE_REQUESTS];
}

// Wider accesses touch more sectors and waste none: a full warp needs one for each byte of width.
static double scattered_sectors(const pair *two, bool stores)
{
    const double more = 1.2;
    figure_fn *figure = stores ? sectors_a_store : sectors_a_load;
    int width = stores ? two->slow->widest_store : two->slow->widest_load,
        their_width = stores ? two->fast->widest_store : two->fast->widest_load;
    jb_counter sectors = stores ? JB_STORE_SECTORS : JB_LOAD_SECTORS;
    double needed = fmax(figure(two->fast), width > their_width ? width : 0);
    if (!(figure(two->slow) > more * needed))
        return 0;
    return within(surplus(two, sectors), 0,
                  two->slow->counts[sectors] * (1 - needed / figure(two->slow)));
}

static finding find_uncoalesced(pair *two)
{
    double loads = scattered_sectors(two, false), stores = scattered_sectors(two, true);
    return (finding){"uncoalesced",
                     say_figure(two, stores > loads ? "stores touch" : "loads touch",
                                stores > loads ? sectors_a_store : sectors_a_load,
                                " sectors a request"),
                     take_memory(two, loads + stores)};
}

static double active_threads(const jb_profile *profile)
{
    return profile->counts[JB_THREAD_INSTRUCTIONS] / profile->counts[JB_INSTRUCTIONS];
}

static finding find_divergence(pair *two)
{
    const double fewer = 0.85;
    double kept = active_threads(two->slow) / active_threads(two->fast);
    if (!(kept < fewer))
        return (finding){0};
    return (finding){
        "divergence",
        say_figure(two, "an instruction runs on", active_threads, " of a warp's 32 threads"),
        take_instructions(two, two->slow->counts[JB_INSTRUCTIONS] * (1 - kept))};
}

static finding find_more_instructions(pair *two)
{
    return (finding){"more_instructions",
                     say_count(two, "its warps execute", JB_INSTRUCTIONS, 1, " instructions"),
                     two->instructions_left * instruction_cost(two)};
}

static finding find_more_traffic(pair *two)
{
    const double beyond_noise = 1.02;
    const struct {
        jb_counter counter;
        double times, cost;
        const char *before, *after;
    } levels[] = {
        {JB_DRAM_BYTES, 1, two->memory_left * cost_of(two, JB_DRAM_BYTES), "it moves",
         " bytes through DRAM"},
        {JB_L2_SECTORS, SECTOR_BYTES,
         two->memory_left * fmax(cost_of(two, JB_L2_SECTORS), cost_of(two, JB_L2_REPLIES)),
         "it moves", " bytes through the L2"},
        {JB_L1_SECTORS, SECTOR_BYTES, two->memory_left * memory_cost(two), "it moves",
         " bytes through the L1"},
        {JB_SHARED_PASSES, 1,
         cost_of_amount(two, JB_L1_PASSES,
                        surplus(two, JB_SHARED_PASSES) - fmax(surplus(two, JB_BANK_CONFLICTS), 0)),
         "it makes", " passes through shared memory"},
    };
    finding found = {0};
    for (size_t i = 0; i < JB_COUNT(levels); i++) {
        jb_counter counter = levels[i].counter;
        if (levels[i].cost > found.cost &&
            two->slow->counts[counter] > beyond_noise * two->fast->counts[counter])
            found = (finding){
                "more_traffic",
                say_count(two, levels[i].before, counter, levels[i].times, levels[i].after),
                levels[i].cost};
    }
    return found;
}

static double launches(const jb_profile *profile)
{
    return profile->launches;
}

static double warps_a_launch(const jb_profile *profile)
{
    return profile->counts[JB_WARPS_LAUNCHED] / profile->launches;
}

static double resident_warps(const jb_profile *profile)
{
    return profile->counts[JB_WARP_CYCLES] / profile->counts[JB_SM_CYCLES];
}

// Whether the GPU could have held more warps at once than it was given.
static bool has_room(const pair *two, const jb_profile *profile)
{
    const double full = 0.9, all_at_once = 1.25;
    double most = profile->peaks[JB_WARP_CYCLES] / profile->peaks[JB_SM_CYCLES],
           allowed = profile->result->build->occupancy;
    double room = isnan(allowed) ? fmin(all_at_once * resident_warps(profile), full * most)
                                 : full * allowed * most;
    return warps_a_launch(profile) < room * two->sm_count;
}

// Too few warps at work explain only what no count does, and nothing at a ceiling.
static finding find_idleness(pair *two)
{
    const jb_profile *slow = two->slow, *fast = two->fast;
    const double slack = 0.3;
    double warps = jb_profile_share(slow, JB_WARP_CYCLES) / jb_profile_share(fast, JB_WARP_CYCLES),
           busy = jb_profile_share(slow, JB_SM_CYCLES) / jb_profile_share(fast, JB_SM_CYCLES),
           headroom = 1 - jb_profile_share(slow, jb_profile_busiest(slow));
    double cost =
        fmin(slow->time_us * (1 - warps) * fmin(headroom / slack, 1), two->gap - two->largest);
    if (!(warps < MUCH_LESS))
        return (finding){0};
    if (slow->launches > fast->launches && busy < 1)
        return (finding){"more_launches",
                         jb_string_printf(two->arena, "%s, and %s",
                                          say_figure(two, "it takes", launches, " launches"),
                                          say_share(two, "the SMs work", JB_SM_CYCLES)),
                         cost};
    if (has_room(two, slow) && warps_a_launch(slow) < MUCH_LESS * warps_a_launch(fast))
        return (finding){"small_grid",
                         jb_string_printf(two->arena, "%s, for %.0f SMs",
                                          say_figure(two, "a launch has", warps_a_launch, " warps"),
                                          two->sm_count),
                         cost};
    if (busy < resident_warps(slow) / resident_warps(fast))
        return (finding){"imbalance", say_share(two, "the SMs have work", JB_SM_CYCLES), cost};
    return (finding){"occupancy", say_figure(two, "an SM holds", resident_warps, " warps"), cost};
}

static double spilled_bytes(const jb_profile *profile)
{
    int64_t bytes = profile->result->build->spill_bytes;
    return bytes < 0 ? NAN : (double)bytes;
}

static double blocks(const jb_profile *profile)
{
    const jb_launch_record *launch = profile->result->launch;
    return launch && !profile->result->call
               ? (double)launch->grid[0] * (double)launch->grid[1] * (double)launch->grid[2]
               : NAN;
}

static double allowed_percent(const jb_profile *profile)
{
    return round(100 * profile->result->build->occupancy);
}

// Their costs are unknown, so each is named only where it is stark.
static finding find_in_build(pair *two)
{
    const double half = 0.5;
    const jb_profile *slow = two->slow, *fast = two->fast;
    if (!isnan(slow->counts[JB_INSTRUCTIONS] + fast->counts[JB_INSTRUCTIONS]))
        return (finding){0};
    if (spilled_bytes(fast) < half * spilled_bytes(slow))
        return (finding){"spills", say_figure(two, "it spills", spilled_bytes, " bytes"), two->gap};
    if (blocks(slow) < MUCH_LESS * fmin(two->sm_count, blocks(fast)))
        return (finding){"small_grid",
                         jb_string_printf(two->arena, "%s, for %.0f SMs",
                                          say_figure(two, "a launch has", blocks, " blocks"),
                                          two->sm_count),
                         two->gap};
    if (allowed_percent(slow) <= half * allowed_percent(fast))
        return (finding){
            "occupancy",
            say_figure(two, "its launch allows", allowed_percent, "% of an SM's warps"), two->gap};
    return (finding){0};
}

void jb_slowdown_explain(jb_arena *arena, const jb_profile *own, const jb_profile *other,
                         int64_t sm_count, jb_explain_record *record)
{
    // A cause comes before its effects, and so wins a tie with them.
    static finding (*const finders[])(pair *) = {
        find_tensor_cores, find_double_precision,  find_special_functions, find_atomics,
        find_spills,       find_bank_conflicts,    find_uncoalesced,       find_divergence,
        find_more_traffic, find_more_instructions, find_idleness,          find_in_build};
    bool is_slower = own->time_us > other->time_us;
    pair two = {arena,
                own,
                other,
                is_slower ? own : other,
                is_slower ? other : own,
                fabs(own->time_us - other->time_us),
                (double)sm_count,
                1,
                1};
    finding sorted[JB_COUNT(finders)];
    size_t count = 0;
    for (size_t i = 0; i < JB_COUNT(finders); i++) {
        finding found = finders[i](&two);
        found.cost = within(found.cost, 0, two.gap);
        if (!(found.cost > LEAST_OF_GAP * two.gap))
            continue;
        two.largest = fmax(two.largest, found.cost);
        size_t at = count++;
        for (; at > 0 && sorted[at - 1].cost < found.cost; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = found;
    }
    for (size_t i = 0; i < count; i++)
        JB_PUSH(arena, record->causes, (jb_cause_record){sorted[i].cause, sorted[i].evidence});
}
