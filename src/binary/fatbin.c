#include "binary/fatbin.h"

#include <ar.h>
#include <gelf.h>
#include <lz4.h>
#include <stdint.h>
#include <string.h>
#include <zstd.h>

#include "binary/cubin.h"

// NVIDIA doesn't publish these layouts; they are as nvcc writes them.
static const uint32_t FATBIN_MAGIC = 0xba55ed50;

typedef struct fatbin_header {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size; // of the entries
} fatbin_header;

typedef struct entry_header {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t padded_size;
    uint32_t packed_size, options_offset, format_version, capability, name_offset, name_size;
    uint64_t flags, reserved, unpacked_size;
} entry_header;

enum {
    KIND_PTX = 1,
    KIND_CUBIN = 2,
    KIND_BUNDLE = 0x100, // images that are compressed as one, by --concat
    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
    FLAG_ARCH_SPECIFIC = 0x100000,
    FLAG_FAMILY_SPECIFIC = 0x200000,
    HIGHEST_CAPABILITY = 9999,
    LARGEST_IMAGE = 1 << 30,
    MOST_EXPANSION = 1 << 12, // far beyond any real image; it bounds what a false size can cost
};

static jb_bytes after(jb_bytes bytes, size_t skipped)
{
    return (jb_bytes){(const char *)bytes.data + skipped, bytes.size - skipped};
}

static bool starts_with(jb_bytes bytes, const void *magic, size_t size)
{
    return bytes.size >= size && memcmp(bytes.data, magic, size) == 0;
}

static bool damaged(const char *what, jb_error *error)
{
    return JB_FAIL(error, JB_EXIT_USAGE, "it is damaged: %s", what);
}

static char suffix_of(const entry_header *entry)
{
    if (entry->flags & FLAG_ARCH_SPECIFIC)
        return 'a';
    return entry->flags & FLAG_FAMILY_SPECIFIC ? 'f' : '\0';
}

static bool read_packing(const entry_header *entry, jb_bytes payload, jb_image *image,
                         jb_error *error)
{
    *image = (jb_image){.stored = payload, .size = payload.size};
    if (entry->flags & (FLAG_LZ4 | FLAG_ZSTD)) {
        if (entry->packed_size > payload.size || entry->packed_size > LARGEST_IMAGE ||
            entry->unpacked_size > LARGEST_IMAGE ||
            entry->unpacked_size / MOST_EXPANSION > entry->packed_size)
            return damaged("a compressed image has an impossible size", error);
        image->packing = entry->flags & FLAG_ZSTD ? JB_PACKING_ZSTD : JB_PACKING_LZ4;
        image->stored.size = entry->packed_size;
        image->size = entry->unpacked_size;
    }
    image->part_size = image->size;
    return true;
}

static bool is_code(const entry_header *entry)
{
    return entry->kind == KIND_PTX || entry->kind == KIND_CUBIN;
}

static bool add_image(jb_arena *arena, const entry_header *entry, jb_image image, jb_images *images,
                      jb_error *error)
{
    if (entry->capability == 0 || entry->capability > HIGHEST_CAPABILITY)
        return damaged("an image has no arch", error);
    image.arch = jb_arch_make((int)entry->capability, suffix_of(entry), entry->kind == KIND_PTX);
    JB_PUSH(arena, *images, image);
    return true;
}

// A header in a bundle is followed by its file's name and by ptxas's options, each terminated.
static uint64_t bundled_header_size(const entry_header *entry, jb_bytes rest)
{
    struct {
        uint32_t offset, size;
    } options;
    uint64_t end = sizeof *entry;
    if (entry->name_offset)
        end = (uint64_t)entry->name_offset + entry->name_size + 1;
    if (entry->options_offset && entry->options_offset <= rest.size - sizeof options) {
        memcpy(&options, after(rest, entry->options_offset).data, sizeof options);
        end = (uint64_t)options.offset + options.size + 1;
    }
    return (end + 7) / 8 * 8;
}

// The bundle's header holds a count, a size, and a header for each image. In those, `header_size`
// is where the image starts once the bundle is unpacked.
static bool add_bundle(jb_arena *arena, const entry_header *bundle, jb_bytes header, jb_image whole,
                       jb_images *images, jb_error *error)
{
    static const char fault[] = "a bundle of images has no valid index";
    uint32_t count_and_size[2];
    if (bundle->options_offset > header.size - sizeof count_and_size)
        return damaged(fault, error);
    memcpy(count_and_size, after(header, bundle->options_offset).data, sizeof count_and_size);
    jb_bytes rest = after(header, bundle->options_offset + sizeof count_and_size);
    for (uint32_t i = 0; i < count_and_size[0]; i++) {
        entry_header entry;
        if (rest.size < sizeof entry)
            return damaged(fault, error);
        memcpy(&entry, rest.data, sizeof entry);
        uint64_t size = bundled_header_size(&entry, rest);
        bool fits =
            entry.header_size <= whole.size && entry.padded_size <= whole.size - entry.header_size;
        if (!fits || size < sizeof entry || size > rest.size)
            return damaged(fault, error);
        rest = after(rest, size);
        whole.part_offset = entry.header_size;
        whole.part_size = entry.padded_size;
        if (is_code(&entry) && !add_image(arena, &entry, whole, images, error))
            return false;
    }
    return true;
}

static bool add_entry(jb_arena *arena, const entry_header *entry, jb_bytes header, jb_bytes payload,
                      jb_images *images, jb_error *error)
{
    jb_image image;
    if (!is_code(entry) && entry->kind != KIND_BUNDLE)
        return true;
    if (!read_packing(entry, payload, &image, error))
        return false;
    return is_code(entry) ? add_image(arena, entry, image, images, error)
                          : add_bundle(arena, entry, header, image, images, error);
}

static bool list_entries(jb_arena *arena, jb_bytes rest, jb_images *images, jb_error *error)
{
    while (rest.size > 0) {
        entry_header entry = {0};
        memcpy(&entry, rest.data, rest.size < sizeof entry ? rest.size : sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > rest.size ||
            entry.padded_size > rest.size - entry.header_size)
            return damaged("an image runs past the end of its fatbin", error);
        jb_bytes header = {rest.data, entry.header_size};
        rest = after(rest, entry.header_size);
        if (!add_entry(arena, &entry, header, (jb_bytes){rest.data, entry.padded_size}, images,
                       error))
            return false;
        rest = after(rest, entry.padded_size);
    }
    return true;
}

// A linker puts each object's fatbin after the last, with zeros between them.
static bool list_fatbins(jb_arena *arena, jb_bytes rest, jb_images *images, jb_error *error)
{
    while (rest.size > 0) {
        if (!*(const char *)rest.data) {
            rest = after(rest, 1);
            continue;
        }
        fatbin_header header = {0};
        memcpy(&header, rest.data, rest.size < sizeof header ? rest.size : sizeof header);
        if (header.magic != FATBIN_MAGIC || header.header_size < sizeof header ||
            header.header_size > rest.size)
            return damaged("a fatbin has no valid header", error);
        rest = after(rest, header.header_size);
        bool whole = header.size <= rest.size,
             listed = list_entries(arena, (jb_bytes){rest.data, whole ? header.size : rest.size},
                                   images, error);
        if (!whole)
            return damaged("a fatbin is cut short", error);
        if (!listed)
            return false;
        rest = after(rest, header.size);
    }
    return true;
}

static bool list_cubin(jb_arena *arena, jb_bytes file, jb_images *images, jb_error *error)
{
    jb_arena scratch = {0};
    jb_cubin *cubin;
    bool ok = jb_cubin_read(&scratch, file, &cubin, error) && jb_cubin_capability(cubin) > 0;
    if (ok)
        JB_PUSH(arena, *images,
                (jb_image){jb_cubin_arch(cubin), file, JB_PACKING_NONE, file.size, 0, file.size});
    jb_arena_free(&scratch);
    return ok || damaged("the cubin's sections cannot be read", error);
}

// Leaves `contents` empty if there is no such section.
static bool find_section(Elf *elf, jb_bytes file, const char *wanted, jb_bytes *contents)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0 || !elf_nextscn(elf, NULL))
        return false;
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        GElf_Shdr header;
        if (!gelf_getshdr(each, &header))
            return false;
        if (header.sh_type == SHT_NOBITS ||
            !jb_string_equal(elf_strptr(elf, names, header.sh_name), wanted))
            continue;
        if (header.sh_offset > file.size || header.sh_size > file.size - header.sh_offset)
            return false;
        *contents = (jb_bytes){after(file, header.sh_offset).data, header.sh_size};
    }
    return true;
}

static bool list_elf(jb_arena *arena, jb_bytes file, jb_images *images, jb_error *error)
{
    // libelf reads headers in place, so it needs them aligned, as an archive's members are not.
    jb_arena scratch = {0};
    char *aligned = (uintptr_t)file.data % sizeof(uint64_t)
                        ? jb_arena_copy(&scratch, file.data, file.size)
                        : (char *)file.data;
    Elf *elf = elf_version(EV_CURRENT) != EV_NONE ? elf_memory(aligned, file.size) : NULL;
    GElf_Ehdr header;
    jb_bytes code = {0};
    bool readable = elf && gelf_getehdr(elf, &header),
         is_cubin = readable && header.e_machine == EM_CUDA;
    // Relocatable code stays in the file after linking, but only the linked code is run.
    readable = readable &&
               (is_cubin || (find_section(elf, file, ".nv_fatbin", &code) &&
                             (code.size > 0 || find_section(elf, file, "__nv_relfatbin", &code))));
    elf_end(elf);
    jb_arena_free(&scratch);
    if (!readable)
        return damaged("its ELF sections cannot be read", error);
    return is_cubin ? list_cubin(arena, file, images, error)
                    : list_fatbins(arena, code, images, error);
}

static bool list_archive(jb_arena *arena, jb_bytes rest, jb_images *images, jb_error *error)
{
    for (struct ar_hdr header; rest.size >= sizeof header;) {
        memcpy(&header, rest.data, sizeof header);
        rest = after(rest, sizeof header);
        size_t size = 0;
        for (size_t i = 0; i < sizeof header.ar_size && header.ar_size[i] != ' '; i++)
            size = 10 * size + (size_t)(header.ar_size[i] - '0');
        if (memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) != 0 || size > rest.size)
            return damaged("a member of the archive is cut short", error);
        jb_bytes member = {rest.data, size};
        if (starts_with(member, ELFMAG, SELFMAG) && !list_elf(arena, member, images, error))
            return false;
        rest = after(rest, size + (size % 2 && size < rest.size));
    }
    return true;
}

bool jb_fatbin_list(jb_arena *arena, jb_bytes file, jb_images *images, jb_error *error)
{
    if (starts_with(file, &FATBIN_MAGIC, sizeof FATBIN_MAGIC))
        return list_fatbins(arena, file, images, error);
    if (starts_with(file, ELFMAG, SELFMAG))
        return list_elf(arena, file, images, error);
    if (starts_with(file, ARMAG, SARMAG))
        return list_archive(arena, after(file, SARMAG), images, error);
    return JB_FAIL(error, JB_EXIT_USAGE,
                   "it is not a cubin, a fatbin, an object, a library or an executable");
}

bool jb_image_unpack(jb_arena *arena, const jb_image *image, jb_bytes *contents, jb_error *error)
{
    char *data = jb_arena_alloc(arena, image->size + 1, 1);
    size_t size = image->size;
    if (image->packing == JB_PACKING_ZSTD)
        size = ZSTD_decompress(data, size, image->stored.data, image->stored.size);
    else if (image->packing == JB_PACKING_LZ4)
        size = (size_t)LZ4_decompress_safe(image->stored.data, data, (int)image->stored.size,
                                           (int)size);
    else
        memcpy(data, image->stored.data, size);
    data[image->part_offset + image->part_size] = '\0';
    *contents = (jb_bytes){data + image->part_offset, image->part_size};
    return size == image->size ||
           JB_FAIL(error, JB_EXIT_USAGE, "it is damaged: its image for %s does not decompress",
                   image->arch.name);
}

jb_bytes jb_fatbin_pack(jb_arena *arena, jb_bytes cubin, const jb_arch *arch)
{
    enum { LEVEL = 9, VERSION = 0x101, FORMAT = 0x10007, FLAG_LINUX_64 = 0x11 };
    const size_t headers = sizeof(fatbin_header) + sizeof(entry_header),
                 room = ZSTD_compressBound(cubin.size);
    char *file = jb_arena_alloc(arena, headers + room + 8, 1);
    size_t packed = ZSTD_compress(file + headers, room, cubin.data, cubin.size, LEVEL);
    if (ZSTD_isError(packed)) // there is room, so only memory can lack
        jb_memory_exhausted();
    entry_header entry = {KIND_CUBIN,
                          VERSION,
                          sizeof entry,
                          (packed + 7) / 8 * 8,
                          (uint32_t)packed,
                          .format_version = FORMAT,
                          .capability = (uint32_t)arch->capability,
                          .flags = FLAG_LINUX_64 | FLAG_ZSTD,
                          .unpacked_size = cubin.size};
    entry.flags |= arch->suffix == 'a' ? FLAG_ARCH_SPECIFIC : 0;
    entry.flags |= arch->suffix == 'f' ? FLAG_FAMILY_SPECIFIC : 0;
    fatbin_header header = {FATBIN_MAGIC, 1, sizeof header, sizeof entry + entry.padded_size};
    memcpy(file, &header, sizeof header);
    memcpy(file + sizeof header, &entry, sizeof entry);
    return (jb_bytes){file, headers + entry.padded_size};
}
