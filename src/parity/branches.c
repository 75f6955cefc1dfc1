#include "parity/branches.h"

#include <stdlib.h>
#include <string.h>

#include "base/code.h"
#include "base/file.h"
#include "binary/ptx.h"
#include "compile/scan.h"
#include "parity/settings.h"
#include "spec/characters.h"

enum { LARGEST_HEADER = 256 << 20 };

// Each names a macro that is defined where it happens, and then an empty kernel.
#define REACHED "jitbench_reached_"
#define TAKEN "jitbench_taken_"

static int count_lines(const char *from, const char *to)
{
    int lines = 0;
    for (; from < to; from++)
        lines += *from == '\n';
    return lines;
}

static bool has_name_from(const jb_directive *directive, const char *start)
{
    return directive->name_length >= strlen(start) && jb_string_starts(directive->name, start);
}

static void add_text(jb_branches *self, jb_source text)
{
    JB_LIST(size_t) open = {0};
    const char *counted = text.text;
    int line = text.first_line;
    for (jb_directive at = {.end = text.text}; jb_code_next_directive(at.end, &at);) {
        line += count_lines(counted, at.start);
        counted = at.start;
        bool opens = has_name_from(&at, "if");
        if (opens)
            JB_PUSH(self->arena, open, self->list.count);
        if (!open.items || open.count == 0)
            continue;
        if (self->list.items && jb_directive_is(&at, "endif"))
            self->list.items[open.items[--open.count]].last_line = line;
        else if (opens || has_name_from(&at, "elif"))
            JB_PUSH(self->arena, self->list,
                    (jb_branch){text.path,
                                jb_string_slice(self->arena, at.start, (size_t)(at.end - at.start)),
                                line, *JB_LAST(open), .text = self->texts.count, at.start, at.end});
    }
    JB_PUSH(self->arena, self->texts, text);
}

jb_branches jb_branches_open(jb_arena *arena, const jb_request *request)
{
    jb_branches self = {arena};
    jb_strings headers = jb_request_headers(arena, request);
    add_text(&self, request->source);
    JB_EACH (path, headers) {
        jb_bytes raw;
        jb_error ignored; // the compilers then read the file itself, or don't need it
        if (!jb_file_is_special(*path) &&
            jb_file_read(arena, *path, LARGEST_HEADER, &raw, &ignored))
            add_text(&self, (jb_source){*path, .text = jb_characters_decode(arena, raw).data,
                                        .first_line = 1});
    }
    return self;
}

void jb_branches_close(jb_branches *self)
{
    jb_scratch_remove(&self->folder);
}

// Unless it is marked, it keeps its number of lines.
static void write_branch(jb_text *out, const jb_branch *branch, size_t index, bool marked)
{
    bool opens = branch->group == index;
    if (marked && opens)
        jb_text_printf(out, "#define " REACHED "%zu_\n", index);
    if (branch->steering == JB_AS_WRITTEN) {
        jb_text_add(out, branch->test);
    } else {
        jb_text_printf(out, "%s %d", opens ? "#if" : "#elif", branch->steering == JB_STEERED_IN);
        for (int lines = count_lines(branch->start, branch->end); lines > 0; lines--)
            jb_text_add(out, "\n");
    }
    if (marked)
        jb_text_printf(out, "\n#define " TAKEN "%zu_", index);
}

static void write_text(jb_text *out, const jb_branches *self, size_t text, bool marked)
{
    const char *copied = self->texts.items[text].text;
    JB_EACH (branch, self->list) {
        if (branch->text != text)
            continue;
        jb_text_append(out, copied, (size_t)(branch->start - copied));
        write_branch(out, branch, (size_t)(branch - self->list.items), marked);
        copied = branch->end;
    }
    jb_text_add(out, copied);
}

// Kernels, unlike warnings, are not silenced by any flag.
static void write_answers(jb_text *out, const jb_branches *self)
{
    static const char *const marks[] = {REACHED, TAKEN};
    jb_text_add(out, "\n\n");
    for (size_t index = 0; index < self->list.count; index++)
        for (size_t i = 0; i < JB_COUNT(marks); i++)
            jb_text_printf(out, "#ifdef %s%zu_\nextern \"C\" __global__ void %s%zu() {}\n#endif\n",
                           marks[i], index, marks[i], index);
}

// A tree of copies has the layout of the real one, so that relative includes stay within it.
static const char *within(jb_arena *arena, const char *root, const char *path)
{
    return jb_string_printf(arena, "%s%s", root, jb_path_real(arena, path));
}

static bool write_headers(jb_branches *self, const char *root, bool marked, jb_error *error)
{
    for (size_t i = 1; i < self->texts.count; i++) {
        jb_arena scratch = {0};
        jb_text out = {.arena = &scratch};
        const char *original = self->texts.items[i].path, *path = within(&scratch, root, original);
        jb_code_add_line_mark(&out, original, 1);
        write_text(&out, self, i, marked);
        bool ok = jb_folder_create(jb_path_folder(&scratch, path), error) &&
                  jb_file_write(path, (jb_bytes){out.data, out.length}, error);
        jb_arena_free(&scratch);
        if (!ok)
            return false;
    }
    return true;
}

// The real folders come after the copies, for headers that only a macro names.
static bool aim_at_copies(jb_arena *arena, const char *root, jb_request *request, jb_error *error)
{
    jb_flags given = jb_flags_read(arena, request->flags, request->flags_folder), flags = {0};
    jb_strings folders = jb_request_header_folders(arena, request);
    JB_EACH (folder, folders) {
        if (!jb_folder_exists(*folder))
            continue;
        const char *copy = within(arena, root, *folder);
        if (!jb_folder_create(copy, error))
            return false;
        JB_PUSH(arena, flags, (jb_flag){.name = "-I", .value = copy});
    }
    JB_PUSH(arena, flags, (jb_flag){.name = "-I", .value = request->source.folder});
    JB_EACH (flag, given) {
        bool is_header =
            flag->value && strcmp(flag->name, "-include") == 0 && jb_file_exists(flag->value);
        if (is_header && jb_file_exists(within(arena, root, flag->value)))
            flag->value = within(arena, root, flag->value);
        JB_PUSH(arena, flags, *flag);
    }
    request->source.folder = within(arena, root, request->source.folder);
    request->flags = jb_settings_words(arena, flags);
    request->flags_folder = NULL;
    return true;
}

bool jb_branches_request(jb_branches *self, bool marked, jb_request *request, jb_error *error)
{
    jb_text text = {.arena = self->arena};
    write_text(&text, self, 0, marked);
    if (marked)
        write_answers(&text, self);
    request->source.text = jb_text_string(&text);
    request->source.hash = jb_hash_of_string(request->source.text);
    bool changes_headers = false;
    JB_EACH (branch, self->list)
        changes_headers |= branch->text > 0 && (marked || branch->steering != JB_AS_WRITTEN);
    if (!changes_headers)
        return true;
    if (!self->folder.path && !jb_scratch_create(self->arena, &self->folder, error))
        return false;
    const char *root = jb_string_printf(self->arena, "%s/%d", self->folder.path, self->copies++);
    return write_headers(self, root, marked, error) &&
           aim_at_copies(self->arena, root, request, error);
}

const jb_branch_answer *jb_branches_answers(const jb_branches *self, const char *ptx)
{
    jb_branch_answer *answers = JB_NEW_ARRAY(self->arena, jb_branch_answer, self->list.count);
    jb_strings kernels = jb_ptx_kernels(self->arena, ptx);
    JB_EACH (kernel, kernels) {
        bool reached = jb_string_starts(*kernel, REACHED), taken = jb_string_starts(*kernel, TAKEN);
        size_t index = reached || taken ? strtoul(strrchr(*kernel, '_') + 1, NULL, 10) : SIZE_MAX;
        if (index >= self->list.count)
            continue;
        answers[index].reached |= reached;
        answers[index].taken |= taken;
    }
    return answers;
}
