// What the user must know about a captured spec, as sentences in `arena`.
#pragma once

#include "capture/replay.h"

// `final` is the replay of the spec as it is written.
jb_strings jb_capture_advice(jb_arena *arena, const jb_layout *layout, const jb_replayed *final);
