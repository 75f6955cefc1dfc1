// What every fuzz target includes first. A target defines FUZZ(arena, input), and aborts through
// REQUIRE where the code under test breaks a promise.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define REQUIRE(condition, detail)                                                                 \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: broken: %s\n%s\n", __FILE__, __LINE__, #condition, detail);    \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The arena is freed after each input.
#define FUZZ(arena, input)                                                                         \
    static void fuzz(jb_arena *arena, jb_bytes input);                                             \
    int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)                                   \
    {                                                                                              \
        jb_arena memory = {0};                                                                     \
        fuzz(&memory, (jb_bytes){data, size});                                                     \
        jb_arena_free(&memory);                                                                    \
        return 0;                                                                                  \
    }                                                                                              \
    static void fuzz(jb_arena *arena, jb_bytes input)

// The input up to its first zero byte.
#define AS_TEXT(arena, input)                                                                      \
    jb_string_slice(arena, (input).data, strnlen((input).data, (input).size))
