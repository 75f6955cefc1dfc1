#include "capture/recording.h"

#include <string.h>

#include "base/file.h"
#include "base/wire.h"
#include "binary/symbols.h"

#define PLAIN(member) JB_PLAIN(RECORD, member)
#define STRING(member) JB_ONE(RECORD, member, jb_shape_string)

#define RECORD jb_recorder_order
const jb_shape jb_recorder_order_shape =
    JB_STRUCT_SHAPE(RECORD, STRING(cupti), STRING(kernel), PLAIN(launch), PLAIN(most_bytes));
#undef RECORD

#define RECORD jb_tally_row
static const jb_shape row_shape =
    JB_STRUCT_SHAPE(RECORD, STRING(symbol), PLAIN(shape), PLAIN(launches), PLAIN(nanoseconds));
#undef RECORD

#define RECORD jb_tally_part
const jb_shape jb_tally_part_shape =
    JB_STRUCT_SHAPE(RECORD, JB_MANY(RECORD, rows, row_shape), STRING(fault), PLAIN(is_last));
#undef RECORD

#define RECORD jb_recorded_block
static const jb_shape block_shape = JB_STRUCT_SHAPE(
    RECORD, PLAIN(address), PLAIN(bytes), PLAIN(offset), STRING(variable), PLAIN(is_fresh));
#undef RECORD

static const jb_shape map_shape = JB_PLAIN_SHAPE(jb_recorded_map),
                      texture_shape = JB_PLAIN_SHAPE(jb_recorded_texture);

#define RECORD jb_recording
const jb_shape jb_recording_shape = JB_STRUCT_SHAPE(
    RECORD, STRING(refusal), STRING(suspicion), STRING(symbol), PLAIN(launch), PLAIN(registers),
    PLAIN(seconds), JB_MANY(RECORD, parameters, jb_shape_bytes),
    JB_MANY(RECORD, blocks, block_shape), JB_MANY(RECORD, maps, map_shape),
    JB_MANY(RECORD, textures, texture_shape), JB_MANY(RECORD, remarks, jb_shape_string));
#undef RECORD

jb_name_match jb_kernel_match(const char *wanted, const char *symbol)
{
    jb_arena arena = {0};
    const char *signature = jb_symbol_signature(&arena, symbol),
               *name = jb_signature_name(&arena, signature),
               *bare = jb_name_bare(&arena, signature), *own = strstr(name, bare);
    own = own ? own : name;
    const char *const forms[] = {
        symbol,
        signature,
        strstr(signature, name),
        name,
        own,
        bare,
        jb_string_slice(&arena, name, (size_t)(own - name) + strlen(bare))};
    jb_name_match match = strstr(name, wanted) ? JB_MATCH_PART : JB_MATCH_NONE;
    for (size_t i = 0; i < JB_COUNT(forms); i++)
        match = forms[i] && jb_names_equal(forms[i], wanted) ? JB_MATCH_WHOLE : match;
    jb_arena_free(&arena);
    return match;
}

const char *jb_recording_path(jb_arena *arena, const char *folder, jb_name_match match,
                              const char *name)
{
    return jb_string_printf(arena, "%s/%s-%d", folder, name, (int)match);
}

const char *jb_texels_path(jb_arena *arena, const char *folder, jb_name_match match,
                           uint64_t handle)
{
    return jb_recording_path(arena, folder, match,
                             jb_string_printf(arena, "texels-%llu", (unsigned long long)handle));
}

bool jb_record_save(const char *path, const jb_shape *shape, const void *record, jb_error *error)
{
    jb_arena arena = {0};
    jb_text bytes = {.arena = &arena};
    jb_wire_write(&bytes, shape, record);
    bool ok = jb_file_write(path, (jb_bytes){bytes.data, bytes.length}, error);
    jb_arena_free(&arena);
    return ok;
}

bool jb_record_load(jb_arena *arena, const char *path, const jb_shape *shape, void *record,
                    jb_error *error)
{
    jb_bytes bytes;
    return jb_file_read(arena, path, SIZE_MAX / 2, &bytes, error) &&
           (jb_wire_read(arena, bytes, shape, record) ||
            JB_FAIL(error, JB_EXIT_MACHINE, "%s is damaged", path));
}
