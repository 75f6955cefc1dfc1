#include "parity/statements.h"

#include <string.h>

#include "base/file.h"
#include "binary/lines.h"
#include "spec/characters.h"

enum { NVRTC, NVCC, SIDES, LARGEST_QUOTED_FILE = 16 << 20 };

typedef struct listing {
    jb_source_lines lines; // their files by real paths
    jb_map by_place;       // and by file alone, under line 0
} listing;

static jb_hash place_of(const char *file, int line)
{
    jb_hash key = jb_hash_of_string(file);
    jb_hash_add_int(&key, line);
    return key;
}

static listing list_lines(jb_arena *arena, const jb_binary *binary, const jb_arch *arch)
{
    listing made = {
        jb_ptx_lines(arena, binary->image.data, jb_build_code(arena, binary, arch).symbols)};
    JB_EACH (line, made.lines) {
        line->file = jb_path_real(arena, line->file);
        jb_map_put(arena, &made.by_place, place_of(line->file, line->number), line);
        jb_map_put(arena, &made.by_place, place_of(line->file, 0), line);
    }
    return made;
}

static bool is_toolkits(jb_arena *arena, const jb_toolkit *toolkit, const char *file)
{
    JB_EACH (folder, toolkit->include)
        if (jb_string_starts(file, jb_string_printf(arena, "%s/", jb_path_real(arena, *folder))))
            return true;
    return false;
}

static bool is_excused(jb_arena *arena, jb_line_ranges excused, const jb_source_line *line)
{
    JB_EACH (range, excused)
        if (line->number >= range->first && line->number <= range->last &&
            strcmp(jb_path_real(arena, range->file), line->file) == 0)
            return true;
    return false;
}

// On a line of its own, or "" if the line cannot be read.
static const char *quote(jb_arena *arena, const char *path, int number)
{
    jb_bytes raw;
    jb_error ignored;
    if (jb_file_is_special(path) || !jb_file_read(arena, path, LARGEST_QUOTED_FILE, &raw, &ignored))
        return "";
    const char *at = jb_characters_decode(arena, raw).data;
    for (; at && number > 1; number--)
        at = strchr(at, '\n') ? strchr(at, '\n') + 1 : NULL;
    return at ? jb_string_printf(
                    arena, "\n  %.200s",
                    jb_string_trim(arena, jb_string_slice(arena, at, strcspn(at, "\n"))))
              : "";
}

static const char *fact_at(const jb_source_line *line, size_t at)
{
    return line && at < line->facts.count ? line->facts.items[at] : NULL;
}

// NULL if they agree. One of them may be missing.
static const char *describe(jb_arena *arena, const jb_request *request,
                            const jb_source_line *const pair[SIDES])
{
    size_t at = 0;
    while (fact_at(pair[NVRTC], at) &&
           jb_string_equal(fact_at(pair[NVRTC], at), fact_at(pair[NVCC], at)))
        at++;
    const char *ours = fact_at(pair[NVRTC], at), *theirs = fact_at(pair[NVCC], at);
    if (!ours && !theirs)
        return NULL;
    const jb_source_line *line = ours ? pair[NVRTC] : pair[NVCC];
    bool in_source = strcmp(line->file, jb_path_real(arena, request->source.path)) == 0;
    return jb_string_printf(
        arena,
        "%s:%d: the compilers read this line differently, as when a type, a macro or an overload "
        "is another. NVRTC has %.200s where nvcc has %.200s.%s",
        in_source ? request->source.path : line->file, line->number, ours ? ours : "nothing",
        theirs ? theirs : "nothing", quote(arena, line->file, line->number));
}

// Each compiler's own library is in files that the other lacks, or else in the toolkit.
bool jb_statements_compare(jb_arena *arena, const jb_toolkit *toolkit, const jb_request *request,
                           const jb_binary *nvrtc, const jb_binary *nvcc, jb_line_ranges excused,
                           const char **difference)
{
    jb_arena scratch = {0};
    listing sides[SIDES] = {list_lines(&scratch, nvrtc, &request->arch),
                            list_lines(&scratch, nvcc, &request->arch)};
    bool compared = false;
    const char *found = NULL;
    for (int side = 0; side < SIDES && !found; side++) {
        const jb_map *other = &sides[SIDES - 1 - side].by_place;
        for (size_t i = 0; i < sides[side].lines.count && !found; i++) {
            const jb_source_line *line = &sides[side].lines.items[i],
                                 *twin = jb_map_get(other, place_of(line->file, line->number));
            if (line->number == 0 || !jb_map_get(other, place_of(line->file, 0)) ||
                is_toolkits(&scratch, toolkit, line->file))
                continue;
            compared = true;
            // An excused branch may call a function that the other compiler then never sees.
            if (is_excused(&scratch, excused, line) || (!twin && excused.count > 0))
                continue;
            found = describe(&scratch, request,
                             side == NVRTC ? (const jb_source_line *[]){line, twin}
                                           : (const jb_source_line *[]){twin, line});
        }
    }
    *difference = jb_string_copy(arena, found);
    jb_arena_free(&scratch);
    return compared;
}
