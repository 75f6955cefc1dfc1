#include "source/snapshot.h"

#include "base/file.h"
#include "spec/characters.h"

enum { LARGEST_FILE = 256 << 20 };

static jb_snapshot_file read_now(jb_arena *arena, const char *path)
{
    jb_snapshot_file file = {0};
    jb_arena scratch = {0};
    jb_bytes raw;
    jb_error ignored; // the compiler will say so, if it needs the file
    jb_file_add_identity(&file.identity, path);
    if (!jb_file_is_special(path) && jb_file_read(&scratch, path, LARGEST_FILE, &raw, &ignored)) {
        file.text = jb_characters_decode(arena, raw).data;
        file.hash = jb_hash_of_string(file.text);
    }
    jb_arena_free(&scratch);
    return file;
}

const jb_snapshot_file *jb_snapshot_read(jb_snapshot *snapshot, const char *path)
{
    static jb_snapshot_file absent;
    jb_hash key = jb_hash_of_string(path);
    jb_snapshot_file *file = jb_map_get(&snapshot->files, key);
    if (file)
        return file == &absent ? NULL : file;
    if (!jb_file_exists(path)) {
        jb_map_put(snapshot->arena, &snapshot->files, key, &absent);
        return NULL;
    }
    jb_hash real = jb_hash_of_string(jb_path_real(snapshot->arena, path));
    file = jb_map_get(&snapshot->files, real);
    if (!file || file == &absent) {
        file = JB_NEW(snapshot->arena, jb_snapshot_file);
        *file = read_now(snapshot->arena, path);
        jb_map_put(snapshot->arena, &snapshot->files, real, file);
    }
    jb_map_put(snapshot->arena, &snapshot->files, key, file);
    return file;
}

jb_hash jb_snapshot_hash(jb_snapshot *snapshot, jb_strings paths)
{
    jb_hash hash = {0};
    JB_EACH (path, paths) {
        const jb_snapshot_file *file = jb_snapshot_read(snapshot, *path);
        jb_hash_add_string(&hash, *path);
        jb_hash_add_hash(&hash, file ? file->hash : (jb_hash){0});
    }
    return hash;
}

static bool has_changed(const jb_snapshot_file *file, const char *path)
{
    jb_hash identity = {0};
    jb_file_add_identity(&identity, path);
    if (jb_hash_equal(identity, file->identity))
        return false;
    jb_arena scratch = {0};
    bool same = jb_hash_equal(read_now(&scratch, path).hash, file->hash);
    jb_arena_free(&scratch);
    return !same;
}

const char *jb_snapshot_find_changed(jb_snapshot *snapshot, jb_strings paths)
{
    JB_EACH (path, paths) {
        const jb_snapshot_file *file = jb_snapshot_read(snapshot, *path);
        if (file && has_changed(file, *path))
            return *path;
    }
    return NULL;
}
