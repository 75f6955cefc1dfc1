// The files that a spec names: sources and data. Each is read once.
#pragma once

#include "compile/request.h"
#include "plan/npy.h"

typedef struct jb_data_file {
    const char *path;
    int64_t offset, size; // of the data, in bytes
    jb_hash identity;     // changes when the file does
    jb_npy_header *npy;   // NULL for a raw file
} jb_data_file;

// What it returns lives in `arena`. Once every file has been seen, threads may share it.
typedef struct jb_inputs {
    jb_arena *arena;
    jb_map seen;
    jb_strings paths;
    struct jb_git *git;      // under --vs
    int copies;              // a file of converted arrays, open until the process ends
    const char *copies_path; // NULL until it is
} jb_inputs;

// `place` is where the spec names the file.
bool jb_inputs_source(jb_inputs *inputs, const char *path, jb_place place, const jb_source **source,
                      jb_error *error);
const jb_source *jb_inputs_inline_code(jb_inputs *inputs, const jb_spec *spec, const jb_node *code);
// Folds in what changes when the file does, without reading it.
bool jb_inputs_binary(jb_inputs *inputs, const char *path, jb_place place, jb_hash *identity,
                      jb_error *error);
bool jb_inputs_data(jb_inputs *inputs, const char *path, jb_place place, const jb_data_file **file,
                    jb_error *error);
