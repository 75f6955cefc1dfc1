#pragma once

#include "source/snapshot.h"

// Puts in the flags that hide behind others: those in an --options-file, and the preprocessor's
// behind -Xcompiler. The list belongs to `arena`, and borrows the words.
jb_strings jb_flags_unfold(jb_arena *arena, jb_snapshot *snapshot, jb_strings words,
                           const char *folder);
