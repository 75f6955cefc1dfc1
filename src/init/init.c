#include "init/init.h"

#include <string.h>

#include "base/file.h"
#include "init/draft.h"
#include "source/flatten.h"

static const char *join(jb_arena *arena, jb_stretches parts)
{
    jb_strings texts = {0};
    JB_EACH (part, parts)
        JB_PUSH(arena, texts, jb_tokens_text(arena, *part));
    return jb_strings_join(arena, texts, ", ");
}

static const char *describe(jb_arena *arena, const jb_kernel_outline *kernel)
{
    bool is_template = kernel->template_parameters.count > 0;
    return jb_string_printf(arena, "%s%s%s%s(%s)", kernel->name, is_template ? "<" : "",
                            join(arena, kernel->template_parameters), is_template ? ">" : "",
                            join(arena, kernel->parameters));
}

static const char *list_kernels(jb_arena *arena, const char *path, jb_kernel_outlines kernels)
{
    jb_text text = {.arena = arena};
    jb_text_printf(&text, "%s has %zu kernels:\n\n", path, kernels.count);
    JB_EACH (kernel, kernels)
        jb_text_printf(&text, "  %s\n", describe(arena, kernel));
    jb_text_printf(&text, "\nFor a spec: jitbench init %s --kernel %s\n",
                   jb_string_quote(arena, path), kernels.items[0].name);
    return text.data;
}

// Sized so that the product stays near a million.
static void write_sizes(jb_text *spec, const jb_draft *draft)
{
    static const char *const values[] = {"1Mi", "1024", "128", "32", "16", "8"};
    size_t index =
        draft->sizes.count > 1 ? draft->sizes.count - 1 : strchr(draft->count, '*') != NULL;
    jb_text_add(spec, "sizes:\n");
    JB_EACH (name, draft->sizes)
        jb_text_printf(spec, "  %s: %s # a guess\n", *name,
                       values[index < JB_COUNT(values) ? index : JB_COUNT(values) - 1]);
}

static void write_build(jb_text *spec, const jb_code_base *code)
{
    const char *text = code->input->text;
    if (strstr(text, "wgmma") || strstr(text, "setmaxnreg"))
        jb_text_add(spec, "arch: sm_90a # guessed from the instructions that the file names\n");
    if (strstr(text, " concept ") || strstr(text, " requires ") || strstr(text, " consteval ") ||
        strstr(text, "std :: floating_point") || strstr(text, "std :: integral "))
        jb_text_add(spec, "flags: [-std=c++20] # guessed from the file's keywords\n");
}

static void write_symbols(jb_text *spec, const jb_draft *draft)
{
    JB_EACH (each, draft->code->declarations) {
        const jb_head *head = &(*each)->head;
        if (head->kind != JB_DECLARES_VARIABLE || !head->name || head->assigned ||
            !jb_declaration_mentions(*each, "__constant__") ||
            !jb_declaration_mentions(draft->kernel->declaration, head->name->symbol->name))
            continue;
        jb_text_printf(
            spec, "# The __constant__ %s is all zeros, unless it is an arg with 'symbol: true'.\n",
            head->name->symbol->name);
    }
}

static const char *find_cpu_twin(const jb_draft *draft)
{
    JB_EACH (each, draft->code->declarations) {
        const jb_head *head = &(*each)->head;
        const char *name = jb_token_is_name(head->name) ? head->name->symbol->name : "";
        if (head->kind == JB_DECLARES_FUNCTION && head->has_body && head->parameters &&
            !jb_declaration_is_device(*each) && !(*each)->parent &&
            (strcasestr(name, "cpu") || strcasestr(name, "ref") || strcasestr(name, "gold") ||
             strcasestr(name, "host")) &&
            jb_list_split(draft->arena, head->parameters).count == draft->pass.count)
            return jb_qualify(draft->arena, (*each)->scope, name);
    }
    return NULL;
}

static const char *write_spec(jb_draft *draft, const char *path, jb_stretches given)
{
    jb_arena *arena = draft->arena;
    const char *kernel = jb_draft_choose(draft, given);
    jb_draft_arguments(draft);
    const char *launch = jb_draft_launch(draft), *twin = find_cpu_twin(draft),
               *pass = jb_strings_join(arena, draft->pass, ", ");
    jb_text spec = {.arena = arena}, file = {.arena = arena};
    for (const char *at = jb_path_name(path); *at; at++)
        jb_text_printf(&file, "%s%c", *at == '$' ? "$" : "", *at);
    jb_text_printf(&spec, "# %s\n# Save this beside the source, and check each guess.\n",
                   describe(arena, draft->kernel));
    jb_text_printf(&spec, "source: %s\nkernel: %s\n", jb_yaml_scalar(arena, jb_text_string(&file)),
                   jb_yaml_scalar(arena, kernel));
    write_build(&spec, draft->code);
    write_sizes(&spec, draft);
    if (draft->params.length)
        jb_text_printf(&spec, "params:\n%s", draft->params.data);
    if (draft->lets.length)
        jb_text_printf(&spec, "let:\n%s", draft->lets.data);
    if (draft->args.length)
        jb_text_printf(&spec, "%s%s",
                       strstr(draft->args.data, "- {") ? "args: # each count is a guess\n" : "",
                       draft->args.data);
    write_symbols(&spec, draft);
    jb_text_printf(&spec, "pass: [%s]\nlaunch:\n%s", pass, launch);
    jb_text_add(&spec, "# Outputs are not checked until each has an 'expect', or there is a "
                       "'reference'.\n");
    if (twin)
        jb_text_printf(&spec, "# reference: {host: %s, pass: [%s]}\n", jb_yaml_scalar(arena, twin),
                       pass);
    return spec.data;
}

// By its whole name, or else by the end of it.
static bool find_kernel(jb_arena *arena, const char *path, jb_kernel_outlines kernels,
                        const char *name, const jb_kernel_outline **found, jb_error *error)
{
    jb_strings names = {0}, matches = {0};
    JB_EACH (kernel, kernels)
        JB_PUSH(arena, names, kernel->name);
    bool is_whole = jb_strings_find(names, name) >= 0;
    JB_EACH (kernel, kernels) {
        if (is_whole ? !jb_string_equal(kernel->name, name)
                     : !jb_string_ends(kernel->name, jb_string_printf(arena, "::%s", name)))
            continue;
        *found = kernel;
        JB_PUSH(arena, matches, describe(arena, kernel));
    }
    if (matches.count == 0) {
        jb_error_set(error, JB_EXIT_USAGE, "%s has no kernel '%s'", path, name);
        jb_hint_nearest(error, name, names);
        return false;
    }
    if (matches.count == 1)
        return true;
    jb_error_set(error, JB_EXIT_USAGE, "'%s' names %zu kernels in %s: %s", name, matches.count,
                 path, jb_strings_join(arena, matches, "; "));
    return JB_HINT(error, "%s",
                   is_whole ? "a spec cannot name an overloaded kernel; rename the one to measure"
                            : "give its namespace too");
}

bool jb_init_write(jb_arena *arena, const jb_source *source, const char *kernel, const char **text,
                   jb_error *error)
{
    jb_prepare_input written = {
        .text = source->text, .path = source->path, .folder = source->folder};
    if (source->folder)
        JB_PUSH(arena, written.folders, source->folder);
    jb_prepare_input flat = {.text = jb_flatten(jb_code_base_read(arena, &written)),
                             .path = source->path};
    jb_code_base *code = jb_code_base_read(arena, &flat);
    jb_kernel_outlines kernels = jb_kernels_list(code);
    if (kernels.count == 0) {
        jb_error_set(error, JB_EXIT_USAGE, "%s defines no __global__ function", source->path);
        return JB_HINT(error, "name the file that has the kernel's body; an #if may also hide it");
    }
    if (!kernel && kernels.count > 1) {
        *text = list_kernels(arena, source->path, kernels);
        return true;
    }
    kernel = kernel ? kernel : kernels.items[0].name;
    const char *angle = kernel + strcspn(kernel, "<");
    jb_draft draft = {arena, code, .params = {.arena = arena}, .lets = {.arena = arena},
                      .args = {.arena = arena}};
    if (!find_kernel(
            arena, source->path, kernels,
            jb_string_trim(arena, jb_string_slice(arena, kernel, (size_t)(angle - kernel))),
            &draft.kernel, error))
        return false;
    JB_EACH (parameter, draft.kernel->template_parameters)
        JB_EACH (token, *parameter)
            if (jb_token_is(token, "..."))
                return JB_FAIL(error, JB_EXIT_USAGE,
                               "'%s' takes a pack of template parameters, which hides its "
                               "signature; write its spec by hand",
                               draft.kernel->name);
    jb_tokens given = jb_tokens_read(code, angle, angle + strlen(angle));
    *text = write_spec(&draft, source->path,
                       *angle ? jb_list_split(arena, given.items) : (jb_stretches){0});
    return true;
}
