#include "plan/npy.h"

#include <inttypes.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof magic - 1, ALIGNMENT = 64 };

bool jb_npy_has_magic(jb_bytes start)
{
    return start.size >= MAGIC_SIZE && memcmp(start.data, magic, MAGIC_SIZE) == 0;
}

// What follows `'key':` in the header's dictionary, or "".
static const char *find_value(jb_arena *arena, const char *dictionary, const char *key)
{
    const char *quoted = jb_string_printf(arena, "'%s'", key);
    for (const char *at = dictionary; (at = strstr(at, quoted));) {
        at += strlen(quoted);
        at += strspn(at, " ");
        if (*at == ':')
            return at + 1 + strspn(at + 1, " ");
    }
    return "";
}

static bool parse_shape(const char *at, int64_t *items, int *long_dimensions)
{
    *items = 1;
    if (*at++ != '(')
        return false;
    while (*(at += strspn(at, " ,L")) != ')') {
        int64_t extent = 0;
        if (*at < '0' || *at > '9')
            return false;
        for (; *at >= '0' && *at <= '9'; at++)
            if (__builtin_mul_overflow(extent, 10, &extent) ||
                __builtin_add_overflow(extent, *at - '0', &extent))
                return false;
        *long_dimensions += extent > 1;
        if (__builtin_mul_overflow(*items, extent, items))
            return false;
    }
    return true;
}

bool jb_npy_parse(jb_arena *arena, jb_bytes start, jb_npy_header *header, jb_error *error)
{
    const unsigned char *bytes = start.data;
    if (!jb_npy_has_magic(start) || start.size < MAGIC_SIZE + 6 || bytes[MAGIC_SIZE] < 1 ||
        bytes[MAGIC_SIZE] > 3)
        return JB_FAIL(error, JB_EXIT_USAGE, "it does not start as a .npy file does");
    uint32_t length = 0;
    size_t length_size = bytes[MAGIC_SIZE] == 1 ? 2 : 4, prefix = MAGIC_SIZE + 2 + length_size;
    memcpy(&length, bytes + MAGIC_SIZE + 2, length_size);
    if (length > start.size - prefix)
        return JB_FAIL(error, JB_EXIT_USAGE, "its header is cut short");

    const char *dictionary = jb_string_slice(arena, (const char *)bytes + prefix, length);
    const char *dtype = find_value(arena, dictionary, "descr"),
               *order = find_value(arena, dictionary, "fortran_order");
    int long_dimensions = 0;
    *header = (jb_npy_header){.dtype = "", .data_offset = prefix + length};
    if ((*dtype != '\'' && *dtype != '[') ||
        (!jb_string_starts(order, "True") && !jb_string_starts(order, "False")) ||
        !parse_shape(find_value(arena, dictionary, "shape"), &header->items, &long_dimensions))
        return JB_FAIL(error, JB_EXIT_USAGE, "its header is damaged");
    if (*dtype == '\'')
        header->dtype =
            jb_string_printable(arena, jb_string_slice(arena, dtype + 1, strcspn(dtype + 1, "'")));
    else if (strstr(dtype, "'>"))
        return JB_FAIL(error, JB_EXIT_USAGE, "it has big-endian fields");
    header->fortran_order = *order == 'T' && long_dimensions > 1;
    return true;
}

const char *jb_npy_dtype(jb_arena *arena, jb_type type)
{
    size_t size = type.complex ? jb_type_size(type) : jb_scalar_size(type.scalar);
    int kind = type.complex                         ? 'c'
               : type.scalar == JB_SCALAR_BOOL      ? 'b'
               : type.scalar == JB_SCALAR_BF16      ? 'V'
               : jb_scalar_is_floating(type.scalar) ? 'f'
               : type.scalar >= JB_SCALAR_U8        ? 'u'
                                                    : 'i';
    return jb_string_printf(arena, "%c%c%zu", size == 1 ? '|' : '<', kind, size);
}

jb_bytes jb_npy_format(jb_arena *arena, jb_type type, int64_t count, size_t size)
{
    const char *dictionary = jb_string_printf(
        arena, "{'descr': '%s', 'fortran_order': False, 'shape': (%" PRId64 ",%s), }",
        type.scalar ? jb_npy_dtype(arena, type) : jb_string_printf(arena, "|V%zu", size), count,
        type.lanes > 1 && !type.complex ? jb_string_printf(arena, " %d", type.lanes) : "");
    size_t prefix = MAGIC_SIZE + 4;
    uint16_t length =
        (uint16_t)((prefix + strlen(dictionary) + ALIGNMENT) / ALIGNMENT * ALIGNMENT - prefix);
    jb_text text = {.arena = arena};
    jb_text_add(&text, magic);
    jb_text_append(&text, "\1", 2);
    jb_text_append(&text, &length, sizeof length);
    jb_text_printf(&text, "%-*s\n", length - 1, dictionary);
    return (jb_bytes){text.data, text.length};
}
