// A program for the build: it prints the builds of the specs given, a line of JSON each, so that
// tools/prebuild.py knows which templates to instantiate.
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "parity/side.h"
#include "plan/plan.h"

typedef struct listed_build {
    const char *path, *key, *text;
    jb_strings kernels;
} listed_build;

static const jb_shape listed_shape = JB_STRUCT_SHAPE(
    listed_build, JB_ONE(listed_build, path, jb_shape_string),
    JB_ONE(listed_build, key, jb_shape_string), JB_ONE(listed_build, text, jb_shape_string),
    JB_MANY(listed_build, kernels, jb_shape_string));

static bool print_build(jb_arena *arena, const jb_request *request, jb_error *error)
{
    jb_text text = {.arena = arena};
    JB_EACH (macro, request->defines)
        jb_text_printf(&text, "#define %s %s\n", macro->name, macro->value);
    jb_text_add(&text, request->source.text);
    json_t *json = jb_json_from(
        &listed_shape, &(listed_build){request->source.path, jb_prebuilt_key(arena, request),
                                       jb_text_string(&text), request->kernels});
    bool ok = json_dumpf(json, stdout, 0) == 0 && puts("") >= 0 && fflush(stdout) == 0;
    json_decref(json);
    return ok || JB_FAIL(error, JB_EXIT_MACHINE, "cannot write the list of builds");
}

static bool list_spec(jb_arena *arena, const char *path, jb_error *error)
{
    // The list is the same for any arch, but `native` would leave every build unresolved.
    jb_spec_overrides overrides = {0};
    JB_PUSH(arena, overrides.archs, "sm_90");
    jb_spec *spec;
    jb_plan *plan;
    jb_map seen = {0};
    if (!jb_spec_load(arena, path, &overrides, &spec, error))
        return false;
    if (spec->search)
        return true;
    if (!jb_plan_make(arena, spec, &(jb_device_facts){0}, (jb_filters){0}, &plan, error))
        return false;
    JB_EACH (problem, plan->problems) {
        JB_EACH (point, problem->points) {
            jb_work work;
            if (jb_map_get(&seen, (*point)->build))
                continue;
            jb_map_put(arena, &seen, (*point)->build, *point);
            if (!jb_plan_work(plan, arena, *point, &work, error))
                return false;
            // A host function has no NVRTC side, and its library may not be installed.
            if (work.buildable && !work.request.host && !print_build(arena, &work.request, error))
                return false;
        }
    }
    return true;
}

int main(int count, char **arguments)
{
    jb_memory_set_handler(abort);
    for (int i = 1; i < count; i++) {
        jb_arena arena = {0};
        jb_error error;
        bool ok = list_spec(&arena, arguments[i], &error);
        jb_arena_free(&arena);
        if (!ok) {
            fprintf(stderr, "%s\n", error.message);
            return (int)error.code;
        }
    }
    return JB_EXIT_OK;
}
