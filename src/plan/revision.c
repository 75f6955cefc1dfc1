#include "plan/revision.h"

#include <string.h>

#include "base/file.h"
#include "compile/flags.h"

static bool refuse_absent(const jb_variant *variant, const char *what, jb_error *error)
{
    jb_error_set(error, JB_EXIT_USAGE, "--vs: the revision %s has no %s", variant->revision, what);
    return JB_HINT(error,
                   "there is nothing to race '%s' against; --only variant=NAME picks the others",
                   variant->current->name);
}

static const char *moved(jb_arena *arena, const jb_checkout *checkout, const char *path)
{
    const char *found = jb_checkout_find(arena, checkout, path);
    return found ? found : path;
}

// The spec is read at that revision only for its `code`.
static bool find_code(jb_inputs *inputs, const jb_variant *variant, const char *path,
                      const jb_source **source, jb_error *error)
{
    jb_hash key = jb_hash_of_string(path);
    jb_hash_add_string(&key, variant->revision);
    jb_spec *spec = jb_map_get(&inputs->seen, key);
    if (!spec &&
        !jb_spec_load(inputs->arena, jb_string_copy(inputs->arena, path), NULL, &spec, error))
        return JB_FAIL(error, error->code, "--vs: %s", jb_git_reword(inputs->git, error->message));
    jb_map_put(inputs->arena, &inputs->seen, key, spec);
    JB_EACH (earlier, spec->variants) {
        if (earlier->code && strcmp(earlier->name, variant->current->name) == 0) {
            *source = jb_inputs_inline_code(inputs, spec, earlier->code);
            return true;
        }
    }
    return refuse_absent(variant, "'code' for that variant", error);
}

bool jb_path_take_revision(jb_arena *arena, jb_inputs *inputs, const jb_variant *variant,
                           const char **path, jb_error *error)
{
    const jb_checkout *checkout;
    if (!jb_git_check_out(inputs->git, jb_path_folder(arena, *path), &checkout, error))
        return false;
    const char *earlier = jb_checkout_find(arena, checkout, *path);
    if (!jb_checkout_has(checkout, earlier))
        return refuse_absent(variant, *path, error);
    *path = earlier;
    return true;
}

bool jb_request_take_revision(jb_arena *arena, jb_inputs *inputs, const jb_work_choice *choice,
                              jb_request *request, jb_error *error)
{
    const jb_variant *variant = choice->variant;
    const jb_checkout *checkout;
    if (!jb_git_check_out(inputs->git, request->source.folder, &checkout, error))
        return false;
    const char *path = jb_checkout_find(arena, checkout, request->source.path);
    if (!jb_checkout_has(checkout, path))
        return refuse_absent(variant, request->source.path, error);
    const jb_source *source;
    if (variant->code ? !find_code(inputs, variant, path, &source, error)
                      : !jb_inputs_source(inputs, path, variant->source->place, &source, error))
        return false;
    request->source = *source;
    jb_strings include = {0}, words = {0};
    JB_EACH (folder, request->include)
        JB_PUSH(arena, include, moved(arena, checkout, *folder));
    jb_flags flags =
        jb_flags_read(arena, request->flags, jb_path_real(arena, request->flags_folder));
    JB_EACH (flag, flags) {
        if (jb_flag_has_path(flag) && *flag->value == '/')
            flag->value = moved(arena, checkout, flag->value);
        JB_PUSH(arena, words,
                flag->respelled || jb_flag_has_path(flag) ? jb_flag_text(arena, flag)
                                                          : flag->written);
    }
    request->include = include;
    request->flags = words;
    request->flags_folder = moved(arena, checkout, request->flags_folder);
    return true;
}
