#include "capture/buffers.h"

#include <string.h>

#include "base/file.h"
#include "init/yaml.h"
#include "plan/npy.h"

enum { MOST_POINTERS_LISTED = 32 };

// Bytes are saved as raw ones, which still serve when the user gives the buffer another type.
bool jb_array_save(const jb_buffer_writer *writer, const char *name, jb_element element,
                   jb_bytes bytes)
{
    jb_arena *arena = writer->args->arena;
    jb_type type = element.scalar && strcmp(element.type, "u8") != 0
                       ? jb_type_find(arena, element.type)
                       : (jb_type){0};
    jb_bytes header =
        jb_npy_format(arena, type, (int64_t)(bytes.size / element.size), element.size);
    jb_output output;
    if (!jb_output_open(&output, jb_string_printf(arena, "%s/%s.npy", writer->folder, name),
                        writer->error))
        return false;
    // Committing finds any failure.
    (void)fwrite(header.data, 1, header.size, output.stream);
    (void)fwrite(bytes.data, 1, bytes.size, output.stream);
    return jb_output_commit(&output, false, writer->error);
}

static bool add_file(const jb_buffer_writer *writer, const char *key, const char *name,
                     jb_element element, jb_bytes bytes)
{
    jb_text_printf(writer->args, ", %s: {file: %s.npy}", key, name);
    return jb_array_save(writer, name, element, bytes);
}

// An input that only another arg's code reads.
static bool add_helper(const jb_buffer_writer *writer, const char *name, jb_scalar scalar,
                       jb_bytes bytes)
{
    jb_text_printf(writer->args, "  - {name: %s, type: %s", name, jb_scalar_name(scalar));
    bool ok = add_file(writer, "init", name, jb_element_of(scalar), bytes);
    jb_text_add(writer->args, "}\n");
    return ok;
}

// No piece's name has two underscores in a row before such an ending.
static const char *helper_name(const jb_buffer_writer *writer, const jb_piece *piece,
                               const char *ending)
{
    return jb_string_printf(writer->args->arena, "%s__%s", piece->name, ending);
}

static const char *list_pointers(const jb_buffer_writer *writer, const jb_piece *piece)
{
    jb_text list = {.arena = writer->args->arena};
    JB_EACH (mark, piece->pointers) {
        size_t elements = mark->offset / jb_piece_element(mark->piece, writer->typing).size;
        jb_text_separate(&list, ", ");
        jb_text_printf(&list, elements ? "%s + %zu" : "%s", mark->piece->name, elements);
    }
    return jb_string_printf(
        list.arena, "const void *all[] = {%s}; return (unsigned long long)all[i];", list.data);
}

// Each word is a number from a file, added to the start of the buffer that another file picks.
static bool add_table(const jb_buffer_writer *writer, const jb_piece *piece, const char **code)
{
    jb_arena *arena = writer->args->arena;
    size_t count = piece->bytes / sizeof(uint64_t);
    if (piece->pointers.count == count && count <= MOST_POINTERS_LISTED) {
        *code = list_pointers(writer, piece);
        return true;
    }
    uint64_t *words = jb_arena_copy(arena, piece->before, piece->bytes);
    uint16_t *picks = JB_NEW_ARRAY(arena, uint16_t, count);
    jb_strings starts = {0};
    JB_PUSH(arena, starts, "nullptr");
    JB_EACH (mark, piece->pointers) {
        jb_strings_add_once(arena, &starts, mark->piece->name);
        words[mark->at / sizeof *words] = mark->offset;
        picks[mark->at / sizeof *words] = (uint16_t)jb_strings_find(starts, mark->piece->name);
    }
    const char *words_name = helper_name(writer, piece, "words"),
               *picks_name = helper_name(writer, piece, "into");
    *code = jb_string_printf(
        arena, "const void *starts[] = {%s}; return (unsigned long long)starts[%s[i]] + %s[i];",
        jb_strings_join(arena, starts, ", "), picks_name, words_name);
    return add_helper(writer, words_name, JB_SCALAR_U64, (jb_bytes){words, piece->bytes}) &&
           add_helper(writer, picks_name, JB_SCALAR_U16, (jb_bytes){picks, count * sizeof *picks});
}

static jb_role choose_role(const jb_buffer_writer *writer, const jb_piece *piece)
{
    if (writer->is_trial)
        return piece->is_const ? JB_ROLE_IN : JB_ROLE_INOUT;
    if (piece->overwriting)
        return piece->overwriting->start ? JB_ROLE_INOUT : JB_ROLE_OUT;
    if (!piece->is_changed)
        return piece->is_unused ? JB_ROLE_SCRATCH : JB_ROLE_IN;
    bool has_data = !piece->is_data || memchr(piece->is_data, 1, piece->bytes / sizeof(uint64_t));
    return has_data ? JB_ROLE_INOUT : JB_ROLE_SCRATCH;
}

static bool add_expectation(const jb_buffer_writer *writer, const jb_piece *piece, jb_role role,
                            size_t bytes)
{
    jb_element element = jb_piece_element(piece, writer->typing);
    const jb_overwriting *written = piece->overwriting;
    jb_text *args = writer->args;
    if (!add_file(writer, "expect", jb_string_printf(args->arena, "%s.expected", piece->name),
                  element, (jb_bytes){piece->after, bytes}))
        return false;
    if (piece->is_data)
        jb_text_printf(args, ", valid: \"%s[i]\"", helper_name(writer, piece, "is_data"));
    else if (role == JB_ROLE_OUT && written->end < bytes)
        jb_text_printf(args, ", valid: \"i >= %zu && i < %zu\"", written->first / element.size,
                       written->end / element.size);
    else if (role == JB_ROLE_OUT && written->first > 0)
        jb_text_printf(args, ", valid: \"i >= %zu\"", written->first / element.size);
    if (writer->is_exact && jb_scalar_is_floating(element.scalar))
        jb_text_add(args, ", exact: true");
    return true;
}

bool jb_buffer_write(const jb_buffer_writer *writer, const jb_piece *piece)
{
    jb_text *args = writer->args;
    jb_element element = jb_piece_element(piece, writer->typing);
    jb_role role = choose_role(writer, piece);
    size_t bytes =
        role == JB_ROLE_OUT && !piece->is_spanned ? piece->overwriting->end : piece->bytes;
    bool is_checked = !writer->is_trial && (role == JB_ROLE_OUT || role == JB_ROLE_INOUT);
    const char *code = NULL;
    if ((piece->pointers.count > 0 && !add_table(writer, piece, &code)) ||
        (is_checked && piece->is_data &&
         !add_helper(writer, helper_name(writer, piece, "is_data"), JB_SCALAR_BOOL,
                     (jb_bytes){piece->is_data, bytes / element.size})))
        return false;
    jb_text_printf(args, "  - {name: %s, type: %s", piece->name,
                   jb_yaml_text(args->arena, element.type));
    if (piece->variable)
        jb_text_printf(args, ", symbol: %s",
                       jb_string_equal(piece->variable, piece->name)
                           ? "true"
                           : jb_yaml_scalar(args->arena, piece->variable));
    if (role != JB_ROLE_IN)
        jb_text_printf(args, ", role: %s", jb_role_names[role]);
    const uint8_t *start =
        piece->overwriting && !writer->is_trial ? piece->overwriting->start : piece->before;
    if (piece->is_unused) {
        jb_text_printf(args, ", count: %zu} # no output depends on it\n", bytes / element.size);
        return true;
    }
    if (code)
        jb_text_printf(args, ", count: %zu,\n     init: \"%s\"", bytes / element.size, code);
    if ((!code && role != JB_ROLE_OUT &&
         !add_file(writer, "init", piece->name, element, (jb_bytes){start, bytes})) ||
        (is_checked && !add_expectation(writer, piece, role, bytes)))
        return false;
    jb_text_add(args, "}\n");
    return true;
}
