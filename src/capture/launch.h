// A recorded launch, with all that its cubin and its source add.
#pragma once

#include "capture/recording.h"
#include "init/parameters.h"

// A recorded block with its contents.
typedef struct jb_captured_block {
    uint64_t address;
    size_t bytes;
    const uint8_t *before, *after;
    const char *variable; // its name, or NULL
    bool is_set;          // a variable that does not just hold what the module starts it with
    jb_element element;   // of a variable
} jb_captured_block;

// Its lists belong to the arena that it was opened in.
typedef struct jb_captured {
    jb_recording recording;
    jb_bytes cubin;
    jb_arch arch;
    const char *kernel;   // as the spec names it
    const char *source;   // its path, or NULL
    jb_strings flags;     // for that
    jb_fields parameters; // one for each of the recording's
    JB_LIST(jb_captured_block) blocks;
    JB_LIST(const uint8_t *) texels; // for each of the recording's textures
    JB_LIST(jb_bytes) mapped;
} jb_captured;

// `source` has the text and its flags, or is NULL. Fails with the reason if the launch was refused.
// Close it whatever this returns.
bool jb_captured_open(jb_arena *arena, const char *folder, jb_name_match match,
                      const jb_request *source, jb_captured *captured, jb_error *error);
void jb_captured_close(jb_captured *captured);

// The innermost field that holds byte `at` of the parameter.
const jb_field *jb_field_at(const jb_field *parameter, size_t at);
