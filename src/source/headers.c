#include "source/headers.h"

#include <string.h>

#include "base/code.h"
#include "base/file.h"
#include "source/standard.h"

static const jb_shape link_shape =
    JB_STRUCT_SHAPE(jb_link, JB_ONE(jb_link, operand, jb_shape_string), JB_PLAIN(jb_link, kind),
                    JB_PLAIN(jb_link, file));

static const jb_shape file_shape = JB_STRUCT_SHAPE(
    jb_source_file, JB_ONE(jb_source_file, path, jb_shape_string),
    JB_ONE(jb_source_file, text, jb_shape_string), JB_ONE(jb_source_file, folder, jb_shape_string),
    JB_PLAIN(jb_source_file, first_line), JB_PLAIN(jb_source_file, original),
    JB_PLAIN(jb_source_file, of_toolkit), JB_MANY(jb_source_file, links, link_shape));

static const jb_shape text_shape =
    JB_STRUCT_SHAPE(jb_named_text, JB_ONE(jb_named_text, name, jb_shape_string),
                    JB_ONE(jb_named_text, text, jb_shape_string));

#define STRINGS(member) JB_MANY(jb_headers, member, jb_shape_string)
const jb_shape jb_headers_shape = JB_STRUCT_SHAPE(
    jb_headers, STRINGS(folders), STRINGS(toolkit_folders), JB_MANY(jb_headers, files, file_shape),
    STRINGS(library_paths), STRINGS(library_macros), STRINGS(library_options),
    JB_MANY(jb_headers, integer_headers, text_shape), JB_PLAIN(jb_headers, incomplete),
    JB_PLAIN(jb_headers, hash));

typedef struct library_file {
    const char *text, *folder;
} library_file;

typedef struct scan {
    jb_headers *headers;
    jb_snapshot *snapshot;
    jb_arena scratch;
    jb_map places, originals; // each gives a file's position
    jb_map libraries, macros, options;
    JB_LIST(library_file) library_queue;
} scan;

size_t jb_operand_length(const char *at)
{
    if (*at != '"' && *at != '<')
        return 0;
    size_t length = strcspn(at + 1, *at == '<' ? ">\n" : "\"\n");
    return at[1 + length] && at[1 + length] != '\n' ? length + 2 : 0;
}

const jb_link *jb_link_find(const jb_source_file *file, const char *at)
{
    size_t length = jb_operand_length(at);
    JB_EACH (link, file->links)
        if (length > 0 && strncmp(link->operand, at, length) == 0)
            return link;
    return NULL;
}

const char *jb_next_tested_operand(const char *at, const char *end)
{
    static const char test[] = "__has_include";
    while (at < end && (at = memmem(at, (size_t)(end - at), test, strlen(test)))) {
        at += strlen(test);
        at += strspn(at, " (");
        if (jb_operand_length(at))
            return at;
    }
    return NULL;
}

static const char *find_in(scan *search, jb_strings folders, const char *name)
{
    JB_EACH (folder, folders) {
        const char *path = jb_path_join(&search->scratch, *folder, name);
        if (jb_snapshot_read(search->snapshot, path))
            return path;
    }
    return NULL;
}

static const char *find_beside(scan *search, const char *folder, const char *name)
{
    return find_in(search, (jb_strings){&folder, folder != NULL, 0}, name);
}

// A link to a file is a file of its own, since its includes start from the link's folder.
static jb_hash place_of(scan *search, const char *path)
{
    jb_arena *scratch = &search->scratch;
    jb_hash place = jb_hash_of_string(jb_path_real(scratch, jb_path_folder(scratch, path)));
    jb_hash_add_string(&place, jb_path_name(path));
    return place;
}

// Gives the position that the key had first.
static int claim(scan *search, jb_map *map, jb_hash key, int position)
{
    if (!jb_map_get(map, key))
        jb_map_put(&search->scratch, map, key, JB_CLONE(&search->scratch, &position));
    return *(const int *)jb_map_get(map, key);
}

static int claim_original(scan *search, const char *path, int position)
{
    return claim(search, &search->originals,
                 jb_hash_of_string(jb_path_real(&search->scratch, path)), position);
}

static const char *take_text(scan *search, const char *path)
{
    const jb_snapshot_file *file = jb_snapshot_read(search->snapshot, path);
    jb_hash_add_string(&search->headers->hash, path);
    jb_hash_add_hash(&search->headers->hash, file->hash);
    search->headers->incomplete |= !file->text;
    return file->text;
}

static int add_file(scan *search, const char *path, bool of_toolkit)
{
    jb_arena *arena = search->snapshot->arena;
    const char *text = take_text(search, path);
    if (!text)
        return -1;
    int next = (int)search->headers->files.count,
        position = claim(search, &search->places, place_of(search, path), next);
    if (position == next)
        JB_PUSH(arena, search->headers->files,
                (jb_source_file){jb_string_copy(arena, path), text, jb_path_folder(arena, path), 1,
                                 claim_original(search, path, next), of_toolkit});
    return position;
}

static bool is_new(scan *search, jb_map *map, jb_hash key)
{
    bool seen = jb_map_get(map, key);
    jb_map_put(&search->scratch, map, key, search);
    return !seen;
}

// A library is read by the compiler from where it lies.
static bool add_library(scan *search, const char *beside, const char *name)
{
    jb_arena *arena = search->snapshot->arena;
    jb_headers *headers = search->headers;
    const char *path = find_beside(search, beside, name);
    if (!path && !jb_header_is_standard(name))
        path = find_in(search, headers->folders, name);
    path = path ? path : find_in(search, headers->toolkit_folders, name);
    const void *file = path ? jb_snapshot_read(search->snapshot, path) : NULL;
    if (!file || !is_new(search, &search->libraries, jb_hash_of(&file, sizeof file)))
        return file;
    const char *text = take_text(search, path);
    if (!text)
        return true;
    if (!jb_header_is_in(&search->scratch, headers->toolkit_folders, path))
        JB_PUSH(arena, headers->library_paths, jb_string_copy(arena, path));
    const char *retyped = jb_standard_retype_integers(arena, name, text);
    if (retyped)
        JB_PUSH(arena, headers->integer_headers,
                (jb_named_text){jb_string_copy(arena, name), retyped});
    JB_PUSH(&search->scratch, search->library_queue,
            (library_file){text, jb_path_folder(&search->scratch, path)});
    return true;
}

static void add_name(scan *search, jb_map *seen, jb_strings *names, const char *at, size_t length)
{
    jb_arena *arena = search->snapshot->arena;
    if (is_new(search, seen, jb_hash_of(at, length)))
        JB_PUSH(arena, *names, jb_string_slice(arena, at, length));
}

static bool is_include(const jb_directive *line)
{
    return jb_directive_is(line, "include") || jb_directive_is(line, "include_next");
}

static void scan_library(scan *search, library_file file)
{
    jb_headers *headers = search->headers;
    for (jb_directive line = {.end = file.text}; jb_code_next_directive(line.end, &line);) {
        const char *at = line.argument;
        size_t length = jb_operand_length(at);
        if (is_include(&line) && length > 0)
            add_library(search, *at == '"' ? file.folder : NULL,
                        jb_string_slice(&search->scratch, at + 1, length - 2));
        else if (jb_directive_is(&line, "define"))
            add_name(search, &search->macros, &headers->library_macros, at, jb_name_length(at));
        else if (jb_string_starts(line.name, "if") || jb_string_starts(line.name, "elif"))
            for (; (at = jb_code_next_name(at, &length)) && at < line.end; at += length)
                add_name(search, &search->options, &headers->library_options, at, length);
    }
}

// The flags may name the toolkit's folders too, and a library may lie among the user's.
static const char *find_own(scan *search, const jb_source_file *from, const char *name, bool quoted)
{
    const jb_headers *headers = search->headers;
    if (from->of_toolkit || (!quoted && jb_header_is_standard(name)) ||
        jb_header_is_library_anywhere(name))
        return NULL;
    const char *own = find_beside(search, quoted ? from->folder : NULL, name);
    own = own ? own : find_in(search, headers->folders, name);
    if (own && *name == '/') // every folder would seem to have it
        return jb_header_is_in(&search->scratch, headers->toolkit_folders, own) ? NULL : own;
    const char *toolkits = own ? find_in(search, headers->toolkit_folders, name) : NULL;
    return toolkits && (strchr(name, '/') || jb_file_same(own, toolkits)) ? NULL : own;
}

static jb_link follow(scan *search, jb_source_file from, const char *at)
{
    size_t length = jb_operand_length(at);
    const char *name = jb_string_slice(&search->scratch, at + 1, length - 2),
               *path = find_own(search, &from, name, *at == '"');
    jb_link link = {jb_string_slice(search->snapshot->arena, at, length), JB_HEADER_OWN, -1};
    if (path) {
        link.file = add_file(search, path, false);
        return link;
    }
    link.kind = jb_header_classify(name);
    if (link.kind == JB_HEADER_HOST_TYPES || link.kind == JB_HEADER_MISSING) {
        path = find_in(search, search->headers->toolkit_folders, name);
        if (!path)
            link.kind = JB_HEADER_MISSING;
        else if (link.kind == JB_HEADER_MISSING)
            link.kind = JB_HEADER_HOST;
        else
            link.file = add_file(search, path, true);
    } else if (link.kind != JB_HEADER_HOST && link.kind != JB_HEADER_STANDARD) {
        add_library(search, *at == '"' ? from.folder : NULL, name);
    }
    return link;
}

static void add_link(scan *search, size_t position, const char *operand)
{
    jb_headers *headers = search->headers;
    if (jb_link_find(&headers->files.items[position], operand))
        return;
    jb_link link = follow(search, headers->files.items[position], operand);
    JB_PUSH(search->snapshot->arena, headers->files.items[position].links, link);
}

static void add_stand_ins(scan *search, const char *text)
{
    jb_strings names = jb_standard_headers_for(&search->scratch, text);
    JB_EACH (name, names)
        add_library(search, NULL, *name);
}

static void scan_file(scan *search, size_t position)
{
    jb_source_file file = search->headers->files.items[position];
    const char *text = file.text;
    if (file.folder && !file.of_toolkit) // those of the tool's own code are in `tool_code`
        add_stand_ins(search, text);
    for (jb_directive line = {.end = text}; jb_code_next_directive(line.end, &line);) {
        if (jb_directive_is(&line, "include") && jb_operand_length(line.argument))
            add_link(search, position, line.argument);
        else if (is_include(&line))
            search->headers->incomplete = true;
        for (const char *at = line.argument; (at = jb_next_tested_operand(at, line.end));)
            add_link(search, position, at);
    }
}

static void finish(scan *search, size_t first_unread)
{
    for (size_t i = first_unread; i < search->headers->files.count; i++)
        scan_file(search, i);
    for (size_t i = 0; i < search->library_queue.count; i++)
        scan_library(search, search->library_queue.items[i]);
    jb_arena_free(&search->scratch);
}

void jb_headers_scan(jb_headers *headers, jb_snapshot *snapshot, const char *tool_code)
{
    scan search = {headers, snapshot};
    scan_library(&search, (library_file){tool_code, NULL});
    finish(&search, 0);
}

jb_link jb_headers_add(jb_headers *headers, jb_snapshot *snapshot, int from, const char *operand)
{
    scan search = {headers, snapshot};
    size_t known = headers->files.count;
    for (int i = JB_FILE_SOURCE + 1; i < (int)known; i++) {
        claim(&search, &search.places, place_of(&search, headers->files.items[i].path), i);
        claim_original(&search, headers->files.items[i].path, i);
    }
    JB_EACH (header, headers->integer_headers) {
        const char *path = find_in(&search, headers->toolkit_folders, header->name);
        const void *file = path ? jb_snapshot_read(snapshot, path) : NULL;
        is_new(&search, &search.libraries, jb_hash_of(&file, sizeof file));
    }
    add_link(&search, (size_t)from, operand);
    finish(&search, known);
    return *jb_link_find(&headers->files.items[from], operand);
}

jb_strings jb_headers_paths(jb_arena *arena, const jb_headers *headers)
{
    jb_strings paths = {0};
    for (size_t i = JB_FILE_SOURCE + 1; i < headers->files.count; i++)
        if (!headers->files.items[i].of_toolkit)
            JB_PUSH(arena, paths, headers->files.items[i].path);
    return paths;
}

bool jb_headers_have(const jb_headers *headers, jb_header_kind kind)
{
    JB_EACH (file, headers->files)
        JB_EACH (link, file->links)
            if (link->kind == kind && (!file->of_toolkit || kind == JB_HEADER_LIBRARY))
                return true;
    return false;
}
