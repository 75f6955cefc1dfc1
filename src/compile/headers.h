// Every header that a source could include, found without running the preprocessor.
// It follows each #include whatever the #ifs say, into every folder that has the name, so it
// errs only on the side of too many.
#pragma once

#include "compile/request.h"
#include "compile/toolkit.h"

typedef struct jb_headers {
    jb_hash hash;   // of all their paths and contents
    bool complete;  // false if the user's code includes through a macro, or a header was unreadable
    jb_strings own; // the user's, as opposed to the toolkit's
    jb_hash own_identity;
    size_t toolkit_bytes;
} jb_headers;

// Equal for requests whose headers are found alike.
jb_hash jb_headers_question(const jb_request *request);

// The result belongs to `arena`.
jb_headers jb_headers_scan(jb_arena *arena, const jb_toolkit *toolkit, const jb_request *request);

// False once one of the user's headers has been written to since the scan.
bool jb_headers_unchanged(const jb_headers *headers);
