#include "parity/parity.h"

#include <string.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "parity/cause.h"
#include "parity/duel.h"
#include "parity/inspect.h"
#include "spec/flags.h"
#include "trial/record.h"

static const double USUAL_BAND = 0.05;
static const size_t LARGEST_FILE = (size_t)16 << 30;

typedef enum origin { ORIGIN_NVCC, ORIGIN_BUILD, ORIGIN_FILE } origin;

// Where one spec's nvcc side comes from.
typedef struct opponent {
    origin origin;
    const char *name; // nvcc, build, or the path
    jb_place place;   // of the spec's `against`, if that chose it
} opponent;

// What points that share a build, and nvcc's flags, have in common.
typedef struct comparison {
    jb_side side;
    jb_parity_record record;
} comparison;

typedef struct walk {
    jb_sweep *sweep;
    jb_sweep_means means;
    jb_sweep_points points;
    jb_arena *arena; // the sweep's
    const jb_parity_options *options;
    jb_strings given_flags; // --nvcc-flags
    jb_map holdings;        // by path
    jb_map comparisons;     // by all that one depends on
    jb_map by_point;        // the same, by id
    jb_error *shortfall, *error;
} walk;

static opponent choose_opponent(jb_arena *arena, const jb_parity_options *options,
                                const jb_spec *spec)
{
    const jb_node *node = !options->against && spec->parity ? spec->parity->against : NULL;
    const char *name = node ? node->text : options->against ? options->against : "nvcc";
    if (strcmp(name, "nvcc") == 0 || strcmp(name, "build") == 0)
        return (opponent){*name == 'n' ? ORIGIN_NVCC : ORIGIN_BUILD, name};
    return node ? (opponent){ORIGIN_FILE, jb_path_join(arena, spec->folder, name), node->place}
                : (opponent){ORIGIN_FILE, name};
}

jb_strings jb_parity_inputs(jb_sweep *sweep, const jb_parity_options *options)
{
    jb_strings paths = {0};
    jb_arena *arena = jb_sweep_lend(sweep).arena;
    jb_sweep_points points = jb_sweep_list(sweep);
    JB_EACH (point, points) {
        opponent chosen = choose_opponent(arena, options, point->spec);
        if (chosen.origin == ORIGIN_FILE)
            jb_strings_add_once(arena, &paths, chosen.name);
    }
    return paths;
}

static bool open_file(walk *self, const opponent *chosen)
{
    jb_hash key = jb_hash_of_string(chosen->name);
    jb_holdings *holdings = JB_NEW(self->arena, jb_holdings);
    jb_bytes file;
    jb_error fault;
    if (jb_map_get(&self->holdings, key))
        return true;
    jb_map_put(self->arena, &self->holdings, key, holdings);
    bool found = jb_file_read(self->arena, chosen->name, LARGEST_FILE, &file, &fault);
    if (found && jb_holdings_open(self->arena, chosen->name, file, holdings, &fault))
        return true;
    if (chosen->place.document)
        jb_error_set_at(self->error, chosen->place, "%s", fault.message);
    else
        jb_error_set(self->error, JB_EXIT_USAGE, "--against: %s", fault.message);
    return !found && JB_HINT(self->error, "it takes nvcc, build, or a file that holds the kernel");
}

static bool read_given_flags(walk *self)
{
    jb_strings items = {0};
    jb_error fault;
    const char *text = self->options->nvcc_flags;
    bool ok = jb_flags_split(self->arena, text ? text : "", (jb_place){0}, &items, &fault);
    for (size_t i = 0; ok && i < items.count; i++)
        ok = jb_flags_add(self->arena, &self->given_flags, items.items[i], (jb_place){0}, &fault);
    return ok || JB_FAIL(self->error, JB_EXIT_USAGE, "--nvcc-flags: %s", fault.message);
}

static bool open_opponents(walk *self)
{
    JB_EACH (point, self->points) {
        opponent chosen = choose_opponent(self->arena, self->options, point->spec);
        if (chosen.origin == ORIGIN_FILE && !open_file(self, &chosen))
            return false;
        if (chosen.origin == ORIGIN_BUILD && self->options->nvcc_flags) {
            jb_error_set(self->error, JB_EXIT_USAGE,
                         "--nvcc-flags cannot change the build-time binaries, which %s is held "
                         "against",
                         point->spec->document->path);
            return JB_HINT(self->error, "add --against nvcc, or build jitbench with -Dnvcc_flags");
        }
    }
    return true;
}

// A point's two requests, in the arena given.
typedef struct requests {
    jb_request ours, theirs;
    opponent opponent;
} requests;

static bool make_requests(walk *self, const jb_sweep_point *point, jb_arena *arena, requests *made)
{
    const jb_spec *spec = point->spec;
    jb_work work;
    if (!jb_sweep_evaluate(self->sweep, point, arena, &work, self->error))
        return false;
    work.request.keep_ptx = self->options->diff;
    *made = (requests){work.request, work.request, choose_opponent(arena, self->options, spec)};
    if (self->options->nvcc_flags) {
        made->theirs.flags = self->given_flags;
        made->theirs.flags_folder = ".";
    } else if (spec->parity && spec->parity->nvcc_flags) {
        made->theirs.flags = work.nvcc_flags;
    }
    return true;
}

static jb_build *submit_to_nvcc(walk *self, jb_arena *arena, const jb_request *request,
                                jb_flags *flags)
{
    *flags = jb_flags_read(arena, request->flags, request->flags_folder);
    return jb_submit_variation(self->means.pool, request, JB_COMPILER_NVCC, *flags);
}

static bool start_nvcc(walk *self, const jb_sweep_point *point, jb_arena *scratch)
{
    requests both;
    jb_flags flags;
    if (!make_requests(self, point, scratch, &both))
        return false;
    if (both.opponent.origin == ORIGIN_NVCC && both.ours.compiler == JB_COMPILER_NVRTC)
        submit_to_nvcc(self, scratch, &both.theirs, &flags);
    return true;
}

static bool compile_side(walk *self, const jb_request *request, jb_side *side)
{
    *side = (jb_side){.all_known = true};
    jb_build *build = submit_to_nvcc(self, self->arena, request, &side->flags);
    if (jb_pool_wait(self->means.pool, build, &side->binary, self->error))
        return true;
    *side = (jb_side){.fault = self->error->code,
                      .absence = jb_string_copy(self->arena, self->error->message)};
    return side->fault == JB_EXIT_MACHINE;
}

static bool find_side(walk *self, const requests *both, const jb_binary *own, jb_side *side)
{
    if (both->opponent.origin == ORIGIN_NVCC)
        return compile_side(self, &both->theirs, side);
    *side =
        both->opponent.origin == ORIGIN_BUILD
            ? jb_prebuilt_find(self->arena, &both->ours, own)
            : jb_holdings_find(self->arena,
                               jb_map_get(&self->holdings, jb_hash_of_string(both->opponent.name)),
                               &both->theirs, own);
    return true;
}

static bool compare(walk *self, const jb_sweep_point *point, const jb_binary *own, comparison *made)
{
    jb_environment_record *environment = &self->means.results->environment;
    const jb_parity_spec *settings = point->spec->parity;
    requests both; // made again, since the record borrows from them
    if (!make_requests(self, point, self->arena, &both) ||
        !find_side(self, &both, own, &made->side))
        return false;
    made->record =
        jb_parity_record_make(jb_string_printable(self->arena, both.opponent.name),
                              settings && settings->band ? settings->band_share : USUAL_BAND);
    const jb_binary *theirs = made->side.binary;
    if (theirs && !environment->nvcc)
        environment->nvcc = theirs->compiler;
    if (!theirs && self->shortfall->code == JB_EXIT_OK)
        jb_error_set(self->shortfall, made->side.fault, "%s", made->side.absence);
    jb_pairing pairing = {self->arena, self->means.pool, self->means.toolkit,  &both.ours,
                          own,         &made->side,      self->options->strict};
    return jb_pairing_inspect(&pairing, &made->record, self->error);
}

// Each point adds its own GPU's findings, so the lists must not share their spare room.
static jb_parity_record *copy_record(jb_arena *arena, const jb_parity_record *shared)
{
    jb_parity_record *record = JB_CLONE(arena, shared);
    record->reasons.capacity = record->reasons.count;
    record->notes.capacity = record->notes.count;
    record->nvcc_build = shared->nvcc_build ? JB_CLONE(arena, shared->nvcc_build) : NULL;
    return record;
}

static bool inspect_point(walk *self, const jb_sweep_point *point, jb_arena *scratch)
{
    jb_result *result = point->result;
    jb_bound bound;
    requests both;
    if (!make_requests(self, point, scratch, &both))
        return false;
    if (both.ours.compiler == JB_COMPILER_NVCC) {
        jb_record_status(self->arena, result, JB_STATUS_SKIPPED,
                         "it has 'compiler: nvcc', so there is no NVRTC build to compare");
        return true;
    }
    if (!jb_sweep_bind(self->sweep, point, scratch, &bound, self->error))
        return false;
    if (bound.binary->outcome != JB_BUILD_OK)
        return true;

    jb_hash key = jb_request_identity(&both.ours);
    jb_hash_add_strings(&key, both.theirs.flags);
    jb_hash_add_string(&key, result->spec);
    comparison *shared = jb_map_get(&self->comparisons, key);
    if (!shared) {
        shared = JB_NEW(self->arena, comparison);
        if (!compare(self, point, bound.binary, shared))
            return false;
        jb_map_put(self->arena, &self->comparisons, key, shared);
    }
    result->parity = copy_record(self->arena, &shared->record);
    if (result->status == JB_STATUS_SKIPPED) {
        // Code for another GPU has still been compared.
        JB_PUSH(self->arena, result->parity->notes,
                jb_string_printf(self->arena, "It was not run: %s.", result->message));
        jb_record_status(self->arena, result, JB_STATUS_COMPILED, NULL);
    } else if (bound.job && result->parity->code) {
        jb_map_put(self->arena, &self->by_point, jb_hash_of_string(result->id), shared);
    }
    return true;
}

static bool run_point(walk *self, const jb_sweep_point *point, jb_arena *scratch)
{
    jb_station *station = self->means.station;
    jb_result *result = point->result;
    const comparison *shared = jb_map_get(&self->by_point, jb_hash_of_string(result->id));
    jb_bound bound;
    if (point->index == 0 && !jb_gpu_forget(station->gpu, self->error))
        return false;
    return !shared || (jb_sweep_bind(self->sweep, point, scratch, &bound, self->error) &&
                       jb_duel_run(station, &bound, &shared->side, result,
                                   self->means.results->environment.seed, self->error));
}

typedef bool point_fn(walk *self, const jb_sweep_point *point, jb_arena *scratch);

static bool for_each_point(walk *self, point_fn *visit, bool shows_progress)
{
    JB_EACH (point, self->points) {
        jb_arena scratch = {0};
        bool ok = jb_interrupt_check(self->error) && visit(self, point, &scratch);
        jb_arena_free(&scratch);
        if (!ok)
            return false;
        if (shows_progress)
            jb_sweep_advance(self->sweep);
    }
    return true;
}

bool jb_parity_run(jb_sweep *sweep, const jb_parity_options *options, jb_error *shortfall,
                   jb_error *error)
{
    walk self = {sweep,   .points = jb_sweep_list(sweep), jb_sweep_lend(sweep).arena,
                 options, .shortfall = shortfall,         .error = error};
    shortfall->code = JB_EXIT_OK;
    if (!read_given_flags(&self) || !open_opponents(&self) || !jb_sweep_start_builds(sweep, error))
        return false;
    self.means = jb_sweep_lend(sweep);
    bool has_gpu = self.means.station;
    if (!for_each_point(&self, start_nvcc, false) ||
        !for_each_point(&self, inspect_point, !has_gpu))
        return false;
    // Loads and first launches are timed on the host, so the compilers must be done.
    return !has_gpu ||
           (jb_pool_drain(self.means.pool, error) && jb_sweep_start_gpu(sweep, false, error) &&
            for_each_point(&self, run_point, true));
}
