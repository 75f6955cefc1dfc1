// Drafts specs for the kernel, from the likeliest on, until `compile` takes one.
#include "init/init.h"

#include <string.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "base/process.h"
#include "base/scratch.h"
#include "binary/ptx.h"
#include "binary/symbols.h"
#include "compile/pool.h"
#include "init/write.h"

enum { MOST_USES_TRIED = 2, MOST_INSTANCES_TRIED = 2 };

typedef struct search {
    jb_arena *arena;
    jb_pool *pool;
    bool has_nvcc;
    jb_scratch scratch;
    jb_request request;
    jb_outline outline;
    jb_strings tried;
    const char *spec;    // once one is taken
    const char *refusal; // of the first that was not
} search;

static bool build(search *s, const jb_request *request, const jb_binary **binary, jb_error *error)
{
    return jb_pool_wait(s->pool, jb_pool_submit(s->pool, request), binary, error);
}

static bool check(search *s, const jb_draft *draft, jb_error *error)
{
    jb_arena *arena = s->arena;
    const char *text = jb_spec_write(&s->outline, draft, true),
               *path = jb_path_join(arena, s->scratch.path, "draft.yaml");
    if (jb_strings_find(s->tried, text) >= 0)
        return true;
    JB_PUSH(arena, s->tried, text);
    const char *arguments[] = {jb_path_real(arena, "/proc/self/exe"), "compile", path, "--arch",
                               jb_outline_arch(&s->outline),          NULL};
    jb_program program = {jb_strings_of(arguments), .seconds = 4 * jb_worker_patience()};
    jb_program_result result;
    if (!jb_file_write(path, (jb_bytes){text, strlen(text)}, error) ||
        !jb_program_run(arena, &program, &result, error))
        return false;
    if (result.succeeded)
        s->spec = jb_spec_write(&s->outline, draft, false);
    else if (!s->refusal)
        s->refusal = jb_string_printable(
            arena, *result.output ? jb_string_trim(arena, result.output) : result.ending);
    return true;
}

// Where the parameters' types were misread, the compiler says what they are.
static bool try_choice(search *s, const jb_use *use, jb_stretches given, const char *origin,
                       jb_error *error)
{
    jb_draft draft = jb_draft_start(&s->outline, use, given, origin);
    if (draft.hides_types && draft.has_guess) {
        s->refusal =
            s->refusal
                ? s->refusal
                : "it takes a pack of template parameters, and no launch shows what that holds";
        return true;
    }
    if (!draft.hides_types) {
        jb_draft_finish(&draft, NULL);
        if (!check(s, &draft, error))
            return false;
    }
    if (s->spec || draft.kernel->is_launcher)
        return true;
    jb_request request = s->request;
    const jb_binary *binary;
    jb_error ignored;
    JB_PUSH(s->arena, request.kernels, draft.spelled_out);
    request.variant = draft.spelled_out;
    request.flags = jb_outline_flags(&s->outline);
    if (!jb_arch_parse(jb_outline_arch(&s->outline), (jb_place){0}, &request.arch, &ignored))
        return true;
    if (!build(s, &request, &binary, error))
        return false;
    if (binary->outcome != JB_BUILD_OK) {
        s->refusal = !s->refusal || s->tried.count == 1 ? binary->message : s->refusal;
        return true;
    }
    draft = jb_draft_start(&s->outline, use, given, origin);
    jb_draft_finish(&draft, binary->kernels.items);
    return check(s, &draft, error);
}

// Only nvcc, which compiles the launches too, knows the template arguments that they deduce.
static bool try_instances(search *s, const jb_use *use, jb_error *error)
{
    jb_request request = s->request;
    const jb_binary *binary;
    jb_error ignored;
    request.compiler = JB_COMPILER_NVCC;
    request.arch = jb_arch_make(request.arch.capability, request.arch.suffix, true);
    request.keep_ptx = true;
    if (!s->has_nvcc || !build(s, &request, &binary, &ignored) || binary->outcome != JB_BUILD_OK)
        return jb_interrupt_check(error);
    const char *start = jb_string_printf(s->arena, "%s<", s->outline.kernel->name);
    jb_strings symbols = jb_ptx_kernels(s->arena, binary->ptx);
    int tried = 0;
    JB_EACH (symbol, symbols) {
        const char *name = jb_without_hidden_scopes(s->arena, jb_symbol_name(s->arena, *symbol));
        if (s->spec || !jb_string_starts(name, start) || tried++ >= MOST_INSTANCES_TRIED)
            continue;
        name += strlen(start) - 1;
        jb_tokens tokens = jb_tokens_read(s->outline.code, name, name + strlen(name));
        if (!try_choice(s, use, jb_list_split(s->arena, tokens.items), "as the file launches it",
                        error))
            return false;
    }
    return true;
}

static bool try_all(search *s, jb_stretches given, jb_error *error)
{
    const jb_kernel_outline *kernel = s->outline.kernel;
    jb_uses uses = jb_uses_find(s->outline.code, kernel->declaration);
    const jb_use *first = uses.count > 0 ? uses.items : &(jb_use){0};
    if (given.count > 0 || kernel->template_parameters.count == 0)
        return try_choice(s, first, given, "as given", error);
    bool asks_first = uses.count > 0 && jb_draft_start(&s->outline, first, given, NULL).has_guess;
    if (asks_first && !try_instances(s, first, error))
        return false;
    for (size_t i = 0; i < MOST_USES_TRIED && (i == 0 || i < uses.count) && !s->spec; i++)
        if (!try_choice(s, first + i, given, NULL, error))
            return false;
    return s->spec || asks_first || uses.count == 0 || try_instances(s, first, error);
}

static bool search_spec(search *s, const char *wanted, jb_error *error)
{
    const char *path = s->request.source.path;
    if (!jb_source_read(s->arena, s->pool, &s->request, &s->outline.code, error))
        return false;
    jb_kernel_outlines kernels = jb_kernels_list(s->outline.code),
                       launchers = jb_launchers_list(s->outline.code);
    if (kernels.count + launchers.count == 0) {
        jb_error_set(error, JB_EXIT_USAGE, "%s defines no __global__ function", path);
        return JB_HINT(error,
                       "name the file that has the kernel's body; if an #if hides it, define "
                       "its macro with --flags");
    }
    if (!wanted && (kernels.count ? kernels : launchers).count > 1) {
        s->spec = jb_kernels_write(s->arena, path, kernels, launchers);
        return true;
    }
    // A name that a kernel has means the kernel.
    size_t kernel_count = kernels.count;
    JB_EACH (launcher, launchers) {
        bool is_taken = false;
        for (size_t i = 0; i < kernel_count; i++)
            is_taken |= kernels.items[i].declaration->head.name->symbol ==
                        launcher->declaration->head.name->symbol;
        if (!is_taken)
            JB_PUSH(s->arena, kernels, *launcher);
    }
    jb_stretches given = {0};
    s->outline.kernel = kernels.items;
    if ((wanted && !jb_kernel_find(s->outline.code, path, kernels, wanted, &s->outline.kernel,
                                   &given, error)) ||
        !jb_scratch_create(s->arena, &s->scratch, error) || !try_all(s, given, error))
        return false;
    if (s->spec)
        return true;
    jb_error_set(error, JB_EXIT_FINDING, "no spec for '%s' compiles:\n%.3000s",
                 s->outline.kernel->name, s->refusal);
    if (s->outline.kernel->template_parameters.count > 0)
        return JB_HINT(error, "give its template arguments, as in --kernel '%s<float, 4>'",
                       s->outline.kernel->name);
    return JB_HINT(error,
                   "give the file's own flags with --flags or --compile-commands, and its --arch");
}

bool jb_init_write(jb_arena *arena, const jb_source *source, const jb_init_options *options,
                   const char **text, jb_error *error)
{
    jb_toolkit toolkit = jb_toolkit_find(arena);
    search s = {arena, .has_nvcc = toolkit.nvcc,
                .request = {*source, .flags = options->flags, .compiler = JB_COMPILER_AUTO},
                .outline = {source->path, options->arch, options->flags}};
    if (!jb_arch_parse(options->arch ? options->arch : JB_INIT_ARCH, (jb_place){0}, &s.request.arch,
                       error))
        return false;
    if (!s.request.arch.capability)
        return JB_FAIL(error, JB_EXIT_USAGE, "init takes one arch by its name, such as sm_90");
    s.pool = jb_pool_create(&(jb_pool_options){&toolkit, .jobs = 1});
    bool ok = search_spec(&s, options->kernel, error);
    jb_pool_destroy(s.pool);
    jb_scratch_remove(&s.scratch);
    *text = s.spec;
    return ok;
}
