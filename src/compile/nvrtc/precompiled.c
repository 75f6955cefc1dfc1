#include "compile/nvrtc/precompiled.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include "base/file.h"
#include "base/text.h"

// Making one costs about as much as reading the headers again.
enum { USES_THAT_PAY = 2, MOST_MADE = 4, MOST_WATCHED = 64 };

// This worker's history.
static struct {
    struct sighting {
        jb_hash key;
        size_t count;
        bool made;
    } seen[MOST_WATCHED];
    size_t seen_count, made_count;
} history;

// NVRTC maps its file, so running out of room would kill the worker. Others are writing theirs too.
static bool has_room(const char *folder)
{
    const double ample_bytes = 4e9;
    struct statvfs disk;
    struct rlimit file_size;
    return statvfs(folder, &disk) == 0 &&
           (double)disk.f_bavail * (double)disk.f_frsize > ample_bytes &&
           getrlimit(RLIMIT_FSIZE, &file_size) == 0 && (double)file_size.rlim_cur > ample_bytes;
}

// NULL once the table is full.
static struct sighting *find_sighting(jb_hash key)
{
    for (size_t i = 0; i < history.seen_count; i++)
        if (jb_hash_equal(history.seen[i].key, key))
            return &history.seen[i];
    if (history.seen_count == MOST_WATCHED)
        return NULL;
    history.seen[history.seen_count].key = key;
    return &history.seen[history.seen_count++];
}

jb_strings jb_precompiled_options(jb_arena *arena, const jb_compile_order *order,
                                  const char *libraries, jb_strings options)
{
    jb_strings added = {0};
    jb_hash key = jb_hash_of_string(libraries);
    jb_hash_add_strings(&key, options);
    JB_EACH (option, options)
        if (jb_string_starts(*option, "-pch") || jb_string_starts(*option, "--pch") ||
            strstr(*option, "-pch="))
            return added;
    struct sighting *seen =
        order->scratch && jb_library_is_heavy(libraries) ? find_sighting(key) : NULL;
    if (!seen)
        return added;
    // A search submits a few builds at a time, so the past counts as a forecast too.
    bool pays = order->alike >= USES_THAT_PAY || seen->count++ >= USES_THAT_PAY;
    const char *folder =
        jb_string_printf(arena, "%s/headers-%td", order->scratch, seen - history.seen);
    jb_error ignored;
    if (!seen->made && pays && history.made_count < MOST_MADE &&
        jb_folder_create(folder, &ignored) && has_room(folder)) {
        seen->made = true;
        history.made_count++;
    }
    if (seen->made) {
        JB_PUSH(arena, added, "--pch");
        JB_PUSH(arena, added, jb_string_printf(arena, "--pch-dir=%s", folder));
        JB_PUSH(arena, added, "--diag-suppress=20283"); // that the source's #line is not in it
    }
    return added;
}
