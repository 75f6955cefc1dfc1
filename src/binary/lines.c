#include "binary/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "binary/ptx.h"
#include "binary/symbols.h"

#define DATA "the data "

typedef struct reader {
    jb_arena *arena;
    jb_ptx_module module;
    jb_map files;     // by number
    jb_map positions; // in `lines`, by file and number
    jb_source_lines lines;
    jb_strings pending; // the facts since the last .loc
} reader;

static jb_hash key_of(long file, long line)
{
    jb_hash key = {0};
    jb_hash_add_int(&key, file);
    jb_hash_add_int(&key, line);
    return key;
}

// .file 1 "path"
static void read_files(reader *self, const char *ptx)
{
    static const char keyword[] = "\t.file";
    for (const char *at = ptx; (at = strstr(at, keyword));) {
        char *end;
        long number = strtol(at + strlen(keyword), &end, 10);
        at = end + strspn(end, " \t\"");
        jb_map_put(self->arena, &self->files, key_of(number, 0),
                   jb_string_slice(self->arena, at, strcspn(at, "\"\n")));
    }
}

// .loc FILE LINE COLUMN
static size_t find_line(reader *self, const char *numbers)
{
    char *end;
    long file = strtol(numbers, &end, 10), line = strtol(end, NULL, 10);
    const size_t *known = jb_map_get(&self->positions, key_of(file, line));
    if (known)
        return *known;
    const char *path = jb_map_get(&self->files, key_of(file, 0));
    jb_map_put(self->arena, &self->positions, key_of(file, line),
               JB_CLONE(self->arena, &self->lines.count));
    JB_PUSH(self->arena, self->lines, (jb_source_line){path ? path : "", (int)line});
    return self->lines.count - 1;
}

// Without its result and its namespaces: NVRTC's sin is nvcc's std::sin.
static const char *name_callee(jb_arena *arena, const char *symbol)
{
    const char *at = jb_symbol_plain(arena, symbol), *close = strrchr(at, ')');
    if (close) {
        at = jb_string_slice(arena, at, (size_t)(close + 1 - at)); // less a method's const
        const char *start = jb_string_printf(arena, " %s(", jb_signature_name(arena, at));
        for (const char *later; (later = strstr(at, start));)
            at = later + 1;
    }
    jb_text text = {.arena = arena};
    while (*at) {
        size_t length = jb_name_length(at);
        bool is_scope = length > 0 && jb_string_starts(at + length, "::");
        length = length ? length : 1;
        if (!is_scope)
            jb_text_append(&text, at, length);
        at += length + (is_scope ? strlen("::") : 0);
    }
    return jb_text_string(&text);
}

static void add_reference(reader *self, const jb_ptx_item *item)
{
    jb_arena *arena = self->arena;
    const char *fact =
        item->is_function
            ? jb_string_printf(arena, "a call of %s", name_callee(arena, item->name))
            : jb_string_printf(
                  arena, DATA "%s",
                  jb_string_trim(arena, jb_ptx_extract_of(arena, &self->module, item->name).text));
    JB_PUSH(arena, self->pending, fact);
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    for (; *starts; starts++)
        if (jb_string_starts(text, *starts))
            return true;
    return false;
}

static bool is_nonzero_number(const char *token, size_t length)
{
    return isdigit((unsigned char)*token) && strspn(token, "0") < length;
}

// As in [%SP+8] and in "add.u64 %rd1, %SP, 8".
static bool is_stack_offset(const char *text, const char *number)
{
    const char *pointer = strstr(text, "%SP");
    return pointer && pointer + strspn(pointer, "%SPL+, ") == number;
}

static void read_statement(reader *self, const char *text, const jb_ptx_item *function)
{
    static const char *const unread[] = {
        "//", ".reg", ".local", "$L__", "prototype_", ".version", ".target", ".address_size", NULL};
    // These count only for the constants that they hold.
    static const char *const plumbing[] = {"mov",      "cvt",    "setp.eq",  "setp.ne", "ld.param",
                                           "st.param", ".param", ".visible", ".weak",   ".entry",
                                           ".func",    "call",   NULL};
    text += strspn(text, "{ \t");
    if (*text == '@')
        text += strcspn(text, " \t");
    text += strspn(text, " \t");
    bool makes_bool = jb_string_starts(text, "selp") && strstr(text, " 1, 0,");
    if (starts_with_any(text, unread) || makes_bool)
        return;
    size_t opcode = strcspn(text, " \t;");
    // A call's arguments have lines of their own, with no operands after them.
    bool has_operands = text[opcode + strspn(text + opcode, " \t")] != '\0',
         is_operation = (islower((unsigned char)*text) || *text == '.') && has_operands &&
                        !starts_with_any(text, plumbing);
    jb_text constants = {.arena = self->arena};
    for (const char *at = text, *end; *at && !jb_string_starts(at, "//"); at = end) {
        end = jb_ptx_skip_token(at);
        size_t length = (size_t)(end - at);
        const jb_ptx_item *item =
            is_operation && at == text ? NULL : jb_ptx_find(&self->module, at, length);
        if (item && item != function)
            add_reference(self, item);
        else if (is_nonzero_number(at, length) && !is_stack_offset(text, at))
            jb_text_printf(&constants, " %s%.*s", at > text && at[-1] == '-' ? "-" : "",
                           (int)length, at);
    }
    if (is_operation)
        JB_PUSH(
            self->arena, self->pending,
            jb_string_printf(self->arena, "%.*s%s", (int)opcode, text, jb_text_string(&constants)));
    else if (constants.length > 0)
        JB_PUSH(self->arena, self->pending,
                jb_string_printf(self->arena, "the constant%s", constants.data));
}

static void flush(reader *self, size_t line)
{
    JB_EACH (fact, self->pending)
        JB_PUSH(self->arena, self->lines.items[line].facts, *fact);
    self->pending.count = 0;
}

// What comes before its first .loc, such as its launch bounds, counts for that line.
static void read_function(reader *self, const jb_ptx_item *function)
{
    size_t line = SIZE_MAX;
    self->pending.count = 0;
    for (const char *at = function->start; at < function->end; at += strcspn(at, "\n")) {
        at += strspn(at, " \t\n");
        if (!jb_string_starts(at, ".loc\t") && !jb_string_starts(at, ".loc ")) {
            read_statement(self, jb_string_slice(self->arena, at, strcspn(at, "\n")), function);
            continue;
        }
        if (line != SIZE_MAX)
            flush(self, line);
        line = find_line(self, at + strlen(".loc"));
    }
    if (line != SIZE_MAX)
        flush(self, line);
}

// Each compiler reports a failed assert through its own function, and words it in its own way.
// NVRTC's takes one more argument.
static void drop_assert_reports(jb_arena *arena, jb_source_line *line)
{
    jb_strings kept = {0};
    JB_EACH (fact, line->facts) {
        if (!jb_string_starts(*fact, "a call of __assert")) {
            JB_PUSH(arena, kept, *fact);
            continue;
        }
        while (kept.count > 0 && (jb_string_starts(*JB_LAST(kept), DATA) ||
                                  jb_string_starts(*JB_LAST(kept), "the constant")))
            kept.count--;
        JB_PUSH(arena, kept, "an assert");
    }
    line->facts = kept;
}

jb_source_lines jb_ptx_lines(jb_arena *arena, const char *ptx, jb_strings kernels)
{
    reader self = {.arena = arena, .module = jb_ptx_read(arena, ptx)};
    read_files(&self, ptx);
    JB_EACH (kernel, kernels) {
        jb_ptx_items items = jb_ptx_extract_of(arena, &self.module, *kernel).items;
        JB_EACH (item, items)
            if ((*item)->is_function)
                read_function(&self, *item);
    }
    JB_EACH (line, self.lines)
        drop_assert_reports(arena, line);
    return self.lines;
}
