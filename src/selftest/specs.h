// The self-test's cases: ordinary specs that travel inside the binary. Each variant's name ends in
// what it must get; see results/selftest.h.
#pragma once

// Their embedded names; ends with NULL.
extern const char *const jb_selftest_specs[];
