// Puts the two sides' flags, and what the search found, into a record's words.
#pragma once

#include "parity/cause.h"
#include "results/parity.h"

// Fills the record's flags, and its cause, fix and notes on them, all in `arena`. `own` are NVRTC's
// flags. `cause` is NULL where the code is identical.
void jb_explain_flags(jb_arena *arena, jb_flags own, const jb_side *side, const jb_cause *cause,
                      jb_parity_record *record);
