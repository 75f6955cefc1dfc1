#include "compile/scan.h"

#include <string.h>

#include "base/code.h"
#include "base/file.h"
#include "compile/flags.h"
#include "source/standard.h"

jb_strings jb_request_header_folders(jb_arena *arena, const jb_request *request)
{
    jb_flags flags = jb_request_flags(arena, request);
    jb_strings folders = {0}, of_system = {0};
    if (request->source.folder)
        JB_PUSH(arena, folders, request->source.folder);
    JB_EACH (flag, flags)
        if (flag->value && strcmp(flag->name, "-I") == 0)
            JB_PUSH(arena, folders, jb_string_copy(arena, flag->value));
        else if (flag->value && strcmp(flag->name, "-isystem") == 0)
            JB_PUSH(arena, of_system, jb_string_copy(arena, flag->value));
    JB_EACH (folder, request->include)
        JB_PUSH(arena, folders, *folder);
    JB_EACH (folder, of_system)
        JB_PUSH(arena, folders, *folder);
    return folders;
}

static const char *include_first_files(jb_arena *arena, const jb_request *request)
{
    jb_flags flags = jb_request_flags(arena, request);
    jb_text lines = {.arena = arena};
    JB_EACH (flag, flags) {
        if (!flag->value || strcmp(flag->name, "-include") != 0)
            continue;
        const char *path = flag->value;
        if (jb_file_exists(path))
            path = jb_path_join(arena, jb_path_real(arena, jb_path_folder(arena, path)),
                                jb_path_name(path));
        jb_text_printf(&lines, strchr(path, '"') ? "#include <%s>\n" : "#include \"%s\"\n", path);
    }
    return jb_text_string(&lines);
}

// The #include lines that the tool's own code has or leads to. That code differs from build to
// build, but these seldom do.
static const char *list_tool_includes(jb_arena *arena, const jb_request *request)
{
    const char *code = request->source.folder ? request->appendix : request->source.text;
    jb_text lines = {.arena = arena};
    for (jb_directive line = {.end = code}; code && jb_code_next_directive(line.end, &line);)
        if (jb_directive_is(&line, "include"))
            jb_text_printf(&lines, "%.*s\n", (int)(line.end - line.start), line.start);
    jb_strings stand_ins =
        jb_standard_headers_for(arena, code && jb_code_mentions(code, "std") ? code : "");
    JB_EACH (header, stand_ins)
        jb_text_printf(&lines, "#include <%s>\n", *header);
    return jb_text_string(&lines);
}

jb_hash jb_scan_question(const jb_request *request)
{
    jb_arena scratch = {0};
    jb_hash hash = request->source.folder ? request->source.hash : (jb_hash){0};
    jb_hash_add_strings(&hash, jb_request_header_folders(&scratch, request));
    jb_hash_add_string(&hash, include_first_files(&scratch, request));
    jb_hash_add_string(&hash, list_tool_includes(&scratch, request));
    jb_arena_free(&scratch);
    return hash;
}

static jb_source_file file_of(const jb_source *source)
{
    return (jb_source_file){source->path, source->text, source->folder, source->first_line,
                            JB_FILE_SOURCE};
}

jb_headers jb_scan_request(jb_snapshot *snapshot, const jb_toolkit *toolkit,
                           const jb_request *request)
{
    jb_arena *arena = snapshot->arena;
    jb_headers headers = {jb_request_header_folders(arena, request), toolkit->include};
    JB_PUSH(arena, headers.files,
            (jb_source_file){"-include", include_first_files(arena, request), NULL, 1});
    JB_PUSH(arena, headers.files, file_of(&request->source));
    jb_headers_scan(&headers, snapshot, list_tool_includes(arena, request));
    return headers;
}

jb_headers jb_scan_adopt(jb_arena *arena, const jb_headers *headers, const jb_request *request)
{
    jb_headers own = *headers;
    own.files.items =
        jb_arena_copy(arena, headers->files.items, headers->files.count * sizeof(jb_source_file));
    own.files.capacity = own.files.count;
    jb_source_file *source = &own.files.items[JB_FILE_SOURCE];
    source->path = request->source.path;
    source->text = request->source.text;
    source->first_line = request->source.first_line;
    return own;
}

jb_strings jb_request_headers(jb_arena *arena, const jb_request *request)
{
    jb_headers headers = jb_scan_request(&(jb_snapshot){arena}, &(jb_toolkit){0}, request);
    jb_strings paths = jb_headers_paths(arena, &headers);
    JB_EACH (path, headers.library_paths)
        JB_PUSH(arena, paths, *path);
    return paths;
}
