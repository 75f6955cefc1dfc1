#include "parity/opponent.h"

#include <string.h>

#include "base/file.h"
#include "compile/commands.h"
#include "spec/flags.h"

static const size_t LARGEST_FILE = (size_t)16 << 30;

jb_opponent jb_opponent_choose(jb_arena *arena, const jb_parity_options *options,
                               const jb_spec *spec)
{
    const jb_node *node = !options->against && spec->parity ? spec->parity->against : NULL;
    const char *name = node ? node->text : options->against;
    if (!name || strcmp(name, "nvcc") == 0)
        return (jb_opponent){JB_AGAINST_NVCC, "nvcc"};
    if (strcmp(name, "build") == 0)
        return (jb_opponent){JB_AGAINST_BUILD, name};
    if (!node)
        return (jb_opponent){JB_AGAINST_FILE, name};
    return (jb_opponent){JB_AGAINST_FILE, jb_path_join(arena, spec->folder, name), node->place};
}

static bool open_file(jb_opponents *self, const jb_opponent *chosen, jb_error *error)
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
        jb_error_set_at(error, chosen->place, "%s", fault.message);
    else
        jb_error_set(error, JB_EXIT_USAGE, "--against: %s", fault.message);
    return !found && JB_HINT(error, "it takes nvcc, build, or a file that holds the kernel");
}

bool jb_opponents_open(jb_opponents *self, const jb_spec *spec, jb_error *error)
{
    const jb_parity_options *options = self->options;
    jb_opponent chosen = jb_opponent_choose(self->arena, options, spec);
    if (chosen.kind == JB_AGAINST_FILE)
        return open_file(self, &chosen, error);
    if (chosen.kind != JB_AGAINST_BUILD || (!options->nvcc_flags && !options->compile_commands))
        return true;
    jb_error_set(error, JB_EXIT_USAGE,
                 "%s cannot change the build-time binaries, which %s is held against",
                 options->nvcc_flags ? "--nvcc-flags" : "--compile-commands", spec->document->path);
    return JB_HINT(error, "add --against nvcc, or build jitbench with -Dnvcc_flags");
}

static bool add_given_flags(jb_arena *arena, const char *text, jb_strings *flags, jb_error *error)
{
    jb_strings items = {0};
    jb_error fault;
    bool ok = jb_flags_split(arena, text, (jb_place){0}, &items, &fault);
    for (size_t i = 0; ok && i < items.count; i++)
        ok = jb_flags_add(arena, flags, items.items[i], (jb_place){0}, &fault);
    return ok || JB_FAIL(error, JB_EXIT_USAGE, "--nvcc-flags: %s", fault.message);
}

static bool find_compiled_flags(jb_opponents *self, const char *source, jb_strings *flags,
                                jb_error *error)
{
    jb_hash key = jb_hash_of_string(source);
    jb_strings *known = jb_map_get(&self->compiled_flags, key);
    if (!known) {
        known = JB_NEW(self->arena, jb_strings);
        if (!jb_commands_flags(self->arena, self->options->compile_commands, source, known, error))
            return false;
        jb_map_put(self->arena, &self->compiled_flags, key, known);
    }
    *flags = (jb_strings){known->items, known->count, known->count};
    return true;
}

// A real build has only its own macros, so the spec's become flags of NVRTC's side alone. One with
// a comma would be split as a flag, and stays as it is.
static void keep_defines_apart(jb_arena *arena, jb_match *match)
{
    jb_request *ours = &match->ours;
    match->theirs.defines.items = NULL;
    match->theirs.defines.count = match->theirs.defines.capacity = 0;
    ours->flags.capacity = ours->flags.count;
    JB_EACH (macro, ours->defines) {
        if (strchr(macro->value, ','))
            JB_PUSH(arena, match->theirs.defines, *macro);
        else
            JB_PUSH(arena, ours->flags,
                    jb_string_printf(arena, "-D%s=%s", macro->name, macro->value));
    }
    ours->defines = match->theirs.defines;
}

bool jb_opponents_match(jb_opponents *self, jb_arena *arena, const jb_spec *spec,
                        const jb_work *work, jb_match *match, jb_error *error)
{
    const jb_parity_options *options = self->options;
    *match = (jb_match){jb_opponent_choose(arena, options, spec), work->request, work->request};
    jb_request *theirs = &match->theirs;
    if (!options->compile_commands && !options->nvcc_flags) {
        if (spec->parity && spec->parity->nvcc_flags)
            theirs->flags = work->nvcc_flags;
        return true;
    }
    theirs->flags = (jb_strings){0};
    theirs->flags_folder = ".";
    if (options->compile_commands) {
        keep_defines_apart(arena, match);
        if (!find_compiled_flags(self, theirs->source.path, &theirs->flags, error))
            return false;
    }
    return !options->nvcc_flags ||
           add_given_flags(arena, options->nvcc_flags, &theirs->flags, error);
}

static jb_build *submit_to_nvcc(jb_arena *arena, jb_pool *pool, const jb_request *request,
                                jb_flags *flags)
{
    *flags = jb_flags_read(arena, request->flags, request->flags_folder);
    return jb_submit_variation(pool, request, JB_COMPILER_NVCC, *flags);
}

void jb_match_start(const jb_match *match, jb_pool *pool)
{
    jb_arena scratch = {0};
    jb_flags flags;
    if (match->opponent.kind == JB_AGAINST_NVCC)
        submit_to_nvcc(&scratch, pool, &match->theirs, &flags);
    jb_arena_free(&scratch);
}

static bool compile_side(jb_arena *arena, jb_pool *pool, const jb_request *request, jb_side *side,
                         jb_error *error)
{
    *side = (jb_side){.all_known = true};
    if (jb_pool_wait(pool, submit_to_nvcc(arena, pool, request, &side->flags), &side->binary,
                     error))
        return true;
    *side = (jb_side){.fault = error->code, .absence = jb_string_copy(arena, error->message)};
    return side->fault == JB_EXIT_MACHINE;
}

bool jb_opponents_find(jb_opponents *self, jb_pool *pool, const jb_match *match,
                       const jb_binary *own, jb_side *side, jb_error *error)
{
    const jb_opponent *opponent = &match->opponent;
    if (opponent->kind == JB_AGAINST_NVCC)
        return compile_side(self->arena, pool, &match->theirs, side, error);
    if (opponent->kind == JB_AGAINST_BUILD) {
        *side = jb_prebuilt_find(self->arena, &match->ours, own);
        return true;
    }
    *side = jb_side_from_file(self->arena,
                              jb_map_get(&self->holdings, jb_hash_of_string(opponent->name)),
                              &match->theirs, own);
    side->all_known = self->options->compile_commands != NULL;
    return true;
}
