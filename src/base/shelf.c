#include "base/shelf.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

enum {
    KEPT_IN_MEMORY = 16 << 20,
    MAPPING_BYTES = 16 << 20,
    ALIGNMENT = 64,
    USES_BETWEEN_RELEASES = 32,
};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static bool open_file(jb_shelf *shelf)
{
    const char *folder = jb_environment_get("TMPDIR");
    char *path = jb_string_printf(&shelf->arena, "%s/jitbench-XXXXXX", folder ? folder : "/tmp");
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return false;
    (void)unlink(path); // the file serves as well if it keeps its name
    shelf->file = file;
    shelf->is_open = true;
    return true;
}

static bool add_mapping(jb_shelf *shelf, size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ, MAP_SHARED, shelf->file, (off_t)shelf->file_size);
    if (pages == MAP_FAILED)
        return false;
    JB_PUSH(&shelf->arena, shelf->mappings, (jb_bytes){pages, size});
    shelf->file_size += size;
    shelf->room = size;
    return true;
}

// The file is written and not the mapping, so that a full disk is an error and no signal.
static bool append(jb_shelf *shelf, jb_bytes *bytes)
{
    size_t size = round_up(bytes->size + 1, ALIGNMENT);
    if (size > shelf->room && !add_mapping(shelf, round_up(size, MAPPING_BYTES)))
        return false;
    off_t offset = (off_t)(shelf->file_size - shelf->room);
    if (pwrite(shelf->file, bytes->data, bytes->size, offset) != (ssize_t)bytes->size ||
        pwrite(shelf->file, "", 1, offset + (off_t)bytes->size) != 1)
        return false;
    jb_bytes mapping = *JB_LAST(shelf->mappings);
    bytes->data = (const char *)mapping.data + (mapping.size - shelf->room);
    shelf->room -= size;
    return true;
}

bool jb_shelf_put(jb_shelf *shelf, jb_bytes *bytes)
{
    jb_mutex_lock(&shelf->lock);
    shelf->offered += bytes->size;
    bool wanted = bytes->size > 0 && shelf->offered > KEPT_IN_MEMORY;
    bool put = wanted && (shelf->is_open || open_file(shelf)) && append(shelf, bytes);
    jb_mutex_unlock(&shelf->lock);
    return put;
}

// A thread that is reading such a page just gets it again from the file.
void jb_shelf_note_use(jb_shelf *shelf)
{
    jb_mutex_lock(&shelf->lock);
    if (++shelf->uses % USES_BETWEEN_RELEASES == 0)
        JB_EACH (mapping, shelf->mappings)
            (void)madvise((void *)mapping->data, mapping->size, MADV_DONTNEED); // only advice
    jb_mutex_unlock(&shelf->lock);
}

// Nothing in the file is wanted any more, so no failure here could lose anything.
void jb_shelf_free(jb_shelf *shelf)
{
    JB_EACH (mapping, shelf->mappings)
        (void)munmap((void *)mapping->data, mapping->size);
    if (shelf->is_open)
        (void)close(shelf->file);
    jb_arena_free(&shelf->arena);
}
