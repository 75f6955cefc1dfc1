#include "spec/type.h"

#include <string.h>

#include "base/code.h"

enum { MOST_SPELLINGS = 7 };

// A pair is also spelled without its two underscores.
#define CLASS_ROWS(kind, type, size, has_sign, fraction_bits, rtol, header, pair, ...)             \
    {{#type, JB_SCALAR_##kind, 1, false}, NULL, {__VA_ARGS__}},                                    \
        {{#pair, JB_SCALAR_##kind, 2, false}, NULL, {&#pair[2]}},

static const struct {
    jb_type type;
    const char *vector_stem; // float, for float1 to float4
    const char *spellings[MOST_SPELLINGS];
} built_in[] = {
    {{"float", JB_SCALAR_F32, 1, false}, "float", {"f32"}},
    {{"double", JB_SCALAR_F64, 1, false}, "double", {"f64"}},
    {{"int", JB_SCALAR_I32, 1, false}, "int", {"i32", "int32_t", "signed", "signed int"}},
    {{"unsigned int", JB_SCALAR_U32, 1, false}, "uint", {"u32", "uint32_t", "unsigned", "uint"}},
    {{"long long", JB_SCALAR_I64, 1, false},
     "longlong",
     {"i64", "int64_t", "long long int", "ptrdiff_t", "intptr_t"}},
    {{"unsigned long long", JB_SCALAR_U64, 1, false},
     "ulonglong",
     {"u64", "uint64_t", "unsigned long long int", "uintptr_t"}},
    {{"long", JB_SCALAR_I64, 1, false}, "long", {"long int"}},
    {{"unsigned long", JB_SCALAR_U64, 1, false}, "ulong", {"size_t", "unsigned long int", "ulong"}},
    {{"short", JB_SCALAR_I16, 1, false}, "short", {"i16", "int16_t", "short int"}},
    {{"unsigned short", JB_SCALAR_U16, 1, false},
     "ushort",
     {"u16", "uint16_t", "unsigned short int", "ushort"}},
    {{"signed char", JB_SCALAR_I8, 1, false}, "char", {"i8", "int8_t"}},
    {{"unsigned char", JB_SCALAR_U8, 1, false}, "uchar", {"u8", "uint8_t", "uchar"}},
    {{"char", (char)-1 < 0 ? JB_SCALAR_I8 : JB_SCALAR_U8, 1, false}, NULL, {0}},
    {{"bool", JB_SCALAR_BOOL, 1, false}, NULL, {0}},
    {{"float2", JB_SCALAR_F32, 2, true},
     NULL,
     {"c64", "cuFloatComplex", "cuComplex", "cufftComplex"}},
    {{"double2", JB_SCALAR_F64, 2, true}, NULL, {"c128", "cuDoubleComplex", "cufftDoubleComplex"}},
    {{"__half2", JB_SCALAR_F16, 2, false}, NULL, {"nv_half2"}},
    {{"__nv_fp8x4_e4m3", JB_SCALAR_E4M3, 4, false}, NULL, {0}},
    {{"__nv_fp8x4_e5m2", JB_SCALAR_E5M2, 4, false}, NULL, {0}},
    {{"__int128", JB_SCALAR_NONE, 1, false}, NULL, {"i128", "__int128_t"}},
    {{"unsigned __int128", JB_SCALAR_NONE, 1, false}, NULL, {"u128", "__uint128_t"}},
    JB_CLASS_SCALARS(CLASS_ROWS)};

// Drops `const` and `std::`, and folds white space.
static const char *normalise(jb_arena *arena, const char *name)
{
    if (jb_is_name(name))
        return name;
    jb_strings words = jb_string_split(arena, name, ' '), kept = {0};
    JB_EACH (word, words)
        if (**word && strcmp(*word, "const") != 0)
            JB_PUSH(arena, kept, *word);
    name = jb_strings_join(arena, kept, " ");
    return jb_string_starts(name, "std::") && jb_string_ends(name, "_t") ? name + strlen("std::")
                                                                         : name;
}

// Every name of every point comes here, and most differ in their first letter.
static bool is_spelled(const char *name, const char *spelling)
{
    return *name == *spelling && strcmp(name, spelling) == 0;
}

jb_type jb_type_find(jb_arena *arena, const char *name)
{
    if (jb_string_ends(name, "*") && !strchr(name, '<')) {
        jb_type target = jb_type_find(
            arena, jb_string_trim(arena, jb_string_slice(arena, name, strcspn(name, "*"))));
        return (jb_type){.name = jb_string_printf(arena, "%s%s %s",
                                                  jb_string_starts(name, "const ") ? "const " : "",
                                                  target.name, strchr(name, '*'))};
    }
    name = normalise(arena, name);
    for (size_t i = 0; i < JB_COUNT(built_in); i++) {
        jb_type type = built_in[i].type;
        const char *stem = built_in[i].vector_stem;
        if (is_spelled(name, type.name))
            return type;
        for (const char *const *spelling = built_in[i].spellings; *spelling; spelling++)
            if (is_spelled(name, *spelling))
                return type;
        const char *lanes =
            stem && *name == *stem && jb_string_starts(name, stem) ? name + strlen(stem) : "";
        if (*lanes >= '1' && *lanes <= '4' && !lanes[1])
            return (jb_type){jb_string_copy(arena, name), type.scalar, *lanes - '0', false};
    }
    return (jb_type){.name = jb_string_copy(arena, name)};
}

jb_type jb_type_of_lanes(jb_arena *arena, jb_scalar scalar, int lanes)
{
    for (size_t i = 0; i < JB_COUNT(built_in); i++) {
        jb_type type = built_in[i].type;
        const char *stem = built_in[i].vector_stem;
        if (type.scalar == scalar && type.lanes == lanes && !type.complex)
            return type;
        if (type.scalar == scalar && stem)
            return jb_type_find(arena, jb_string_printf(arena, "%s%d", stem, lanes));
    }
    return (jb_type){0};
}

size_t jb_type_size(jb_type type)
{
    return jb_scalar_size(type.scalar) * (size_t)type.lanes;
}

const char *jb_type_for_casts(jb_arena *arena, jb_type type)
{
    return strchr(type.name, ' ') ? jb_string_printf(arena, "decltype((%s)0)", type.name)
                                  : type.name;
}

static bool is_short_name(const char *name)
{
    if (strcmp(name, "e4m3") == 0 || strcmp(name, "e5m2") == 0)
        return true;
    size_t letters = jb_string_starts(name, "bf") ? 2 : strchr("fiuc", *name) != NULL;
    return letters > 0 && name[letters] && !name[letters + strspn(name + letters, "0123456789")];
}

// As in load_##T, for load_f16.
static bool may_be_pasted(const char *name, const char *source)
{
    if (!strstr(source, "##"))
        return false;
    size_t length;
    for (const char *at = source; (at = jb_code_next_name(at, &length)); at += length)
        if (memmem(at, length, name, strlen(name)))
            return true;
    return false;
}

static bool stays_as_written(const char *name, const char *source)
{
    static const char *const known_to_compilers[] = {"signed", "unsigned", "size_t", NULL};
    // The user's own header may make int64_t a long, or `half` no type at all.
    return jb_strings_find(jb_strings_of(known_to_compilers), name) >= 0 ||
           jb_code_mentions(source, name) || may_be_pasted(name, source) ||
           (!is_short_name(name) && strstr(source, "#include \""));
}

const char *jb_type_spell_out(jb_arena *arena, const char *code, const char *source, bool as_macro)
{
    jb_text text = {.arena = arena};
    const char *copied = code;
    size_t length;
    for (const char *at = code; (at = jb_code_next_name(at, &length)); at += length) {
        const char *name = jb_string_slice(arena, at, length);
        jb_type type = jb_type_find(arena, name);
        if (!type.lanes || strcmp(type.name, name) == 0 || stays_as_written(name, source))
            continue;
        jb_text_append(&text, copied, (size_t)(at - copied));
        jb_text_add(&text, as_macro ? jb_type_for_casts(arena, type) : type.name);
        copied = at + length;
    }
    if (copied == code)
        return code;
    jb_text_add(&text, copied);
    return text.data;
}

const char *jb_type_from_numpy(jb_arena *arena, const char *name)
{
    const char *bits = name + strcspn(name, "0123456789");
    const char *stem = jb_string_slice(arena, name, (size_t)(bits - name));
    const char *short_name = jb_string_printf(arena, "%.1s%s", stem, bits);
    jb_strings stems = jb_strings_of((const char *[]){"float", "int", "uint", "complex", NULL});
    return jb_strings_find(stems, stem) >= 0 && jb_type_find(arena, short_name).scalar ? short_name
                                                                                       : NULL;
}

jb_strings jb_type_names(jb_arena *arena)
{
    jb_strings names = {0};
    for (size_t i = 0; i < JB_COUNT(built_in); i++)
        JB_PUSH(arena, names, built_in[i].type.name);
    for (size_t i = 0; i < JB_COUNT(built_in); i++)
        for (const char *const *spelling = built_in[i].spellings; *spelling; spelling++)
            JB_PUSH(arena, names, *spelling);
    return names;
}
