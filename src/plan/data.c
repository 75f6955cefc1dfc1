#include "plan/data.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "plan/convert.h"

// Its name goes into the text that the compiler is asked about.
static bool is_named(const jb_npy_field *field)
{
    const char *dot = strrchr(field->path, '.'), *name = dot ? dot + 1 : field->path;
    return jb_is_name(name);
}

static bool check_fields(const jb_data_file *file, jb_type type, jb_place place, jb_error *error)
{
    static const char hint[] =
        "save it with a dtype that has the struct's fields, by their names, made with align=True";
    const char *dtype = file->npy->type.dtype;
    if (*dtype && dtype[1] != 'V')
        return JB_REFUSE(error, place, hint,
                         "%s has the dtype '%s', but the struct %s needs a structured one",
                         file->path, dtype, type.name);
    JB_EACH (field, file->npy->fields) {
        if (!is_named(field))
            return JB_REFUSE(error, place, hint, "%s has a field '%s', which %s cannot have",
                             file->path, field->path, type.name);
        if (field->type.big_endian)
            return JB_REFUSE(error, place, "save a.astype(a.dtype.newbyteorder('<'))",
                             "the field '%s' of %s is big-endian", field->path, file->path);
    }
    return true;
}

// A format that NumPy lacks is saved as raw items, and raw bytes serve any.
static bool is_raw(jb_arena *arena, const jb_npy_type *held, jb_type type)
{
    const char *wanted = jb_npy_dtype(arena, type);
    // ml_dtypes saves e5m2 as a float of one byte.
    bool is_e5m2 = type.scalar == JB_SCALAR_E5M2 && jb_string_ends(held->dtype, "f1");
    bool is_bytes = *held->dtype && strcmp(held->dtype + 1, "V1") == 0;
    return is_e5m2 || is_bytes ||
           (wanted[1] == 'V' && *held->dtype && !held->big_endian &&
            strcmp(held->dtype + 1, wanted + 1) == 0);
}

static bool check_numbers(jb_arena *arena, const jb_data_file *file, jb_type type, jb_place place,
                          jb_error *error)
{
    const jb_npy_type *held = &file->npy->type;
    const char *wanted = jb_npy_dtype(arena, type);
    bool may_be_bits = wanted[1] == 'V' && held->scalar && !jb_scalar_is_floating(held->scalar) &&
                       held->size == (int64_t)jb_scalar_size(type.scalar);
    if (may_be_bits) {
        jb_error_set_at(
            error, place,
            "%s has the dtype '%s', which could hold values for a buffer of %s, or their bits",
            file->path, held->dtype, type.name);
        return JB_HINT(error, "save a.astype('f4') for values, or a.view('%s') for bits",
                       wanted + 1);
    }
    if (is_raw(arena, held, type) || (held->scalar && held->complex == type.complex))
        return true;
    jb_error_set_at(error, place,
                    "%s has the dtype '%s', which cannot be converted for a buffer of %s",
                    file->path, *held->dtype ? held->dtype : "structured", type.name);
    if (held->complex && held->scalar)
        return JB_HINT(
            error, "make the buffer c64 or c128, or save a.view(a.real.dtype) for pairs of reals");
    return JB_HINT(error, "save a.astype('%s'), or change the buffer's type",
                   wanted[1] == 'V' ? "f4" : wanted);
}

static bool check_length(const jb_data_file *file, jb_place place, jb_error *error)
{
    const jb_npy_header *npy = file->npy;
    return (npy->type.size > 0 && file->size % npy->type.size == 0 &&
            file->size / npy->type.size == npy->items) ||
           JB_REFUSE(error, place, "save it again with numpy.save",
                     "%s is damaged: its header promises %" PRId64 " values, and %" PRId64
                     " bytes follow",
                     file->path, npy->items, file->size);
}

// It has no name, so nothing is left of it however the run ends. Workers reach it through /proc.
static bool open_copies(jb_inputs *inputs, jb_error *error)
{
    const char *folder = jb_environment_get("TMPDIR");
    char *name =
        jb_string_printf(inputs->arena, "%s/jitbench-data-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0 || unlink(name) != 0)
        return JB_FAIL(error, JB_EXIT_MACHINE, "cannot make %s: %s", name, strerror(errno));
    inputs->copies = descriptor;
    inputs->copies_path = jb_string_printf(inputs->arena, "%s/fd/%d",
                                           jb_path_real(inputs->arena, "/proc/self"), descriptor);
    return true;
}

static bool write_copy(jb_inputs *inputs, const jb_data_file *file, jb_scalar to,
                       jb_data_file *copy, jb_error *error)
{
    if (!inputs->copies_path && !open_copies(inputs, error))
        return false;
    jb_bytes mapped;
    if (!jb_file_map(file->path, &mapped, error))
        return false;
    *copy = *file;
    copy->path = inputs->copies_path;
    copy->offset = lseek(inputs->copies, 0, SEEK_END);
    bool ok = (mapped.size == (size_t)(file->offset + file->size) ||
               JB_FAIL(error, JB_EXIT_USAGE, "it was changed during the run")) &&
              jb_array_convert(file->npy, (const char *)mapped.data + file->offset, to,
                               inputs->copies, error);
    jb_file_unmap(mapped);
    off_t end = lseek(inputs->copies, 0, SEEK_END);
    copy->size = end - copy->offset;
    if (copy->offset < 0 || end < 0)
        return JB_FAIL(error, JB_EXIT_MACHINE, "%s", strerror(errno));
    return ok;
}

static bool convert(jb_inputs *inputs, const jb_data_file **file, jb_scalar to, jb_place place,
                    jb_error *error)
{
    jb_hash key = (*file)->identity;
    jb_hash_add_int(&key, to);
    jb_data_file *copy = jb_map_get(&inputs->seen, key);
    if (!copy) {
        copy = JB_NEW(inputs->arena, jb_data_file);
        if (!write_copy(inputs, *file, to, copy, error)) {
            if (error->code == JB_EXIT_USAGE)
                return JB_REFUSE(error, place,
                                 "give the buffer a type that holds it, or mend the array",
                                 "cannot convert %s: %s", (*file)->path, error->message);
            jb_error_set(error, error->code, "cannot convert %s: %s", (*file)->path,
                         error->message);
            return JB_HINT(
                error, "set TMPDIR to a folder with room, or save the array in the buffer's type");
        }
        jb_map_put(inputs->arena, &inputs->seen, key, copy);
    }
    *file = copy;
    return true;
}

static bool adapt_npy(jb_inputs *inputs, const jb_data_file **file, jb_type type, jb_place place,
                      jb_error *error)
{
    jb_arena scratch = {0};
    bool ok = type.scalar ? check_numbers(&scratch, *file, type, place, error)
                          : check_fields(*file, type, place, error);
    jb_arena_free(&scratch);
    if (!ok || !check_length(*file, place, error))
        return false;
    const jb_npy_header *npy = (*file)->npy;
    jb_scalar to = npy->type.scalar ? type.scalar : JB_SCALAR_NONE;
    bool as_it_is = to == npy->type.scalar && !npy->type.big_endian && !npy->fortran_order;
    return as_it_is || convert(inputs, file, to, place, error);
}

bool jb_data_file_fit(jb_inputs *inputs, const jb_data_file **fitted, jb_type type, int64_t *count,
                      jb_place place, jb_error *error)
{
    const char *path = (*fitted)->path;
    if ((*fitted)->npy && !adapt_npy(inputs, fitted, type, place, error))
        return false;
    const jb_data_file *file = *fitted;
    // A struct's size is checked once the compiler has given it.
    int64_t size = (int64_t)jb_type_size(type), held = file->npy ? file->npy->items : *count;
    if (size)
        held = file->size / size;
    if (held < 0)
        return JB_REFUSE(error, place, "add 'count'", "a raw file of structs needs a 'count'");
    if (size && file->size % size != 0)
        return JB_REFUSE(error, place, "check the buffer's type against what was saved",
                         "%s has %" PRId64 " bytes of data, which is no whole number of %s", path,
                         file->size, type.name);
    if (*count >= 0 && *count != held) {
        jb_error_set_at(error, place,
                        "%s holds %" PRId64 " elements of %s, but the buffer has %" PRId64, path,
                        held, type.name, *count);
        return JB_HINT(error, "leave 'count' out to take it from the file");
    }
    *count = held;
    return true;
}

static const jb_type_facts *find_layout(const jb_request *request, const jb_binary *binary,
                                        const char *type, const char *path)
{
    for (size_t i = 0; i < request->layouts.count && i < binary->layouts.count; i++)
        if (strcmp(request->layouts.items[i].type, type) == 0 &&
            strcmp(request->layouts.items[i].path, path) == 0)
            return &binary->layouts.items[i];
    return NULL;
}

const char *jb_data_file_misfit(jb_arena *arena, const jb_data_file *file, const char *type,
                                const jb_request *request, const jb_binary *binary)
{
    for (size_t i = 0; file->npy && i < file->npy->fields.count; i++) {
        const jb_npy_field *field = &file->npy->fields.items[i];
        const jb_type_facts *facts = find_layout(request, binary, type, field->path);
        if (!facts)
            continue;
        bool both_numbers = field->type.scalar && facts->scalar && !facts->pointer;
        if (both_numbers && field->type.scalar != facts->scalar)
            return jb_string_printf(arena, "the field '%s' is '%s' in the file, but %s in %s",
                                    field->path, field->type.dtype, jb_scalar_name(facts->scalar),
                                    type);
        if (field->offset != facts->offset || field->size != facts->size)
            return jb_string_printf(
                arena,
                "the field '%s' has %" PRId64 " bytes at offset %" PRId64
                " in the file, but %" PRId64 " at %" PRId64
                " in %s; list the fields in the struct's order, with align=True",
                field->path, field->size, field->offset, facts->size, facts->offset, type);
    }
    return NULL;
}
