#include "binary/ptx.h"

#include <string.h>

#include "base/code.h"
#include "base/hash.h"

// A function or a variable at the top level.
typedef struct item {
    const char *start, *end;
    bool queued;
} item;

typedef struct normaliser {
    jb_arena *arena;
    jb_map items, new_names;
    JB_LIST(item *) queue;
    size_t symbols, labels;
    jb_text out;
} normaliser;

// A name, a directive, a register or a number.
static size_t word_length(const char *at)
{
    size_t length = *at == '.' || *at == '%';
    while (jb_is_name_part(at[length]) || at[length] == '$')
        length++;
    return length;
}

static bool is_name(const char *at)
{
    return jb_is_name_start(*at) || *at == '$';
}

// These take a line and no semicolon, and say nothing of the code.
static bool is_skipped_line(const char *at)
{
    static const char *const starts[] = {".version", ".target",   ".address_size",
                                         ".file",    ".loc\t",    ".loc ",
                                         "$L__tmp",  "$L__func_", "$L__info"};
    for (size_t i = 0; i < JB_COUNT(starts); i++)
        if (jb_string_starts(at, starts[i]))
            return true;
    return false;
}

static const char *skip_remarks(const char *at)
{
    for (;;) {
        if (is_skipped_line(at))
            at += strcspn(at, "\n");
        else if (*at == '/' && jb_code_skip_opaque(at) > at)
            at = jb_code_skip_opaque(at);
        else
            return at;
    }
}

static const char *skip_token(const char *at)
{
    size_t length = word_length(at);
    return *at == '"' ? jb_code_skip_opaque(at) : at + (length ? length : 1);
}

// A definition replaces the prototype before it.
static void find_items(normaliser *self, const char *at)
{
    const char *start = at, *name = NULL;
    for (int depth = 0; *(at = skip_remarks(at));) {
        name = !name && depth == 0 && is_name(at) ? at : name;
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
        bool ends = depth <= 0 && (*at == ';' || *at == '}');
        at = skip_token(at);
        if (!ends)
            continue;
        if (name)
            jb_map_put(self->arena, &self->items, jb_hash_of(name, word_length(name)),
                       JB_CLONE(self->arena, &((item){start, at, false})));
        start = at;
        name = NULL;
        depth = 0;
    }
}

static void write_name(normaliser *self, const char *name, size_t length)
{
    static const char parameter[] = "_param_";
    jb_hash key = jb_hash_of(name, length);
    item *named = jb_map_get(&self->items, key);
    const char *suffix = named ? NULL : memmem(name, length, parameter, strlen(parameter));
    bool is_label = *name == '$' && !named, is_symbol = named || jb_string_starts(name, "_Z") ||
                                                        jb_string_starts(name, "__local_depot") ||
                                                        jb_string_starts(name, "prototype_");
    if (suffix && jb_map_get(&self->items, jb_hash_of(name, (size_t)(suffix - name)))) {
        jb_text_append(&self->out, suffix + 1, length - (size_t)(suffix + 1 - name));
        return;
    }
    if (!is_label && !is_symbol) {
        jb_text_append(&self->out, name, length);
        return;
    }
    if (!jb_map_get(&self->new_names, key))
        jb_map_put(self->arena, &self->new_names, key,
                   jb_string_printf(self->arena, "%s%zu", is_label ? "label" : "symbol",
                                    is_label ? self->labels++ : self->symbols++));
    jb_text_add(&self->out, jb_map_get(&self->new_names, key));
    if (named && !named->queued) {
        named->queued = true;
        JB_PUSH(self->arena, self->queue, named);
    }
}

static void write_item(normaliser *self, const item *one)
{
    const char *gap = "";
    for (const char *at = one->start, *end; (at = skip_remarks(at)) < one->end; at = end) {
        end = skip_token(at);
        if (strchr(" \t\r\n", *at)) {
            bool fresh = self->out.length == 0 || self->out.data[self->out.length - 1] == '\n';
            if (!fresh && *gap != '\n')
                gap = *at == '\n' ? "\n" : " ";
        } else if (!jb_string_starts(at, ".visible") && !jb_string_starts(at, ".weak")) {
            jb_text_add(&self->out, gap);
            gap = "";
            if (is_name(at))
                write_name(self, at, (size_t)(end - at));
            else
                jb_text_append(&self->out, at, (size_t)(end - at));
        }
    }
    jb_text_add(&self->out, "\n");
}

const char *jb_ptx_normalise(jb_arena *arena, const char *ptx, const char *symbol)
{
    jb_arena scratch = {0};
    normaliser self = {.arena = &scratch, .out = {.arena = arena}};
    find_items(&self, ptx);
    item *kernel = jb_map_get(&self.items, jb_hash_of(symbol, strlen(symbol)));
    if (kernel) {
        kernel->queued = true;
        JB_PUSH(&scratch, self.queue, kernel);
    }
    for (size_t i = 0; i < self.queue.count; i++)
        write_item(&self, self.queue.items[i]);
    jb_arena_free(&scratch);
    return jb_text_string(&self.out);
}

jb_strings jb_ptx_kernels(jb_arena *arena, const char *ptx)
{
    static const char keyword[] = ".entry ";
    jb_strings symbols = {0};
    for (const char *at = ptx; (at = strstr(at, keyword));) {
        at += strlen(keyword);
        const char *symbol = jb_string_slice(arena, at, strcspn(at, "( \t\n"));
        jb_strings_add_once(arena, &symbols, symbol);
    }
    return symbols;
}
