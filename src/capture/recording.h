// What `capture` and the recorder in the program's processes pass each other, as files in a folder.
#pragma once

#include "base/shape.h"
#include "plan/work.h"

#define JB_RECORDER_FOLDER "JITBENCH_RECORDER_FOLDER" // the variable that names it

#define JB_ORDER_FILE "order"
#define JB_COUNTS_FILE                                                                             \
    "counts" // a count of launches for each jb_name_match, shared by all processes
#define JB_TALLY_FILES "tally-*" // a process's jb_tally_part records, each after its size

typedef struct jb_recorder_order {
    const char *cupti;  // its path, or NULL
    const char *kernel; // as the user names it; NULL for the tally alone
    int64_t launch, most_bytes;
} jb_recorder_order;

// A name that is only part of a kernel's counts only if it is no kernel's own. Nobody knows that
// until the program has ended, so a launch is recorded for each.
typedef enum jb_name_match { JB_MATCH_WHOLE, JB_MATCH_PART, JB_MATCH_NONE } jb_name_match;

jb_name_match jb_kernel_match(const char *wanted, const char *symbol);

// The file `name` of that launch: "recording", "cubin", "before" or "after". In `arena`.
const char *jb_recording_path(jb_arena *arena, const char *folder, jb_name_match match,
                              const char *name);

// The launches of one kernel in one shape.
typedef struct jb_tally_row {
    const char *symbol;
    struct jb_launch_shape {
        int64_t grid[3], block[3], shared;
    } shape;
    int64_t launches, nanoseconds;
} jb_tally_row;

typedef struct jb_tally_part {
    JB_LIST(jb_tally_row) rows;
    const char *fault; // that stops the recorder
    bool is_last;
} jb_tally_part;

// Memory that the launch can reach.
typedef struct jb_recorded_block {
    uint64_t address;
    size_t bytes;
    size_t offset;        // in the files "before" and "after"
    const char *variable; // its symbol, if it is one of the module's
    bool is_fresh;        // the launch loaded the module, so "before" lacks it
} jb_recorded_block;

enum { JB_TENSOR_MAP_BYTES = 128 };

// One that a spec can describe.
typedef struct jb_recorded_map {
    uint64_t encoded[JB_TENSOR_MAP_BYTES / sizeof(uint64_t)]; // the first is its address
    jb_tensor_map map;
} jb_recorded_map;

typedef struct jb_recorded_texture {
    uint64_t handle;
    jb_texture texture;
    jb_scalar scalar;
    int lanes;
} jb_recorded_texture;

// Of the file with its texels, row after row. In `arena`.
const char *jb_texels_path(jb_arena *arena, const char *folder, jb_name_match match,
                           uint64_t handle);

typedef struct jb_recording {
    const char *refusal;   // why it was not captured; the rest is then incomplete
    const char *suspicion; // something that it may use, and that was not captured
    const char *symbol;
    jb_launch launch;
    int64_t registers;
    double seconds; // that it took at most
    JB_LIST(jb_bytes) parameters;
    JB_LIST(jb_recorded_block) blocks;
    JB_LIST(jb_recorded_map) maps; // over those blocks, the latest last
    JB_LIST(jb_recorded_texture) textures;
    jb_strings remarks; // on what the replay does differently
} jb_recording;

extern const jb_shape jb_recorder_order_shape, jb_tally_part_shape, jb_recording_shape;

// Each is a whole file. What is read belongs to `arena`.
bool jb_record_save(const char *path, const jb_shape *shape, const void *record, jb_error *error);
bool jb_record_load(jb_arena *arena, const char *path, const jb_shape *shape, void *record,
                    jb_error *error);
