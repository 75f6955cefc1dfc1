#include "init/write.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "compile/flags.h"

static void write_list(jb_text *text, jb_kernel_outlines functions, const char *noun)
{
    jb_text_printf(text, "%zu %s%s:\n\n", functions.count, noun, functions.count == 1 ? "" : "s");
    JB_EACH (function, functions)
        jb_text_printf(text, "  %s\n", jb_kernel_describe(text->arena, function));
}

const char *jb_kernels_write(jb_arena *arena, const char *path, jb_kernel_outlines kernels,
                             jb_kernel_outlines launchers)
{
    jb_text text = {.arena = arena};
    jb_text_printf(&text, "%s has ", path);
    if (kernels.count > 0)
        write_list(&text, kernels, "kernel");
    if (launchers.count > 0) {
        jb_text_add(&text, kernels.count > 0 ? "\nand " : "");
        write_list(&text, launchers, "launcher");
    }
    jb_text_printf(&text, "\nFor a spec: jitbench init %s --kernel %s\n",
                   jb_string_quote(arena, path),
                   (kernels.count ? kernels : launchers).items[0].name);
    return text.data;
}

// The lines that say what to run.
static void write_function(jb_text *spec, const jb_draft *draft)
{
    jb_arena *arena = draft->arena;
    bool is_launcher = draft->kernel->is_launcher;
    jb_text_printf(spec, "%s: %s\n", is_launcher ? "call" : "kernel",
                   jb_yaml_scalar(arena, draft->name));
    if (is_launcher) {
        jb_strings libraries = jb_launcher_libraries(draft->code, draft->kernel);
        if (libraries.count > 0)
            jb_text_printf(spec, "link: [%s]\n", jb_strings_join(arena, libraries, ", "));
        return;
    }
    jb_kernel_outlines launchers = jb_launchers_list(draft->code);
    JB_EACH (launcher, launchers) {
        if (jb_declaration_mentions(launcher->declaration,
                                    draft->kernel->declaration->head.name->symbol->name)) {
            jb_text_printf(spec, "# To time its launcher instead, give init --kernel %s\n",
                           launcher->name);
            return;
        }
    }
}

bool jb_source_read(jb_arena *arena, jb_pool *pool, const jb_request *request, jb_code_base **code,
                    jb_error *error)
{
    jb_request expanding = *request;
    const jb_binary *binary;
    expanding.compiler = JB_COMPILER_NVRTC;
    expanding.expand_only = true;
    if (!jb_pool_wait(pool, jb_pool_submit(pool, &expanding), &binary, error))
        return false;
    if (binary->outcome != JB_BUILD_OK) {
        jb_error_set(error, JB_EXIT_USAGE, "cannot read %s: %s", request->source.path,
                     binary->message);
        return JB_HINT(error, "give the file's own flags with --flags or --compile-commands");
    }
    *code = jb_code_base_read(arena, jb_string_copy(arena, binary->expansion));
    return !(*code)->too_deep ||
           JB_FAIL(error, JB_EXIT_USAGE, "%s", jb_code_base_describe_depth(*code));
}

static const char *guess_arch(const jb_code_base *code)
{
    if (strstr(code->text, "tcgen05") || strstr(code->text, "SM100_"))
        return "sm_100a";
    return strstr(code->text, "wgmma") || strstr(code->text, "setmaxnreg") ||
                   strstr(code->text, "GMMA::")
               ? "sm_90a"
               : NULL;
}

const char *jb_outline_arch(const jb_outline *outline)
{
    const char *arch = outline->arch ? outline->arch : guess_arch(outline->code);
    return arch ? arch : JB_INIT_ARCH;
}

static bool needs_cpp20(const jb_outline *outline)
{
    JB_EACH (flag, outline->flags)
        if (jb_patterns_match("-std* --std*", *flag))
            return false;
    JB_EACH (token, outline->code->tokens)
        if (jb_token_among(token, "concept requires consteval") ||
            (jb_token_among(token, "floating_point integral") && jb_token_follows_std(token)))
            return true;
    return false;
}

jb_strings jb_outline_flags(const jb_outline *outline)
{
    jb_strings flags = {0};
    JB_EACH (flag, outline->flags)
        JB_PUSH(outline->code->arena, flags, *flag);
    if (needs_cpp20(outline))
        JB_PUSH(outline->code->arena, flags, "-std=c++20");
    return flags;
}

static void write_build(jb_text *spec, const jb_outline *outline, bool anywhere)
{
    jb_arena *arena = spec->arena;
    if (outline->arch)
        jb_text_printf(spec, "arch: %s\n", outline->arch);
    else if (guess_arch(outline->code))
        jb_text_printf(spec, "arch: %s # guessed from the instructions that the file names\n",
                       jb_outline_arch(outline));
    const char *folder = jb_path_real(arena, jb_path_folder(arena, outline->path));
    jb_flags flags = jb_flags_read(arena, jb_outline_flags(outline), NULL);
    jb_strings items = {0};
    JB_EACH (flag, flags) {
        const char *rest = flag->value && jb_string_starts(flag->value, folder)
                               ? flag->value + strlen(folder)
                               : NULL;
        if (!anywhere && rest && (!*rest || *rest == '/') && jb_flag_has_path(flag))
            flag->value = *rest ? rest + 1 : ".";
        JB_PUSH(arena, items,
                jb_yaml_text(arena, flag->respelled ? jb_flag_text(arena, flag) : flag->written));
    }
    if (items.count > 0)
        jb_text_printf(spec, "flags: [%s]%s\n", jb_strings_join(arena, items, ", "),
                       needs_cpp20(outline) ? " # C++20 is guessed from the file's keywords" : "");
}

static void write_sizes(jb_text *spec, const jb_draft *draft)
{
    enum { MEBI = 1 << 20 };
    jb_text_add(spec, "sizes:\n");
    JB_EACH (size, draft->sizes) {
        bool is_round = size->value % MEBI == 0;
        jb_text_printf(spec, "  %s: %" PRId64 "%s # %s\n", size->name,
                       is_round ? size->value / MEBI : size->value, is_round ? "Mi" : "",
                       size->from_launch ? "as the file launches it" : "a guess");
    }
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
    const char *place = jb_token_place(draft->code, draft->kernel->declaration->head.name),
               *line = strrchr(place, ':');
    const char *file = jb_string_slice(draft->arena, place, line ? (size_t)(line - place) : 0);
    JB_EACH (each, draft->code->declarations) {
        const jb_head *head = &(*each)->head;
        const char *name = jb_token_is_name(head->name) ? head->name->symbol->name : "";
        if (head->kind == JB_DECLARES_FUNCTION && head->has_body && head->parameters &&
            !jb_declaration_is_device(*each) && !(*each)->parent &&
            *each != draft->kernel->declaration &&
            (strcasestr(name, "cpu") || strcasestr(name, "ref") || strcasestr(name, "gold") ||
             strcasestr(name, "host")) &&
            jb_list_split(draft->arena, head->parameters).count == draft->pass.count &&
            jb_string_starts(jb_token_place(draft->code, head->name), file))
            return jb_qualify(draft->arena, (*each)->scope, name);
    }
    return NULL;
}

jb_draft jb_draft_start(const jb_outline *outline, const jb_use *use, jb_stretches given,
                        const char *origin)
{
    jb_arena *arena = outline->code->arena;
    jb_draft draft = {arena,
                      outline->code,
                      outline->kernel,
                      *use,
                      .params = {.arena = arena},
                      .lets = {.arena = arena},
                      .args = {.arena = arena}};
    jb_draft_choose(&draft, given, origin);
    return draft;
}

void jb_draft_finish(jb_draft *draft, const jb_kernel *compiled)
{
    jb_draft_arguments(draft, compiled);
    draft->launch = draft->kernel->is_launcher ? NULL : jb_draft_launch(draft);
}

const char *jb_spec_write(const jb_outline *outline, const jb_draft *draft, bool anywhere)
{
    jb_arena *arena = draft->arena;
    const char *twin = find_cpu_twin(draft), *pass = jb_strings_join(arena, draft->pass, ", "),
               *file = jb_path_name(outline->path);
    if (anywhere)
        file = jb_path_join(arena, jb_path_real(arena, jb_path_folder(arena, outline->path)), file);
    jb_text spec = {.arena = arena};
    jb_text_printf(&spec, "# %s\n# Save this beside the source, and check each guess.\n",
                   jb_kernel_describe(arena, draft->kernel));
    jb_text_printf(&spec, "source: %s\n", jb_yaml_text(arena, file));
    write_function(&spec, draft);
    write_build(&spec, outline, anywhere);
    write_sizes(&spec, draft);
    if (draft->params.length)
        jb_text_printf(&spec, "params:\n%s", draft->params.data);
    if (draft->lets.length)
        jb_text_printf(&spec, "let:\n%s", draft->lets.data);
    if (draft->args.length)
        jb_text_printf(&spec, "%s%s", strstr(draft->args.data, "- {") ? "args:\n" : "",
                       draft->args.data);
    write_symbols(&spec, draft);
    jb_text_printf(&spec, "pass: [%s]\n", pass);
    if (draft->launch)
        jb_text_printf(&spec, "launch:\n%s", draft->launch);
    jb_text_add(&spec, "# Outputs are not checked until each has an 'expect', or there is a "
                       "'reference'.\n");
    if (twin)
        jb_text_printf(&spec, "# reference: {host: %s, pass: [%s]}\n", jb_yaml_scalar(arena, twin),
                       pass);
    return spec.data;
}
