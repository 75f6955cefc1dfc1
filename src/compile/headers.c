#include "compile/headers.h"

#include <string.h>

#include "base/code.h"
#include "base/file.h"
#include "compile/flags.h"
#include "source/standard.h"
#include "spec/characters.h"

enum { LARGEST_HEADER = 256 << 20 };

typedef struct pending {
    const char *text, *folder;
    bool own;
} pending;

typedef struct scan {
    jb_arena *arena, scratch;
    const jb_toolkit *toolkit;
    jb_strings own_folders;
    jb_map seen;
    JB_LIST(pending) queue;
    jb_headers headers;
} scan;

static bool is_new(scan *search, const char *path)
{
    jb_hash key = jb_hash_of_string(path);
    bool seen = jb_map_get(&search->seen, key);
    jb_map_put(&search->scratch, &search->seen, key, search);
    return !seen;
}

static void try_folder(scan *search, const char *folder, const char *name, bool own)
{
    jb_arena *scratch = &search->scratch;
    const char *path = jb_path_join(scratch, folder, name);
    if (!is_new(search, path) || !jb_file_exists(path))
        return;
    const char *real = jb_path_real(scratch, path);
    if (strcmp(real, path) != 0 && !is_new(search, real))
        return;
    if (own) {
        JB_PUSH(search->arena, search->headers.own, jb_string_copy(search->arena, path));
        jb_file_add_identity(&search->headers.own_identity, path);
    }
    jb_bytes raw;
    jb_error ignored; // the compiler will say so, if it needs the file
    if (jb_file_is_special(path) || !jb_file_read(scratch, path, LARGEST_HEADER, &raw, &ignored)) {
        search->headers.complete = false;
        return;
    }
    jb_hash_add_string(&search->headers.hash, path);
    jb_hash_add(&search->headers.hash, raw.data, raw.size);
    search->headers.toolkit_bytes += own ? 0 : raw.size;
    JB_PUSH(scratch, search->queue,
            (pending){own ? jb_characters_decode(scratch, raw).data : raw.data,
                      jb_path_folder(scratch, path), own});
}

static void follow(scan *search, pending from, const char *name)
{
    if (from.folder)
        try_folder(search, from.folder, name, from.own);
    JB_EACH (folder, search->own_folders)
        try_folder(search, *folder, name, true);
    JB_EACH (folder, search->toolkit->include)
        try_folder(search, *folder, name, false);
}

static void follow_operand(scan *search, pending from, const char *at)
{
    if (*at == '"' || *at == '<')
        follow(search, from,
               jb_string_slice(&search->scratch, at + 1,
                               strcspn(at + 1, *at == '<' ? ">\n" : "\"\n")));
    else if (from.own)
        search->headers.complete = false;
}

static void scan_text(scan *search, pending file)
{
    static const char test[] = "__has_include";
    jb_strings standins = jb_standard_headers_for(&search->scratch, file.own ? file.text : "");
    JB_EACH (name, standins)
        follow(search, (pending){0}, *name);
    jb_directive directive = {.end = file.text};
    while (jb_code_next_directive(directive.end, &directive)) {
        if (jb_directive_is(&directive, "include") || jb_directive_is(&directive, "include_next"))
            follow_operand(search, file, directive.argument);
        for (const char *at = directive.argument;
             file.own && at < directive.end &&
             (at = memmem(at, (size_t)(directive.end - at), test, strlen(test)));) {
            at += strlen(test);
            if (at[strspn(at, " ")] == '(')
                follow_operand(search, file, at + strspn(at, " ("));
        }
    }
}

static bool includes_first(const jb_flag *flag)
{
    return flag->value && strcmp(flag->name, "-include") == 0;
}

// The tool's own code differs from build to build only below its directives.
static void add_includes(jb_hash *hash, const char *text)
{
    for (jb_directive directive = {.end = text}; jb_code_next_directive(directive.end, &directive);)
        if (jb_directive_is(&directive, "include"))
            jb_hash_add(hash, directive.start, (size_t)(directive.end - directive.start));
}

jb_hash jb_headers_question(const jb_request *request)
{
    jb_arena scratch = {0};
    jb_flags flags = jb_flags_read(&scratch, request->flags, request->flags_folder);
    jb_hash hash = request->source.folder ? request->source.hash : (jb_hash){0};
    add_includes(&hash, request->source.folder ? "" : request->source.text);
    add_includes(&hash, request->appendix ? request->appendix : "");
    jb_hash_add_strings(&hash, jb_request_header_folders(&scratch, request, flags));
    JB_EACH (flag, flags)
        if (includes_first(flag))
            jb_hash_add_string(&hash, flag->value);
    jb_arena_free(&scratch);
    return hash;
}

jb_headers jb_headers_scan(jb_arena *arena, const jb_toolkit *toolkit, const jb_request *request)
{
    scan search = {.arena = arena, .toolkit = toolkit, .headers.complete = true};
    jb_flags flags = jb_flags_read(&search.scratch, request->flags, request->flags_folder);
    search.own_folders = jb_request_header_folders(&search.scratch, request, flags);
    JB_EACH (flag, flags)
        if (includes_first(flag))
            follow(&search, (pending){.folder = ".", .own = true}, flag->value);
    scan_text(&search, (pending){request->source.text, request->source.folder, true});
    scan_text(&search, (pending){request->appendix ? request->appendix : "", NULL, true});
    for (size_t i = 0; i < search.queue.count; i++)
        scan_text(&search, search.queue.items[i]);
    jb_arena_free(&search.scratch);
    return search.headers;
}

bool jb_headers_unchanged(const jb_headers *headers)
{
    jb_hash identity = {0};
    JB_EACH (path, headers->own)
        jb_file_add_identity(&identity, *path);
    return jb_hash_equal(identity, headers->own_identity);
}
