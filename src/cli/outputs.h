// Where results go: the files that the options name, and the table on stdout.
#pragma once

#include <stdio.h>

#include "cli/cli.h"

// Before any work: each output can be written, and none is an input or another output.
bool jb_outputs_check(const jb_invocation *invocation, jb_strings inputs, jb_error *error);

// Writes `subject` to each file that the options name. One that fails does not stop the others.
typedef void jb_render_fn(FILE *stream, jb_format format, const void *subject, bool all);
bool jb_outputs_save(const jb_invocation *invocation, jb_render_fn *render, const void *subject,
                     jb_error *error);

// If so, nothing else may go there.
bool jb_outputs_take_stdout(const jb_invocation *invocation);

// Saves the results, then prints the warnings, then the table unless a file has taken stdout.
// The results file gets `saved`.
bool jb_outputs_write(const jb_invocation *invocation, const jb_results *results,
                      const jb_results *saved, jb_error *error);

// Replaces {shard} in the outputs' names.
bool jb_shard_name_outputs(jb_invocation *invocation, jb_error *error);

// A command that sweeps specs does its work between these two. If the first fails there is no
// sweep; the second reports, and closes it.
bool jb_outputs_open_sweep(jb_invocation *invocation, jb_gpu_need need, jb_sweep **sweep,
                           jb_error *error);
bool jb_outputs_close_sweep(const jb_invocation *invocation, jb_sweep *sweep, bool complete,
                            bool *finding, jb_error *error);
