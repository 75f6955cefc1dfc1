// The shared libraries that hold a source's host functions. Private to the worker.
// One is loaded on first use, and stays for the life of the process.
#pragma once

#include "worker/session.h"

// Calls the function with these parameters' bytes.
typedef void jb_host_entry(void **parameters);

// Loads those of the job and its oracle. Call it before a request does anything else.
bool jb_host_libraries_start(jb_session *session, const jb_job *job);

bool jb_host_library_entry(jb_session *session, const jb_module *module, const char *symbol,
                           jb_host_entry **entry);

// As jb_store_module; for a library, what its CUDA runtime has made of its kernels and variables.
bool jb_module_find(jb_session *session, const jb_module *module, CUmodule *loaded,
                    double *load_ms);

// What libraries have allocated is freed only with the process. Once that is much, this has the
// worker replaced. The store must be empty.
bool jb_host_libraries_review(jb_session *session);

// Fails if a call of the library's CUDA runtime has, since the last time.
bool jb_host_library_check(jb_session *session, const jb_module *module);
