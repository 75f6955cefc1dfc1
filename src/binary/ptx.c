#include "binary/ptx.h"

#include <stdlib.h>
#include <string.h>

#include "base/code.h"
#include "binary/symbols.h"

typedef struct normaliser {
    jb_arena *arena;
    const jb_ptx_module *module;
    jb_map new_names, queued;
    jb_ptx_items queue;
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

const char *jb_ptx_skip_token(const char *at)
{
    size_t length = word_length(at);
    return *at == '"' ? jb_code_skip_opaque(at) : at + (length ? length : 1);
}

// A definition replaces the prototype before it.
jb_ptx_module jb_ptx_read(jb_arena *arena, const char *at)
{
    jb_ptx_module module = {0};
    jb_ptx_item item = {.start = at};
    for (int depth = 0; *(at = skip_remarks(at));) {
        const char *end = jb_ptx_skip_token(at);
        if (!item.name && depth == 0 && is_name(at))
            item.name = jb_string_slice(arena, at, (size_t)(end - at));
        if (!item.name) {
            item.is_function |= jb_string_starts(at, ".func") || jb_string_starts(at, ".entry");
            item.is_global |= jb_string_starts(at, ".global");
            item.is_variable |= item.is_global || jb_string_starts(at, ".const");
        }
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
        bool ends = depth <= 0 && (*at == ';' || *at == '}');
        item.end = at = end;
        if (!ends)
            continue;
        jb_ptx_item *kept = JB_CLONE(arena, &item);
        if (item.name)
            jb_map_put(arena, &module.items, jb_hash_of(item.name, strlen(item.name)), kept);
        if (item.name && item.is_variable)
            JB_PUSH(arena, module.variables, kept);
        item = (jb_ptx_item){.start = at};
        depth = 0;
    }
    return module;
}

const jb_ptx_item *jb_ptx_find(const jb_ptx_module *module, const char *name, size_t length)
{
    return jb_map_get(&module->items, jb_hash_of(name, length));
}

static void reach(normaliser *self, const jb_ptx_item *item)
{
    jb_hash key = jb_hash_of_string(item->name);
    if (jb_map_get(&self->queued, key))
        return;
    jb_map_put(self->arena, &self->queued, key, self);
    JB_PUSH(self->arena, self->queue, item);
}

static void write_name(normaliser *self, const char *name, size_t length)
{
    static const char parameter[] = "_param_";
    jb_hash key = jb_hash_of(name, length);
    const jb_ptx_item *named = jb_ptx_find(self->module, name, length);
    const char *suffix = named ? NULL : memmem(name, length, parameter, strlen(parameter));
    bool is_label = *name == '$' && !named, is_symbol = named || jb_string_starts(name, "_Z") ||
                                                        jb_string_starts(name, "__local_depot") ||
                                                        jb_string_starts(name, "prototype_");
    if (suffix && jb_ptx_find(self->module, name, (size_t)(suffix - name))) {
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
    if (named)
        reach(self, named);
}

// A string's bytes, which PTX lists in decimal. False if the item is none.
static bool write_literal(normaliser *self, const jb_ptx_item *one)
{
    const char *at = memchr(one->start, '=', (size_t)(one->end - one->start));
    if (!at || !jb_string_starts(one->name, "$str"))
        return false;
    jb_text bytes = {.arena = self->arena};
    for (char *end; (at += strcspn(at, "0123456789}")) < one->end && *at != '}'; at = end)
        jb_text_append(&bytes, &(unsigned char){(unsigned char)strtoul(at, &end, 10)}, 1);
    while (bytes.length > 0 && !bytes.data[bytes.length - 1])
        bytes.length--;
    jb_bytes kept = jb_literal_without_folder((jb_bytes){jb_text_string(&bytes), bytes.length});
    jb_text_add(&self->out, "string \"");
    for (const unsigned char *byte = kept.data; kept.size > 0; kept.size--, byte++) {
        if (*byte >= ' ' && *byte <= '~' && *byte != '\\')
            jb_text_append(&self->out, byte, 1);
        else
            jb_text_printf(&self->out, "\\x%02x", *byte);
    }
    jb_text_add(&self->out, "\"\n");
    return true;
}

static void write_item(normaliser *self, const jb_ptx_item *one)
{
    if (write_literal(self, one))
        return;
    const char *gap = "";
    for (const char *at = one->start, *end; (at = skip_remarks(at)) < one->end; at = end) {
        end = jb_ptx_skip_token(at);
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

jb_ptx_extract jb_ptx_extract_of(jb_arena *arena, const jb_ptx_module *module, const char *symbol)
{
    normaliser self = {.arena = arena, .module = module, .out = {.arena = arena}};
    const jb_ptx_item *first = jb_ptx_find(module, symbol, strlen(symbol));
    if (first)
        reach(&self, first);
    for (size_t i = 0; i < self.queue.count; i++)
        write_item(&self, self.queue.items[i]);
    return (jb_ptx_extract){self.queue, jb_text_string(&self.out)};
}

const char *jb_ptx_normalise(jb_arena *arena, const char *ptx, const char *symbol)
{
    jb_arena scratch = {0};
    jb_ptx_module module = jb_ptx_read(&scratch, ptx);
    const char *text = jb_string_copy(arena, jb_ptx_extract_of(&scratch, &module, symbol).text);
    jb_arena_free(&scratch);
    return text;
}

bool jb_ptx_has_globals(const char *ptx, const char *symbol)
{
    jb_arena scratch = {0};
    jb_ptx_module module = jb_ptx_read(&scratch, ptx);
    jb_ptx_items items = jb_ptx_extract_of(&scratch, &module, symbol).items;
    bool found = false;
    JB_EACH (item, items)
        found |= (*item)->is_global && !jb_symbol_is_compilers((*item)->name);
    jb_arena_free(&scratch);
    return found;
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

const char *jb_ptx_compiler_version(jb_arena *arena, const char *ptx)
{
    const char *release = strstr(ptx, "release "),
               *version = release ? strstr(release, ", V") : NULL;
    return version ? jb_string_slice(arena, version + 3, strspn(version + 3, "0123456789.")) : NULL;
}
