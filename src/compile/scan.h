// Finds a request's headers; see source/headers.h.
#pragma once

#include "compile/request.h"
#include "compile/toolkit.h"

// Equal for requests whose headers are found alike.
jb_hash jb_scan_question(const jb_request *request);

// The result belongs to the snapshot's arena, and borrows the request's source and folders.
jb_headers jb_scan_request(jb_snapshot *snapshot, const jb_toolkit *toolkit,
                           const jb_request *request);

// A scan for an equal question, with this request's source in it. It borrows from both.
jb_headers jb_scan_adopt(jb_arena *arena, const jb_headers *headers, const jb_request *request);

// The user's headers that the request could include. The list belongs to `arena`.
jb_strings jb_request_headers(jb_arena *arena, const jb_request *request);

// Where they are searched for, in order. The list belongs to `arena`.
jb_strings jb_request_header_folders(jb_arena *arena, const jb_request *request);
