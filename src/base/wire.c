#include "base/wire.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

static const size_t ABSENT = SIZE_MAX;

static void write_size(jb_text *out, size_t size)
{
    jb_text_append(out, &size, sizeof size);
}

static void write_run(jb_text *out, const void *data, size_t size)
{
    write_size(out, data ? size : ABSENT);
    if (data)
        jb_text_append(out, data, size);
}

static void write_object(jb_text *out, const jb_shape *shape, const void *object, unsigned aside);

static void write_member(jb_text *out, const jb_member *member, const char *at, unsigned aside)
{
    jb_any_list list = {.items = (char *)at, .count = 1};
    if (member->arity == JB_ARITY_LIST) {
        memcpy(&list, at, sizeof list);
    } else if (member->arity == JB_ARITY_OPTIONAL) {
        memcpy(&list.items, at, sizeof list.items);
        list.count = list.items != NULL;
    }
    if (member->arity != JB_ARITY_ONE)
        write_size(out, list.count);
    for (size_t i = 0; i < list.count; i++)
        write_object(out, member->shape, list.items + i * member->shape->size, aside);
}

static void write_object(jb_text *out, const jb_shape *shape, const void *object, unsigned aside)
{
    assert(shape->kind != JB_SHAPE_SETTINGS);
    if (shape->kind == JB_SHAPE_STRUCT) {
        for (const jb_member *member = shape->members; member->name; member++)
            if (!(member->aside & aside))
                write_member(out, member, (const char *)object + member->offset, aside);
    } else if (shape->kind == JB_SHAPE_STRING) {
        const char *string = *(const char *const *)object;
        write_run(out, string, string ? strlen(string) : 0);
    } else if (shape->kind == JB_SHAPE_BYTES) {
        const jb_bytes *bytes = object;
        write_run(out, bytes->data, bytes->size);
    } else {
        jb_text_append(out, object, shape->size);
    }
}

void jb_wire_write(jb_text *out, const jb_shape *shape, const void *object)
{
    write_object(out, shape, object, 0);
}

jb_hash jb_wire_hash(const jb_shape *shape, const void *object, unsigned aside)
{
    jb_arena scratch = {0};
    jb_text text = {.arena = &scratch};
    write_object(&text, shape, object, aside);
    jb_hash hash = jb_hash_of(text.data, text.length);
    jb_arena_free(&scratch);
    return hash;
}

typedef struct reader {
    jb_arena *arena;
    const char *at;
    size_t left;
} reader;

static bool take(reader *in, void *into, size_t size)
{
    if (size > in->left)
        return false;
    memcpy(into, in->at, size);
    in->at += size;
    in->left -= size;
    return true;
}

static bool read_run(reader *in, jb_bytes *run)
{
    size_t size;
    if (!take(in, &size, sizeof size) || (size != ABSENT && size > in->left))
        return false;
    if (size == ABSENT)
        return true;
    char *data = jb_arena_alloc(in->arena, size + 1, 1);
    *run = (jb_bytes){data, size};
    return take(in, data, size);
}

static bool read_object(reader *in, const jb_shape *shape, void *object);

static bool read_member(reader *in, const jb_member *member, char *at)
{
    if (member->arity == JB_ARITY_ONE)
        return read_object(in, member->shape, at);
    jb_any_list list = {0};
    if (!take(in, &list.count, sizeof list.count) || list.count > in->left)
        return false;
    if (list.count > 0)
        list.items = jb_arena_alloc(in->arena, list.count, member->shape->size);
    if (member->arity == JB_ARITY_LIST)
        memcpy(at, &list, sizeof list);
    else
        memcpy(at, &list.items, sizeof list.items);
    for (size_t i = 0; i < list.count; i++)
        if (!read_object(in, member->shape, list.items + i * member->shape->size))
            return false;
    return true;
}

static bool read_object(reader *in, const jb_shape *shape, void *object)
{
    if (shape->kind == JB_SHAPE_STRUCT) {
        for (const jb_member *member = shape->members; member->name; member++)
            if (!read_member(in, member, (char *)object + member->offset))
                return false;
        return true;
    }
    if (shape->kind == JB_SHAPE_STRING) {
        jb_bytes run = {0};
        bool ok = read_run(in, &run);
        *(const char **)object = run.data;
        return ok;
    }
    return shape->kind == JB_SHAPE_BYTES ? read_run(in, object) : take(in, object, shape->size);
}

bool jb_wire_read(jb_arena *arena, jb_bytes bytes, const jb_shape *shape, void *object)
{
    reader in = {arena, bytes.data, bytes.size};
    return read_object(&in, shape, object) && in.left == 0;
}

void jb_wire_copy(jb_arena *arena, const jb_shape *shape, const void *object, void *copy)
{
    jb_arena scratch = {0};
    jb_text text = {.arena = &scratch};
    jb_wire_write(&text, shape, object);
    bool whole = jb_wire_read(arena, (jb_bytes){text.data, text.length}, shape, copy);
    assert(whole);
    (void)whole;
    jb_arena_free(&scratch);
}
