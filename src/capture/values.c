#include "capture/values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "init/yaml.h"

typedef struct writing {
    jb_arena *arena;
    jb_typing typing;
    jb_bytes bytes; // of the parameter
    jb_marks marks;
} writing;

jb_element jb_piece_element(const jb_piece *piece, jb_typing typing)
{
    bool is_typed = piece->element.type &&
                    (typing != JB_TYPING_NONE || piece->is_texels || jb_piece_has_pointers(piece));
    return is_typed ? piece->element : (jb_element){"u8", JB_SCALAR_U8, 1};
}

static const char *write_place(const writing *w, const jb_mark *mark)
{
    size_t elements = mark->offset / jb_piece_element(mark->piece, w->typing).size;
    return elements ? jb_string_printf(w->arena, "%s + %zu", mark->piece->name, elements)
                    : mark->piece->name;
}

static const char *write_mark(const writing *w, const jb_mark *mark)
{
    return mark->kind == JB_MARK_POINTER ? write_place(w, mark) : mark->name;
}

static const char *write_list(jb_arena *arena, const int64_t *numbers, int64_t count)
{
    jb_text list = {.arena = arena};
    for (int64_t i = 0; i < count; i++)
        jb_text_printf(&list, "%s%" PRId64, i ? ", " : "", numbers[i]);
    return jb_text_string(&list);
}

static void write_tensor_map(const writing *w, jb_text *args, const jb_mark *mark)
{
    const jb_tensor_map *map = mark->map;
    jb_text_printf(args, "  - name: %s\n    tensor_map: {of: %s, type: %s, dims: [%s], box: [%s]",
                   mark->name, write_place(w, mark), jb_scalar_name((jb_scalar)map->scalar),
                   write_list(w->arena, map->dims, map->rank),
                   write_list(w->arena, map->box, map->rank));
    if (map->rank > 1)
        jb_text_printf(args, ", strides: [%s]", write_list(w->arena, map->strides, map->rank - 1));
    if (map->swizzle_bytes)
        jb_text_printf(args, ", swizzle: %" PRId64 "B", map->swizzle_bytes);
    if (map->promotion)
        jb_text_printf(args, ", promotion: %s", jb_promotion_names[map->promotion]);
    if (map->fill)
        jb_text_printf(args, ", fill: %s", jb_fill_names[map->fill]);
    jb_text_add(args, "}\n");
}

static void write_texture(const writing *w, jb_text *args, const jb_mark *mark)
{
    const jb_texture *texture = &mark->texture->texture;
    jb_text_printf(args, "  - name: %s\n    texture: {of: %s", mark->name, mark->piece->name);
    if (texture->is_array)
        jb_text_printf(args, ", dims: [%s], filter: %s, address: %s%s",
                       write_list(w->arena, texture->dims, texture->rank),
                       jb_filter_names[texture->filter], jb_address_names[texture->address],
                       texture->normalized ? ", normalized: true" : "");
    jb_text_add(args, "}\n");
}

static const jb_mark *mark_within(const writing *w, size_t at, size_t bytes)
{
    JB_EACH (mark, w->marks)
        if (mark->at < at + bytes && at < mark->at + mark->bytes)
            return mark;
    return NULL;
}

static const char *write_words(const writing *w)
{
    enum { WORDS_A_LINE = 8, LARGEST_DECIMAL = 1 << 24 };
    jb_text text = {.arena = w->arena};
    size_t kept = 0, count = 0; // zeros at the end are left out
    for (size_t at = 0; at < w->bytes.size; count++) {
        const jb_mark *mark = mark_within(w, at, 1);
        uint32_t word = 0;
        memcpy(&word, (const char *)w->bytes.data + at,
               w->bytes.size - at < sizeof word ? w->bytes.size - at : sizeof word);
        jb_text_separate(&text, count % WORDS_A_LINE ? ", " : ",\n      ");
        if (mark)
            jb_text_add(&text, write_mark(w, mark));
        else
            jb_text_printf(&text, word <= LARGEST_DECIMAL ? "%" PRIu32 : "0x%08" PRIx32, word);
        kept = mark || word || at == 0 ? text.length : kept;
        at += mark ? mark->bytes : sizeof word;
    }
    return jb_string_slice(w->arena, text.data, kept);
}

// The shortest digits that give the same bits. NULL for a NaN that a spec cannot write.
static const char *write_number(jb_arena *arena, jb_scalar scalar, const void *bytes)
{
    enum { MOST_DIGITS = 17 };
    jb_value value = jb_scalar_decode(scalar, bytes);
    if (!jb_scalar_is_floating(scalar))
        return scalar == JB_SCALAR_BOOL && *(const uint8_t *)bytes > 1
                   ? NULL
                   : jb_scalar_text(arena, scalar, bytes);
    for (int digits = 6; digits <= MOST_DIGITS; digits++) {
        const char *text = jb_string_printf(arena, "%.*g", digits, value.real);
        uint64_t again;
        if (jb_scalar_encode(scalar, jb_value_real(strtod(text, NULL)), &again) &&
            memcmp(&again, bytes, jb_scalar_size(scalar)) == 0 && strcmp(text, "-nan") != 0)
            return strcmp(text, "-0") == 0 ? "-0.0" : text;
    }
    return NULL;
}

// Whether `compile` lets a pointer of this type have that buffer.
static bool may_point_to(const writing *w, const jb_type_facts *facts, const jb_piece *piece)
{
    jb_element element = jb_piece_element(piece, w->typing);
    if (facts->to_pointer)
        return !jb_scalar_is_floating(element.scalar);
    return !facts->scalar || !element.scalar || facts->scalar == element.scalar;
}

static const char *write_lane(const writing *w, const jb_type_facts *facts, size_t at, size_t size)
{
    const char *bytes = (const char *)w->bytes.data + at;
    const jb_mark *mark = mark_within(w, at, size);
    if (!mark && facts->pointer)
        return memcmp(bytes, &(uint64_t){0}, size) == 0 ? "null" : NULL;
    if (!mark)
        return write_number(w->arena, facts->scalar, bytes);
    bool fits = mark->texture
                    ? facts->scalar == JB_SCALAR_U64 && size == (size_t)facts->size
                    : facts->pointer && (mark->map || may_point_to(w, facts, mark->piece));
    return fits && mark->bytes == size ? write_mark(w, mark) : NULL;
}

static const char *write_typed(const writing *w, const jb_field *field);

static const char *write_fields(const writing *w, const jb_field *whole)
{
    jb_text text = {.arena = w->arena};
    JB_EACH (field, whole->fields) {
        const char *value = write_typed(w, field);
        if (!value)
            return NULL;
        jb_text_separate(&text, ", ");
        jb_text_printf(&text, "%s: %s", jb_yaml_scalar(w->arena, field->name), value);
    }
    return jb_string_printf(w->arena, "{%s}", text.data);
}

// NULL if its type cannot give it these bytes.
static const char *write_typed(const writing *w, const jb_field *field)
{
    const jb_type_facts *facts = &field->facts;
    size_t at = (size_t)facts->offset, bytes = (size_t)facts->size,
           lane = facts->pointer ? sizeof(uint64_t) : jb_scalar_size(facts->scalar);
    if (bytes == 0 || at > w->bytes.size || bytes > w->bytes.size - at)
        return NULL;
    const jb_mark *mark = mark_within(w, at, bytes);
    if (mark && mark->bytes == bytes && (facts->unknown || (mark->map && lane == 0)))
        return write_mark(w, mark);
    if (lane == 0)
        return field->fields.count > 0 && w->typing == JB_TYPING_ALL ? write_fields(w, field)
                                                                     : NULL;
    jb_strings lanes = {0};
    for (size_t done = 0; done + lane <= bytes; done += lane) {
        JB_PUSH(w->arena, lanes, write_lane(w, facts, at + done, lane));
        if (!*JB_LAST(lanes))
            return NULL;
    }
    if (lanes.count == 1)
        return lanes.items[0];
    return lanes.count ? jb_string_printf(w->arena, "[%s]", jb_strings_join(w->arena, lanes, ", "))
                       : NULL;
}

// Of a parameter that a spec must name the type of; NULL if it cannot.
static const char *name_type(const writing *w, const jb_field *parameter)
{
    const jb_type_facts *facts = &parameter->facts;
    if (!facts->scalar)
        return parameter->type;
    int lanes = (int)(facts->size / (int64_t)jb_scalar_size(facts->scalar));
    return lanes <= 4 ? jb_type_of_lanes(w->arena, facts->scalar, lanes).name : NULL;
}

static const char *write_parameter(const writing *w, jb_text *args, const jb_field *parameter,
                                   const char *name)
{
    const jb_mark *first = w->marks.items;
    bool is_one_mark = w->marks.count == 1 && first->bytes == w->bytes.size;
    const char *value = w->typing == JB_TYPING_NONE ? NULL : write_typed(w, parameter),
               *type = name_type(w, parameter);
    if (is_one_mark && first->map) // words would take it by value
        return first->name;
    if (value && (is_one_mark || parameter->facts.pointer))
        return value;
    if (value && type)
        jb_text_printf(args, "  - {name: %s, type: %s, value: %s}\n", name,
                       jb_yaml_text(w->arena, type), value);
    else
        jb_text_printf(args, "  - {name: %s, words: [%s]}\n", name, write_words(w));
    return name;
}

jb_strings jb_values_write(jb_text *args, const jb_layout *layout, jb_typing typing)
{
    const jb_captured *captured = layout->captured;
    jb_strings pass = {0};
    for (size_t i = 0; i < captured->parameters.count; i++) {
        writing w = {args->arena, typing, captured->recording.parameters.items[i],
                     layout->marks[i]};
        JB_EACH (mark, w.marks) {
            if (mark->map)
                write_tensor_map(&w, args, mark);
            if (mark->texture)
                write_texture(&w, args, mark);
        }
        const char *item =
            write_parameter(&w, args, &captured->parameters.items[i], layout->names[i]);
        JB_PUSH(args->arena, pass, item);
    }
    return pass;
}
