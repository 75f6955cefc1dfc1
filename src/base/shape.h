// Describes a plain struct once, so that wire.h and json.h can write it and read it back.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

typedef enum jb_shape_kind {
    JB_SHAPE_BOOL,
    JB_SHAPE_INT,    // int64_t
    JB_SHAPE_COUNT,  // int64_t; negative means unknown, null in JSON
    JB_SHAPE_REAL,   // double; NaN means unknown, null in JSON
    JB_SHAPE_STRING, // const char *, or NULL
    JB_SHAPE_ENUM,   // by name in JSON
    JB_SHAPE_STRUCT,
    JB_SHAPE_SETTINGS, // jb_settings; JSON only
    JB_SHAPE_BYTES,    // jb_bytes; wire only
    JB_SHAPE_PLAIN,    // anything that holds no pointer; wire only
} jb_shape_kind;

typedef enum jb_arity {
    JB_ARITY_ONE,
    JB_ARITY_OPTIONAL, // a pointer, or NULL
    JB_ARITY_LIST,     // a JB_LIST
    JB_ARITY_TRIPLE,   // an array of three; JSON only
} jb_arity;

typedef struct jb_shape jb_shape;

typedef struct jb_member {
    const char *name;
    size_t offset;
    jb_arity arity;
    const jb_shape *shape;
    bool required;  // JSON that lacks it is refused
    unsigned aside; // bits of its owner's choice; see jb_wire_hash
} jb_member;

struct jb_shape {
    jb_shape_kind kind;
    size_t size;
    const jb_member *members; // ends with a zeroed member
    const char *const *names; // an enum's, ending with NULL
};

// The layout that every JB_LIST has. Copy in and out of it with memcpy.
typedef JB_LIST(char) jb_any_list;

extern const jb_shape jb_shape_bool, jb_shape_int, jb_shape_count, jb_shape_real, jb_shape_string,
    jb_shape_settings, jb_shape_bytes;

#define JB_MEMBER(type, member, arity, shape, required)                                            \
    {                                                                                              \
#member, offsetof(type, member), arity, shape, required                                    \
    }
#define JB_ASIDE(bits, type, member, arity, shape)                                                 \
    {                                                                                              \
#member, offsetof(type, member), JB_ARITY_##arity, &(shape), false, bits                   \
    }
#define JB_ONE(type, member, shape) JB_MEMBER(type, member, JB_ARITY_ONE, &(shape), false)
#define JB_REQUIRED(type, member, shape) JB_MEMBER(type, member, JB_ARITY_ONE, &(shape), true)
#define JB_OPTIONAL(type, member, shape) JB_MEMBER(type, member, JB_ARITY_OPTIONAL, &(shape), false)
#define JB_MANY(type, member, shape) JB_MEMBER(type, member, JB_ARITY_LIST, &(shape), false)
#define JB_TRIPLE(type, member, shape) JB_MEMBER(type, member, JB_ARITY_TRIPLE, &(shape), false)
#define JB_PLAIN(type, member)                                                                     \
    JB_ONE(type, member, (const jb_shape)JB_PLAIN_SHAPE(((type *)0)->member))

#define JB_PLAIN_SHAPE(type)                                                                       \
    {                                                                                              \
        .kind = JB_SHAPE_PLAIN, .size = sizeof(type)                                               \
    }
#define JB_ENUM_SHAPE(type, all_names)                                                             \
    {                                                                                              \
        .kind = JB_SHAPE_ENUM, .size = sizeof(type), .names = (all_names)                          \
    }
#define JB_STRUCT_SHAPE(type, ...)                                                                 \
    {                                                                                              \
        .kind = JB_SHAPE_STRUCT, .size = sizeof(type), .members = (const jb_member[])              \
        {                                                                                          \
            __VA_ARGS__,                                                                           \
            {                                                                                      \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
