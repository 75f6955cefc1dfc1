#include "capture/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/process.h"
#include "base/wire.h"

extern const jb_embedded_file jb_recorder_files[];

static bool check_folder(const char *folder, jb_error *error)
{
    struct statvfs mount;
    if (statvfs(folder, &mount) != 0)
        return JB_FAIL(error, JB_EXIT_MACHINE, "cannot use %s: %s", folder, strerror(errno));
    return !(mount.f_flag & ST_NOEXEC) ||
           JB_FAIL(error, JB_EXIT_MACHINE,
                   "the recorder cannot be loaded from %s, which is mounted noexec; set TMPDIR",
                   folder);
}

typedef struct sums {
    jb_arena *arena;
    jb_map positions; // of each kernel, and of each shape within its kernel
    jb_watched *watched;
} sums;

static size_t position_of(jb_arena *arena, jb_map *map, jb_hash key, size_t next)
{
    if (!jb_map_get(map, key))
        jb_map_put(arena, map, key, JB_CLONE(arena, &next));
    return *(size_t *)jb_map_get(map, key);
}

static void add_row(sums *all, const jb_tally_row *row)
{
    jb_watched *watched = all->watched;
    jb_hash key = jb_hash_of_string(row->symbol);
    size_t at = position_of(all->arena, &all->positions, key, watched->kernels.count);
    if (at == watched->kernels.count)
        JB_PUSH(all->arena, watched->kernels, (jb_kernel_tally){row->symbol});
    jb_kernel_tally *kernel = &watched->kernels.items[at];
    jb_hash_add(&key, &row->shape, sizeof row->shape);
    at = position_of(all->arena, &all->positions, key, kernel->shapes.count);
    if (at == kernel->shapes.count)
        JB_PUSH(all->arena, kernel->shapes, (jb_tally_row){row->symbol, row->shape});
    kernel->launches += row->launches;
    kernel->nanoseconds += row->nanoseconds;
    kernel->shapes.items[at].launches += row->launches;
    kernel->shapes.items[at].nanoseconds += row->nanoseconds;
}

static bool read_tally(sums *all, const char *path, jb_error *error)
{
    jb_bytes rest;
    jb_tally_part part = {0};
    if (!jb_file_read(all->arena, path, SIZE_MAX / 2, &rest, error))
        return false;
    for (size_t size; rest.size >= sizeof size;) {
        const char *start = (const char *)rest.data + sizeof size;
        memcpy(&size, rest.data, sizeof size);
        part = (jb_tally_part){0};
        if (size > rest.size - sizeof size ||
            !jb_wire_read(all->arena, (jb_bytes){start, size}, &jb_tally_part_shape, &part)) {
            part.is_last = false;
            break;
        }
        if (part.fault)
            return JB_FAIL(error, JB_EXIT_MACHINE, "the program could not be watched: %s",
                           part.fault);
        JB_EACH (row, part.rows)
            add_row(all, row);
        rest = (jb_bytes){start + size, rest.size - sizeof size - size};
    }
    all->watched->processes++;
    all->watched->is_cut_short |= !part.is_last;
    return true;
}

static int longest_first(int64_t a, int64_t b)
{
    return (a < b) - (a > b);
}

static int by_kernels_time(const void *a, const void *b)
{
    return longest_first(((const jb_kernel_tally *)a)->nanoseconds,
                         ((const jb_kernel_tally *)b)->nanoseconds);
}

static int by_shapes_time(const void *a, const void *b)
{
    return longest_first(((const jb_tally_row *)a)->nanoseconds,
                         ((const jb_tally_row *)b)->nanoseconds);
}

static bool read_tallies(jb_arena *arena, const char *folder, jb_watched *watched, jb_error *error)
{
    sums all = {arena, .watched = watched};
    jb_strings paths = jb_folder_match(arena, folder, JB_TALLY_FILES);
    JB_EACH (path, paths)
        if (!read_tally(&all, *path, error))
            return false;
    if (watched->kernels.items)
        qsort(watched->kernels.items, watched->kernels.count, sizeof *watched->kernels.items,
              by_kernels_time);
    JB_EACH (kernel, watched->kernels)
        qsort(kernel->shapes.items, kernel->shapes.count, sizeof *kernel->shapes.items,
              by_shapes_time);
    return true;
}

bool jb_watch(jb_arena *arena, jb_strings command, const char *folder,
              const jb_recorder_order *order, jb_watched *watched, jb_error *error)
{
    const char *library = jb_path_join(arena, folder, jb_recorder_files->name),
               *counts = jb_path_join(arena, folder, JB_COUNTS_FILE),
               *environment[] = {jb_string_printf(arena, "CUDA_INJECTION64_PATH=%s", library),
                                 jb_string_printf(arena, JB_RECORDER_FOLDER "=%s", folder), NULL};
    jb_bytes counted = {watched->matches, sizeof watched->matches};
    *watched = (jb_watched){0};
    if (!check_folder(folder, error) ||
        !jb_file_write(library, jb_recorder_files->contents, error) ||
        !jb_file_write(counts, counted, error) ||
        !jb_record_save(jb_path_join(arena, folder, JB_ORDER_FILE), &jb_recorder_order_shape, order,
                        error) ||
        !jb_program_attend(command, jb_strings_of(environment), &watched->status, error) ||
        !jb_file_read(arena, counts, sizeof watched->matches, &counted, error))
        return false;
    memcpy(watched->matches, counted.data, counted.size);
    return read_tallies(arena, folder, watched, error);
}
