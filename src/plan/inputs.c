#include "plan/inputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "plan/foreign.h"
#include "spec/characters.h"

enum { LARGEST_SOURCE = 64 << 20 };
enum { KEY_SOURCE, KEY_DATA, KEY_BINARY };

static jb_hash key_for(int kind, const char *path)
{
    jb_hash key = jb_hash_of_string(path);
    jb_hash_add_int(&key, kind);
    return key;
}

static void remember(jb_inputs *inputs, int kind, const char *path, const void *entry)
{
    jb_map_put(inputs->arena, &inputs->seen, key_for(kind, path), (void *)entry);
    JB_PUSH(inputs->arena, inputs->paths, path);
}

static bool refuse_missing(jb_arena *arena, const char *path, const char *cause, jb_place place,
                           jb_error *error)
{
    jb_error_set_at(error, place, "%s", cause);
    if (jb_file_exists(path) || jb_folder_exists(path))
        return JB_HINT(error, "name a file that you can read");
    size_t offset;
    const jb_lookalike *lookalike =
        jb_lookalike_find(jb_path_name(path), strlen(jb_path_name(path)), &offset);
    if (lookalike)
        return JB_HINT(error, "the name has %s (U+%04X); replace it with %s", lookalike->name,
                       lookalike->code_point, lookalike->ascii);
    if (strchr(path, '\\') || strstr(path, "~/"))
        return JB_HINT(error,
                       "write paths with /, from the spec's folder or the root; ~ is not expanded");
    jb_strings neighbours = jb_folder_match(arena, jb_path_folder(arena, path), "*");
    JB_EACH (neighbour, neighbours)
        *neighbour = jb_path_name(*neighbour);
    const char *nearest = jb_string_nearest(jb_path_name(path), neighbours);
    return nearest ? JB_HINT(error, "did you mean '%s'?", nearest)
                   : place.document && JB_HINT(error, "paths are relative to the spec");
}

bool jb_inputs_source(jb_inputs *inputs, const char *path, jb_place place, const jb_source **result,
                      jb_error *error)
{
    *result = jb_map_get(&inputs->seen, key_for(KEY_SOURCE, path));
    if (*result)
        return true;
    jb_arena *arena = inputs->arena;
    jb_bytes raw;
    if (!jb_file_read(arena, path, LARGEST_SOURCE, &raw, error))
        return refuse_missing(arena, path, jb_string_copy(arena, error->message), place, error);
    jb_bytes text = jb_characters_decode(arena, raw);
    if (strlen(text.data) != text.size)
        return JB_REFUSE(error, place, "name the .cu file", "%s is not text: it has a zero byte",
                         path);
    jb_source source = {jb_string_copy(arena, path), jb_path_folder(arena, path), text.data, 1,
                        jb_hash_of(text.data, text.size)};
    *result = JB_CLONE(arena, &source);
    remember(inputs, KEY_SOURCE, source.path, *result);
    return true;
}

const jb_source *jb_inputs_inline_code(jb_inputs *inputs, const jb_spec *spec, const jb_node *code)
{
    jb_hash key = {0};
    jb_hash_add_int(&key, (intptr_t)code);
    jb_source *source = jb_map_get(&inputs->seen, key);
    if (!source) {
        source = JB_NEW(inputs->arena, jb_source);
        *source = (jb_source){spec->document->path, spec->folder, code->text,
                              jb_node_place_within(code, 0).line, jb_hash_of_string(code->text)};
        jb_map_put(inputs->arena, &inputs->seen, key, source);
    }
    return source;
}

bool jb_inputs_binary(jb_inputs *inputs, const char *path, jb_place place, jb_hash *identity,
                      jb_error *error)
{
    jb_arena *arena = inputs->arena;
    jb_hash *known = jb_map_get(&inputs->seen, key_for(KEY_BINARY, path));
    if (!known) {
        if (!jb_file_exists(path) || jb_file_is_special(path))
            return refuse_missing(arena, path, jb_string_printf(arena, "there is no file %s", path),
                                  place, error);
        jb_file_add_identity(known = JB_NEW(arena, jb_hash), path);
        remember(inputs, KEY_BINARY, jb_string_copy(arena, path), known);
    }
    jb_hash_add_hash(identity, *known);
    return true;
}

static bool read_start(jb_arena *arena, jb_data_file *file, jb_bytes *start)
{
    struct stat status;
    FILE *stream = fopen(file->path, "rbe");
    if (!stream)
        return false;
    char *bytes = jb_arena_alloc(arena, JB_NPY_MOST_HEADER_BYTES, 1);
    *start = (jb_bytes){bytes, fread(bytes, 1, JB_NPY_MOST_HEADER_BYTES, stream)};
    bool ok = !ferror(stream) && fstat(fileno(stream), &status) == 0;
    file->size = ok ? status.st_size : 0;
    return fclose(stream) == 0 && ok;
}

bool jb_inputs_data(jb_inputs *inputs, const char *path, jb_place place,
                    const jb_data_file **result, jb_error *error)
{
    *result = jb_map_get(&inputs->seen, key_for(KEY_DATA, path));
    if (*result)
        return true;
    jb_arena *arena = inputs->arena;
    jb_data_file *file = JB_NEW(arena, jb_data_file);
    file->path = jb_string_copy(arena, path);
    jb_bytes start;
    if (jb_file_is_special(path))
        return JB_REFUSE(error, place, "save the data to a file first", "%s is not a regular file",
                         path);
    if (!read_start(arena, file, &start))
        return refuse_missing(arena, path,
                              jb_string_printf(arena, "cannot read %s: %s", path, strerror(errno)),
                              place, error);
    const char *format = jb_npy_has_magic(start) ? NULL : jb_foreign_format(path, start);
    if (format)
        return JB_REFUSE(error, place,
                         "save the array with numpy.save; for the file's own bytes, save "
                         "numpy.fromfile(FILE, 'u1')",
                         "%s is neither a .npy file nor raw data: it is %s", path, format);
    if (jb_npy_has_magic(start) || jb_string_ends(path, ".npy")) {
        file->npy = JB_NEW(arena, jb_npy_header);
        if (!jb_npy_parse(arena, start, file->npy, error))
            return JB_REFUSE(error, place, "save it again with numpy.save", "cannot read %s: %s",
                             path, error->message);
        file->offset = (int64_t)file->npy->data_offset;
        file->size -= file->offset;
    }
    jb_file_add_identity(&file->identity, path);
    remember(inputs, KEY_DATA, file->path, file);
    *result = file;
    return true;
}
