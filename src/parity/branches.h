// The #if directives of a source and of the user's headers: asks a compiler which of them it takes,
// and makes it take others. Both are done on copies of the files.
#pragma once

#include "base/scratch.h"
#include "compile/request.h"

typedef enum jb_steering { JB_AS_WRITTEN, JB_STEERED_IN, JB_STEERED_PAST } jb_steering;

// An #if, #ifdef, #ifndef or #elif.
typedef struct jb_branch {
    const char *file, *test; // "#ifdef __GNUC__"
    int line;
    size_t group;  // the position of the #if that it belongs to
    int last_line; // of an #if: that of its #endif
    jb_steering steering;

    size_t text; // which of the files it is in
    const char *start, *end;
} jb_branch;

typedef struct jb_branches {
    jb_arena *arena; // for everything here, and for the requests
    JB_LIST(jb_branch) list;
    JB_LIST(jb_source) texts; // the source, and then the headers
    jb_scratch folder;
    int copies;
} jb_branches;

// Close it once no build of its requests is wanted any more.
jb_branches jb_branches_open(jb_arena *arena, const jb_request *request);
void jb_branches_close(jb_branches *branches);

// Changes a request for the same source, so that each branch is steered as it says. The PTX of a
// `marked` one holds the answers.
bool jb_branches_request(jb_branches *branches, bool marked, jb_request *request, jb_error *error);

// What one compiler did at one branch.
typedef struct jb_branch_answer {
    bool reached; // of an #if: it was not inside a branch that was skipped
    bool taken;
} jb_branch_answer;

// One for each branch.
const jb_branch_answer *jb_branches_answers(const jb_branches *branches, const char *ptx);
