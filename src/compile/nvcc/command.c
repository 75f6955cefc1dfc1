#include "compile/nvcc/command.h"

#include <string.h>

#include "base/file.h"
#include "compile/flags.h"

typedef struct builder {
    jb_arena *arena;
    const char *folder;
    jb_strings *options; // as a user would give them
    jb_strings arguments;
    jb_text response; // options for the host compiler, which preprocesses for both sides
} builder;

static void add_argument(builder *build, const char *argument)
{
    JB_PUSH(build->arena, build->arguments, argument);
}

static void add_option(builder *build, const char *option)
{
    JB_PUSH(build->arena, *build->options, option);
    add_argument(build, option);
}

static void add_response(builder *build, const char *name, const char *value)
{
    jb_text_add(&build->response, name);
    for (; *value; value++) {
        jb_text_append(&build->response, "\\", strchr(" \t\n\r\v\f'\"\\", *value) != NULL);
        jb_text_append(&build->response, value, 1);
    }
    jb_text_add(&build->response, "\n");
}

static void add_flag(builder *build, const jb_flag *flag)
{
    static const char *const for_preprocessor[] = {"-D", "-U", "-I", "-isystem", "-L", NULL};
    const char *text = jb_flag_text(build->arena, flag);
    JB_PUSH(build->arena, *build->options, text);
    // The source has the files that -include names in it already.
    if (flag->value && jb_strings_find(jb_strings_of(for_preprocessor), flag->name) >= 0)
        add_response(build, flag->name, jb_flag_plain_value(build->arena, flag));
    else if (!flag->value || strcmp(flag->name, "-include") != 0)
        add_argument(build, text);
}

static void add_include_folder(builder *build, const char *folder)
{
    add_flag(build, &(jb_flag){.name = "-I", .value = folder});
}

// nvcc adds these variables' flags to every command, which would change the code unseen. Only the
// host compiler is taken from them, because conda names it there.
static void add_host_compiler(builder *build)
{
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    for (size_t i = 0; i < JB_COUNT(variables); i++) {
        const char *text = jb_environment_get(variables[i]);
        jb_flags flags =
            jb_flags_read(build->arena, jb_string_split(build->arena, text ? text : "", ' '), NULL);
        JB_EACH (flag, flags)
            if (strcmp(flag->name, "-ccbin") == 0 ||
                strcmp(flag->name, "-allow-unsupported-compiler") == 0)
                add_flag(build, flag);
    }
}

static bool save(builder *build, const char *name, const char *text, const char **path,
                 jb_error *error)
{
    *path = jb_string_printf(build->arena, "%s/" JB_NVCC_STEM "%s", build->folder, name);
    return jb_file_write(*path, (jb_bytes){text, strlen(text)}, error);
}

// The loader need not know the toolkit, so the library says where those that it needs are.
static void add_library_folder(builder *build, const char *folder)
{
    folder = jb_path_real(build->arena, folder);
    add_response(build, "-L", folder);
    add_response(build, "-Xlinker -rpath -Xlinker ", folder);
}

// NVIDIA's Python packages have a library only under its versioned name. NULL if it is not there.
static const char *find_in_toolkit(jb_arena *arena, const jb_toolkit *toolkit, const char *name)
{
    static const char *const folders[] = {"lib64", "lib", "targets/*/lib", "*/lib"};
    const char *root =
        jb_path_join(arena, jb_path_folder(arena, jb_path_real(arena, toolkit->nvcc)), "..");
    for (size_t i = 0; i < JB_COUNT(folders); i++) {
        jb_strings found =
            jb_folder_match(arena, root, jb_string_printf(arena, "%s/lib%s.so*", folders[i], name));
        if (found.count > 0)
            return found.items[0];
    }
    return NULL;
}

static void add_library(builder *build, const jb_compile_order *order, const char *library,
                        jb_binary *binary)
{
    jb_arena *arena = build->arena;
    const char *own = jb_path_join(arena, order->request.flags_folder, library);
    bool is_path = strchr(library, '/') || (strchr(library, '.') && jb_file_exists(own));
    const char *path = is_path ? own : find_in_toolkit(arena, &order->toolkit, library);
    if (is_path)
        JB_PUSH(arena, binary->dependencies, path);
    if (path)
        add_library_folder(build, jb_path_folder(arena, path));
    add_option(build, path ? jb_string_printf(arena, "-l:%s", jb_path_name(path))
                           : jb_string_printf(arena, "-l%s", library));
}

// Only the entries are exported, so the linker drops `main` and whatever else the functions don't
// need, with the libraries that those would.
static bool aim_at_host(builder *build, const jb_compile_order *order, jb_binary *binary,
                        jb_error *error)
{
    const jb_request *request = &order->request;
    const char *exports;
    jb_arch arch = jb_arch_make(request->arch.capability, request->arch.suffix, true);
    if (!save(build, ".map", "{ global: " JB_HOST_ENTRY "*; jitbench_export_*; local: *; };\n",
              &exports, error))
        return false;
    add_option(build, "-shared");
    add_option(build, jb_string_printf(build->arena, "-gencode=arch=%s,code=%s", arch.name,
                                       request->calls_gpu ? request->arch.name : arch.name));
    add_option(build, "-Xcompiler=-fPIC,-O2,-ffunction-sections,-fdata-sections");
    add_argument(build, jb_string_printf(
                            build->arena,
                            "-Xlinker=--gc-sections,--no-undefined,--version-script=%s", exports));
    JB_EACH (library, request->link)
        add_library(build, order, *library, binary);
    if (order->toolkit.nvrtc)
        add_library_folder(build, jb_path_folder(build->arena, order->toolkit.nvrtc));
    return true;
}

// Gives the ending of the output's name.
static const char *aim_at_device(builder *build, const jb_request *request, jb_nvcc_goal goal)
{
    const char *ending = request->arch.ptx ? "ptx" : "cubin";
    bool lists = goal == JB_NVCC_LISTING;
    add_option(build, lists ? "-E" : jb_string_printf(build->arena, "-%s", ending));
    add_option(build, jb_string_printf(build->arena, "-arch=%s", request->arch.name));
    if (lists)
        jb_text_add(&build->response, "-dD -dI\n");
    return lists ? "ii" : ending;
}

static bool add_files(builder *build, jb_mirror mirror, const char *output, jb_error *error)
{
    const char *source, *response;
    JB_EACH (header, mirror.headers)
        if (!jb_file_write(jb_path_join(build->arena, build->folder, header->name),
                           (jb_bytes){header->text, strlen(header->text)}, error))
            return false;
    if (!save(build, ".cu", mirror.source, &source, error) ||
        !save(build, ".options", jb_text_string(&build->response), &response, error))
        return false;
    const char *const rest[] = {jb_string_printf(build->arena, "-Xcompiler=@%s", response),
                                "--keep",
                                "--keep-dir",
                                build->folder,
                                "-o",
                                output,
                                source};
    for (size_t i = 0; i < JB_COUNT(rest); i++)
        add_argument(build, rest[i]);
    return true;
}

static jb_strings choose_environment(jb_arena *arena, const char *folder)
{
    static const char *const settings[] = {
        "NVCC_PREPEND_FLAGS=", "NVCC_APPEND_FLAGS=", "PTXAS_FLAGS=", "CUDAFE_FLAGS=", "LC_ALL=C"};
    jb_strings environment = {0};
    for (size_t i = 0; i < JB_COUNT(settings); i++)
        JB_PUSH(arena, environment, settings[i]);
    JB_PUSH(arena, environment, jb_string_printf(arena, "TMPDIR=%s", folder));
    return environment;
}

bool jb_nvcc_command_make(jb_arena *arena, const jb_compile_order *order, const char *folder,
                          jb_nvcc_goal goal, jb_mirror source, jb_binary *binary,
                          jb_nvcc_command *command, jb_error *error)
{
    const jb_request *request = &order->request;
    builder build = {arena, folder, &binary->options, {0}, {.arena = arena}};
    add_argument(&build, order->toolkit.nvcc);
    const char *ending = "so";
    if (goal != JB_NVCC_LIBRARY)
        ending = aim_at_device(&build, request, goal);
    else if (!aim_at_host(&build, order, binary, error))
        return false;
    add_host_compiler(&build);
    if (request->source.folder)
        add_include_folder(&build, request->source.folder);
    jb_flags flags = jb_flags_for_nvcc(arena, jb_request_flags(arena, request), &binary->notes);
    JB_EACH (flag, flags)
        add_flag(&build, flag);
    JB_EACH (include, request->include)
        add_include_folder(&build, *include);
    // The log is the only record of spills.
    if (goal == JB_NVCC_KERNELS && !request->arch.ptx &&
        jb_strings_find(binary->options, "-Xptxas=-v") < 0)
        add_option(&build, "-Xptxas=-v");

    command->output = jb_string_printf(arena, "%s/" JB_NVCC_STEM ".%s", folder, ending);
    if (!add_files(&build, source, command->output, error))
        return false;
    command->program = (jb_program){.arguments = build.arguments,
                                    .environment = choose_environment(arena, folder)};
    return true;
}
