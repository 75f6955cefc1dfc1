#include "plan/npy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum {
    MAGIC_SIZE = sizeof magic - 1,
    ALIGNMENT = 64,
    MOST_DIMENSIONS = 64,
    MOST_NESTING = 16,
    MOST_FIELDS = 1000
};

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

static bool skip(const char **at, char c)
{
    *at += strspn(*at, " ,L");
    bool found = **at == c;
    *at += found;
    return found;
}

static bool parse_shape(jb_arena *arena, const char **at, jb_npy_shape *shape, int64_t *items)
{
    *items = 1;
    if (!skip(at, '('))
        return false;
    while (!skip(at, ')')) {
        int64_t extent = 0;
        if (**at < '0' || **at > '9' || shape->count == MOST_DIMENSIONS)
            return false;
        for (; **at >= '0' && **at <= '9'; ++*at)
            if (__builtin_mul_overflow(extent, 10, &extent) ||
                __builtin_add_overflow(extent, **at - '0', &extent))
                return false;
        JB_PUSH(arena, *shape, extent);
        if (__builtin_mul_overflow(*items, extent, items))
            return false;
    }
    return true;
}

// NULL if there is none.
static const char *parse_string(jb_arena *arena, const char **at)
{
    const char *end = skip(at, '\'') ? strchr(*at, '\'') : NULL, *start = *at;
    if (!end)
        return NULL;
    *at = end + 1;
    return jb_string_printable(arena, jb_string_slice(arena, start, (size_t)(end - start)));
}

static jb_npy_type parse_type(jb_arena *arena, const char *dtype)
{
    jb_npy_type type = {dtype, .big_endian = *dtype == '>'};
    if (strlen(dtype) < 3)
        return type;
    long size = strtol(dtype + 2, NULL, 10);
    type.size = size > 0 && size < INT32_MAX ? size * (dtype[1] == 'U' ? 4 : 1) : 0;
    type.complex = dtype[1] == 'c';
    for (int scalar = JB_SCALAR_NONE + 1; scalar < JB_SCALAR_COUNT && dtype[1] != 'V'; scalar++) {
        jb_type candidate = {
            .scalar = (jb_scalar)scalar, .lanes = 1 + type.complex, .complex = type.complex};
        const char *lane = jb_npy_dtype(arena, (jb_type){.scalar = candidate.scalar});
        if (strcmp(jb_npy_dtype(arena, candidate) + 1, dtype + 1) == 0 &&
            (!type.complex || lane[1] == 'f'))
            type.scalar = candidate.scalar;
    }
    return type;
}

typedef struct field_reader {
    jb_arena *arena;
    const char *at;
    jb_npy_header *header;
    int depth;
} field_reader;

static bool parse_fields(field_reader *in, const char *prefix, int64_t start, int64_t *size);

// ('name', '<f4'), ('name', [fields]), or either with a shape. Padding has no name.
static bool parse_field(field_reader *in, const char *prefix, jb_npy_field *field)
{
    const char *name = skip(&in->at, '(') ? parse_string(in->arena, &in->at) : NULL;
    if (!name)
        return false;
    size_t first_inner = in->header->fields.count;
    const char *dtype = parse_string(in->arena, &in->at);
    field->path = jb_string_printf(in->arena, "%s%s", prefix, name);
    field->type = parse_type(in->arena, dtype ? dtype : "");
    if (!dtype && !parse_fields(in, jb_string_printf(in->arena, "%s.", field->path), field->offset,
                                &field->type.size))
        return false;
    jb_npy_shape shape = {0};
    int64_t items = 1;
    if (!skip(&in->at, ')') &&
        !(parse_shape(in->arena, &in->at, &shape, &items) && skip(&in->at, ')')))
        return false;
    // An array of structs is checked by its first.
    for (size_t i = first_inner; i < in->header->fields.count; i++) {
        const char **path = &in->header->fields.items[i].path;
        for (size_t dimension = 0; dimension < shape.count; dimension++)
            *path =
                jb_string_printf(in->arena, "%s[0]%s", field->path, *path + strlen(field->path));
    }
    if (__builtin_mul_overflow(field->type.size, items, &field->size) || field->size > INT32_MAX)
        return false;
    if (*name)
        JB_PUSH(in->arena, in->header->fields, *field);
    return in->header->fields.count <= MOST_FIELDS;
}

static bool parse_fields(field_reader *in, const char *prefix, int64_t start, int64_t *size)
{
    if (++in->depth > MOST_NESTING || !skip(&in->at, '['))
        return false;
    for (*size = 0; !skip(&in->at, ']');) {
        jb_npy_field field = {.offset = start + *size};
        if (!parse_field(in, prefix, &field))
            return false;
        *size += field.size;
    }
    in->depth--;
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
    const char *order = find_value(arena, dictionary, "fortran_order"),
               *shape = find_value(arena, dictionary, "shape");
    field_reader in = {arena, find_value(arena, dictionary, "descr"), header};
    const char *dtype = parse_string(arena, &in.at);
    *header =
        (jb_npy_header){parse_type(arena, dtype ? dtype : ""), .data_offset = prefix + length};
    if (!dtype && *in.at == '[' && !parse_fields(&in, "", 0, &header->type.size))
        return JB_FAIL(error, JB_EXIT_USAGE,
                       "its fields are damaged, have titles, or are more than %d", MOST_FIELDS);
    if ((!dtype && header->fields.count == 0) ||
        (!jb_string_starts(order, "True") && !jb_string_starts(order, "False")) ||
        !parse_shape(arena, &shape, &header->shape, &header->items))
        return JB_FAIL(error, JB_EXIT_USAGE, "its header is damaged");
    int long_dimensions = 0;
    JB_EACH (extent, header->shape)
        long_dimensions += *extent > 1;
    header->fortran_order = *order == 'T' && long_dimensions > 1;
    return true;
}

// NumPy has no floating format of one byte, and only IEEE's of two.
static char kind_of(jb_type type)
{
    const unsigned char all_ones[16] = {[0] = 255, 255, 255, 255, 255, 255, 255, 255};
    if (type.complex)
        return 'c';
    if (type.scalar == JB_SCALAR_BOOL)
        return 'b';
    if (jb_scalar_is_floating(type.scalar))
        return type.scalar == JB_SCALAR_F16 || jb_scalar_size(type.scalar) > 2 ? 'f' : 'V';
    if (jb_scalar_size(type.scalar) > 8)
        return 'V';
    return jb_value_to_real(jb_scalar_decode(type.scalar, all_ones)) < 0 ? 'i' : 'u';
}

const char *jb_npy_dtype(jb_arena *arena, jb_type type)
{
    size_t size = type.complex ? jb_type_size(type) : jb_scalar_size(type.scalar);
    return jb_string_printf(arena, "%c%c%zu", size == 1 ? '|' : '<', kind_of(type), size);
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
