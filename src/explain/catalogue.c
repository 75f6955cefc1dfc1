#include "explain/catalogue.h"

#include "base/interrupt.h"
#include "base/mutex.h"
#include "binary/instructions.h"

typedef struct jb_lister {
    jb_catalogue *catalogue;
    jb_arena arena;
    pthread_t thread;
    bool is_running;
    jb_error error; // its code stays JB_EXIT_OK unless it fails
} jb_lister;

// The sweep has made this build already, unless its PTX has to be kept.
bool jb_catalogue_add(jb_catalogue *catalogue, const jb_sweep_point *point, jb_listed_build **build,
                      jb_error *error)
{
    jb_sweep_means means = jb_sweep_lend(catalogue->sweep);
    jb_arena scratch = {0};
    jb_work work;
    bool ok = jb_sweep_evaluate(catalogue->sweep, point, &scratch, &work, error);
    if (ok) {
        work.request.keep_ptx = !means.toolkit->nvdisasm && !work.request.arch.ptx;
        jb_hash key = jb_request_identity(&work.request);
        *build = jb_map_get(&catalogue->by_request, key);
        if (!*build) {
            *build = JB_NEW(&catalogue->arena, jb_listed_build);
            **build = (jb_listed_build){jb_pool_submit(means.pool, &work.request),
                                        .is_ptx = work.request.arch.ptx};
            jb_map_put(&catalogue->arena, &catalogue->by_request, key, *build);
            JB_PUSH(&catalogue->arena, catalogue->builds, *build);
        }
    }
    jb_arena_free(&scratch);
    return ok;
}

static void *list_builds(void *argument)
{
    jb_lister *own = argument;
    jb_catalogue *catalogue = own->catalogue;
    const jb_toolkit *toolkit = jb_sweep_lend(catalogue->sweep).toolkit;
    jb_error error;
    for (size_t at; (at = catalogue->next++) < catalogue->builds.count;) {
        jb_listed_build *build = catalogue->builds.items[at];
        if (!jb_interrupt_check(&error) ||
            !jb_listing_make(&own->arena, toolkit, build->binary, build->is_ptx, &build->listing,
                             &error)) {
            own->error = error;
            break;
        }
    }
    return NULL;
}

bool jb_catalogue_start(jb_catalogue *catalogue, jb_error *error)
{
    jb_sweep_means means = jb_sweep_lend(catalogue->sweep);
    JB_EACH (build, catalogue->builds)
        if (!jb_pool_wait(means.pool, (*build)->build, &(*build)->binary, error))
            return false;
    for (size_t i = 0; i < catalogue->builds.count && i < jb_pool_jobs(means.pool); i++)
        JB_PUSH(&catalogue->arena, catalogue->listers, (jb_lister){catalogue});
    JB_EACH (lister, catalogue->listers)
        lister->is_running = pthread_create(&lister->thread, NULL, list_builds, lister) == 0;
    return true;
}

const char *jb_listed_text(const jb_listed_build *build)
{
    return build->listing.sass ? build->listing.sass : build->listing.ptx;
}

static jb_explain_record *count_instructions(jb_arena *arena, const jb_listed_build *build)
{
    jb_explain_record *record = JB_NEW(arena, jb_explain_record);
    if (!jb_listed_text(build))
        return record;
    record->listing = build->listing.sass ? "SASS" : "PTX";
    record->opcodes = jb_count_opcodes(arena, jb_listed_text(build));
    record->kinds = jb_count_kinds(arena, record->opcodes);
    return record;
}

static void join(jb_lister *lister)
{
    if (lister->is_running)
        jb_thread_join(lister->thread);
    lister->is_running = false;
}

bool jb_catalogue_finish(jb_catalogue *catalogue, jb_error *error)
{
    JB_EACH (lister, catalogue->listers) {
        if (!lister->is_running) // its thread could not start
            list_builds(lister);
        join(lister);
        if (lister->error.code != JB_EXIT_OK) {
            *error = lister->error;
            return false;
        }
    }
    JB_EACH (build, catalogue->builds)
        (*build)->counted = count_instructions(jb_sweep_lend(catalogue->sweep).arena, *build);
    return true;
}

void jb_catalogue_close(jb_catalogue *catalogue)
{
    catalogue->next = catalogue->builds.count;
    JB_EACH (lister, catalogue->listers) {
        join(lister);
        jb_arena_free(&lister->arena);
    }
    jb_arena_free(&catalogue->arena);
}
