#include "plan/foreign.h"

#include <string.h>
#include <strings.h>

#include "spec/characters.h"

static const struct {
    const char *what;
    const char *mark; // at `offset`; or NULL
    size_t offset;
    const char *endings[4];
} formats[] = {
    {"a Git LFS pointer, whose data 'git lfs pull' fetches", "version https://git-lfs"},
    {"a zip archive, as numpy.savez and torch.save write",
     "PK\3\4",
     0,
     {".zip", ".npz", ".pt", ".pth"}},
    {"a pickle", "\x80\4\x95", 0, {".pkl", ".pickle"}},
    {"a pickle", "\x80\5\x95"},
    {"a pickle", "\x80\2cnumpy"},
    {"a pickle", "\x80\3cnumpy"},
    {"a pickle, as torch.save writes", "\x80\2\x8a\n"},
    {"a safetensors file", NULL, 0, {".safetensors"}},
    {"an HDF5 file", "\x89HDF", 0, {".h5", ".hdf5"}},
    {"a MATLAB file", "MATLAB ", 0, {".mat"}},
    {"a Parquet file", "PAR1", 0, {".parquet"}},
    {"a PNG image", "\x89PNG"},
    {"a JPEG image", "JFIF", 6},
    {"a tar archive", "ustar", 257},
    {"compressed with gzip", "\x1f\x8b\b", 0, {".gz"}},
    {"compressed with bzip2", "1AY&SY", 4},
    {"compressed with xz", "\3757zXZ"},
    {"compressed with zstd", "\x28\xb5\x2f\xfd"},
    {"text", NULL, 0, {".csv", ".tsv", ".txt", ".json"}},
};

static bool has_at(jb_bytes start, size_t offset, const void *mark, size_t size)
{
    return start.size >= offset + size &&
           memcmp((const char *)start.data + offset, mark, size) == 0;
}

// Numbers in binary soon have a control byte. A few of them, or one repeated, may not, so there
// must be the marks of a table or of lines too.
static bool is_text(jb_bytes text)
{
    enum { FEW = 64 };
    const unsigned char *bytes = text.data;
    size_t beyond_ascii = 0, numeric = 0, separators = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (bytes[i] < ' ' && bytes[i] != '\n' && bytes[i] != '\t')
            return false;
        beyond_ascii += bytes[i] >= 0x7f;
        numeric += strchr("0123456789+-.eE[]\"", bytes[i]) != NULL;
        separators += strchr(" ,;\t\n", bytes[i]) != NULL;
    }
    if (separators == 0 || separators == text.size || beyond_ascii > text.size / 4)
        return false;
    bool repeats = text.size > 8 && memcmp(bytes, bytes + 8, text.size - 8) == 0;
    bool is_long = text.size >= (beyond_ascii ? FEW : FEW / 4);
    return numeric + separators == text.size || bytes[text.size - 1] == '\n' ||
           (is_long && !repeats);
}

static const char *by_contents(jb_bytes start)
{
    for (size_t i = 0; i < JB_COUNT(formats); i++)
        if (formats[i].mark &&
            has_at(start, formats[i].offset, formats[i].mark, strlen(formats[i].mark)))
            return formats[i].what;
    if (has_at(start, 4, "\0\0\0\0{\"", 6))
        return "a safetensors file";
    // A list or a dictionary, which is then memorised.
    if ((has_at(start, 0, "\x80\2", 2) || has_at(start, 0, "\x80\3", 2)) &&
        (has_at(start, 2, "]q", 2) || has_at(start, 2, "}q", 2)))
        return "a pickle";
    // Without its mark, UTF-16 cannot be told from small integers.
    bool is_marked = has_at(start, 0, "\xff\xfe", 2) || has_at(start, 0, "\xfe\xff", 2);
    if (!is_marked && memchr(start.data, 0, start.size))
        return NULL;
    jb_arena scratch = {0};
    bool text = is_text(jb_characters_decode(&scratch, start));
    jb_arena_free(&scratch);
    return text ? "text" : NULL;
}

const char *jb_foreign_format(const char *path, jb_bytes start)
{
    const char *what = by_contents(start), *ending = strrchr(path, '.');
    for (size_t i = 0; !what && ending && i < JB_COUNT(formats); i++)
        for (size_t at = 0; at < JB_COUNT(formats[i].endings) && formats[i].endings[at]; at++)
            if (strcasecmp(ending, formats[i].endings[at]) == 0)
                what = formats[i].what;
    return what;
}
