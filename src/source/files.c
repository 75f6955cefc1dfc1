#include <string.h>

#include "base/code.h"
#include "base/file.h"
#include "source/libraries.h"
#include "spec/characters.h"

enum { LARGEST_HEADER = 256 << 20, DEEPEST_INCLUDE = 200 };

// One #if with its #elifs and #else.
typedef struct chain {
    bool outer_live;
    bool settled; // a branch that is certain has been seen
    bool open;    // a branch that may go either way has
    bool is_guard;
} chain;

typedef struct reader {
    jb_code_base *code;
    jb_unit_file *file;
    JB_LIST(chain) chains;
    bool live, above_all; // above_all: its macros reach the toolkit's headers wherever those are
    int conditions, depth;
    const jb_symbol *guard;
} reader;

static void read_file(reader *from);

static jb_unit_file *add_file(jb_code_base *code, const char *path, const char *folder,
                              const char *text)
{
    jb_unit_file *file = JB_NEW(code->arena, jb_unit_file);
    *file = (jb_unit_file){.path = path, .folder = folder, .text = text};
    JB_PUSH(code->arena, code->files, file);
    return file;
}

// NULL if it is best left to the compiler.
static jb_unit_file *open_header(const reader *from, const char *path, bool of_toolkit)
{
    jb_code_base *code = from->code;
    jb_hash key = jb_hash_of_string(jb_path_real(code->arena, path));
    jb_unit_file *file = jb_map_get(&code->file_table, key);
    jb_bytes raw;
    jb_error ignored;
    if (file)
        return file;
    if (from->depth == DEEPEST_INCLUDE || strpbrk(path, "\"\n") || jb_file_is_special(path) ||
        !jb_file_read(code->arena, path, LARGEST_HEADER, &raw, &ignored)) {
        code->includes_unknown = true;
        return NULL;
    }
    file = add_file(code, path, jb_path_folder(code->arena, path),
                    of_toolkit ? raw.data : jb_characters_decode(code->arena, raw).data);
    file->of_toolkit = of_toolkit;
    jb_map_put(code->arena, &code->file_table, key, file);
    read_file(&(reader){code, file, .conditions = from->conditions, .depth = from->depth + 1});
    return file;
}

static const char *find_in(jb_arena *arena, jb_strings folders, const char *name)
{
    JB_EACH (folder, folders) {
        const char *path = jb_path_join(arena, *folder, name);
        if (jb_file_exists(path))
            return path;
    }
    return NULL;
}

// The flags may name the toolkit's folders too, or a newer CCCL's.
static const char *find_own(const reader *from, const char *name, bool quoted)
{
    jb_arena *arena = from->code->arena;
    const jb_prepare_input *input = from->code->input;
    if (from->file->of_toolkit || (!quoted && jb_header_is_standard(name)))
        return NULL;
    const char *beside[] = {quoted ? from->file->folder : NULL, NULL};
    const char *own = find_in(arena, jb_strings_of(beside), name);
    own = own ? own : find_in(arena, input->folders, name);
    const char *toolkits = own ? find_in(arena, input->toolkit_folders, name) : NULL;
    return toolkits && (strchr(name, '/') || jb_file_same(own, toolkits)) ? NULL : own;
}

static void follow(const reader *from, jb_line *line, bool quoted)
{
    jb_code_base *code = from->code;
    const char *name = line->header, *path = find_own(from, name, quoted);
    bool own = path;
    jb_header_kind kind = own ? JB_HEADER_READ : jb_header_classify(name);
    if (!own && (kind == JB_HEADER_READ || kind == JB_HEADER_MISSING))
        path = find_in(code->arena, code->input->toolkit_folders, name);
    if (kind == JB_HEADER_READ && path)
        line->file = open_header(from, path, !own);
    if (kind == JB_HEADER_READ && !line->file)
        kind = path ? JB_HEADER_AS_IS : JB_HEADER_MISSING;
    else if (kind == JB_HEADER_MISSING && (path || quoted))
        kind = path ? JB_HEADER_HOST : JB_HEADER_AS_IS;
    else if ((kind == JB_HEADER_AS_IS || kind == JB_HEADER_CUB) && from->conditions == 0 &&
             !code->libraries_configured && !jb_header_is_standard(name) &&
             find_in(code->arena, code->input->toolkit_folders, name))
        JB_PUSH(code->arena, code->leading, line);
    line->header_kind = kind;
    code->lacks_libraries |=
        kind == JB_HEADER_MISSING || (kind == JB_HEADER_HOST && !jb_header_is_standard(name));
    code->includes_float_h |= jb_string_equal(name, "float.h") || jb_string_ends(name, "cfloat");
}

// For an include whose text cannot be rewritten.
static jb_unit_file *follow_indirectly(const reader *from, const char *name)
{
    jb_code_base *code = from->code;
    jb_line *line = JB_NEW(code->arena, jb_line);
    line->header = name;
    reader conditional = *from;
    conditional.conditions++;
    follow(&conditional, line, true);
    if (line->file && strcmp(line->file->path, name) != 0)
        JB_PUSH(code->arena, code->aliases,
                (jb_header_text){
                    name, jb_string_printf(code->arena, "#include \"%s\"\n", line->file->path)});
    return line->file;
}

static void read_include(const reader *from, jb_line *line, const char *at)
{
    jb_arena *arena = from->code->arena;
    line->kind = JB_LINE_INCLUDE;
    if (*at == '"' || *at == '<') {
        line->header = jb_string_slice(arena, at + 1, strcspn(at + 1, *at == '<' ? ">\n" : "\"\n"));
        follow(from, line, *at == '"');
        return;
    }
    const jb_symbol *macro = line->tokens.items->symbol;
    const jb_token *value =
        macro && macro->definitions.count == 1 ? macro->definitions.items[0]->tokens.items : NULL;
    if (value && *value->at == '"' && value->length > 2)
        line->file =
            follow_indirectly(from, jb_string_slice(arena, value->at + 1, value->length - 2));
    else
        from->code->includes_unknown = true;
}

static void note_configuration(reader *from, const jb_symbol *macro)
{
    from->code->libraries_configured |= !from->above_all && !from->file->of_toolkit &&
                                        macro != from->guard &&
                                        jb_macro_configures_libraries(macro->name);
}

static void read_define(reader *from, jb_line *line)
{
    jb_token *name = line->tokens.items, *body = name + 1;
    if (!name->symbol)
        return;
    line->kind = JB_LINE_DEFINE;
    line->name = name->symbol->name;
    line->called = name->at[name->length] == '(';
    if (line->called) {
        for (; body->length && !jb_token_is(body, ")"); body++)
            if (body->symbol || (jb_token_is(body, "...") && !body[-1].symbol))
                JB_PUSH(from->code->arena, line->formals,
                        body->symbol ? body->symbol->name : "__VA_ARGS__");
        body += body->length > 0;
    }
    line->tokens = (jb_tokens){body, line->tokens.count - (size_t)(body - name), 0};
    JB_PUSH(from->code->arena, name->symbol->definitions, line);
    name->symbol->always_defined |= from->conditions == 0;
    note_configuration(from, name->symbol);
}

// `#ifndef X` and then a bare `#define X`, before any code.
static bool is_guard(const reader *from, const jb_directive *directive, const jb_token *name)
{
    jb_directive next;
    if (from->file->tokens.count > 2 || from->chains.count > 0 || !jb_token_is_name(name) ||
        jb_token_is_macro(name) || !jb_directive_is(directive, "ifndef") ||
        !jb_code_next_directive(directive->end, &next) || !jb_directive_is(&next, "define"))
        return false;
    jb_tokens defined = jb_tokens_read(from->code, next.argument, next.end);
    return defined.count == 1 && defined.items->symbol == name->symbol;
}

static void read_branch(reader *from, jb_line *line, const char *name)
{
    chain *current = JB_LAST(from->chains);
    int value = jb_condition_evaluate(name, line->tokens);
    from->live = current->outer_live && !current->settled && value != 0;
    current->settled |= value == 1;
    if (!from->live || (value == 1 && !current->open))
        return;
    line->kind = current->open ? JB_LINE_ELSE : JB_LINE_IF;
    from->conditions += current->open ? current->is_guard : !current->is_guard;
    current->is_guard &= !current->open;
    current->open = true;
}

static void read_pragma(reader *from, jb_line *line)
{
    const jb_token *word = line->tokens.items;
    if (jb_token_among(word, "unroll nounroll omp acc ivdep simd clang") ||
        (jb_token_is(word, "GCC") && jb_token_among(word + 1, "unroll ivdep")))
        line->kind = JB_LINE_PRAGMA;
    from->code->libraries_configured |= jb_token_is(word, "pack");
}

// NULL for a line that is never read.
static jb_line *read_directive(reader *from, const jb_directive *directive)
{
    jb_arena *arena = from->code->arena;
    const char *name = jb_string_slice(arena, directive->name, directive->name_length);
    jb_line *line = JB_NEW(arena, jb_line);
    line->name = name;
    line->tokens = jb_tokens_read(from->code, directive->argument, directive->end);
    if (jb_string_starts(name, "if")) {
        bool guards = is_guard(from, directive, line->tokens.items);
        from->guard = guards ? line->tokens.items->symbol : from->guard;
        JB_PUSH(arena, from->chains, (chain){.outer_live = from->live, .is_guard = guards});
        read_branch(from, line, name);
    } else if (jb_string_starts(name, "el") && from->chains.count > 0) {
        read_branch(from, line, name);
    } else if (jb_string_equal(name, "endif") && from->chains.count > 0) {
        chain ended = from->chains.items[--from->chains.count];
        from->live = ended.outer_live;
        from->conditions -= ended.open && !ended.is_guard;
        line->kind = ended.open ? JB_LINE_ENDIF : JB_LINE_OTHER;
    } else if (!from->live) {
        return NULL;
    } else if (jb_string_equal(name, "define")) {
        read_define(from, line);
    } else if (jb_string_equal(name, "undef") && line->tokens.items->symbol) {
        line->kind = JB_LINE_UNDEFINE;
        note_configuration(from, line->tokens.items->symbol);
    } else if (jb_string_equal(name, "include")) {
        read_include(from, line, directive->argument);
    } else if (jb_string_equal(name, "pragma")) {
        read_pragma(from, line);
    }
    return line->kind == JB_LINE_OTHER ? NULL : line;
}

static void read_code(reader *from, const char *at, const char *end)
{
    while (from->live && (at = jb_skip_space(at, end)) < end) {
        jb_token token = jb_token_read(from->code, at);
        token.conditions = from->conditions;
        JB_PUSH(from->code->arena, from->file->tokens, token);
        at += token.length;
    }
}

static void read_file(reader *from)
{
    jb_unit_file *file = from->file;
    const char *at = file->text;
    file->tokens = jb_tokens_start(from->code);
    from->live = true;
    for (jb_directive directive; jb_code_next_directive(at, &directive); at = directive.end) {
        read_code(from, at, directive.start);
        jb_line *line = read_directive(from, &directive);
        if (line)
            JB_PUSH(from->code->arena, file->tokens,
                    (jb_token){directive.start, (size_t)(directive.end - directive.start),
                               .directive = line, .conditions = from->conditions});
    }
    read_code(from, at, at + strlen(at));
    jb_tokens_finish(from->code, &file->tokens);
}

static void read_defines(jb_code_base *code, const char *text, bool above_all)
{
    jb_unit_file *file = JB_NEW(code->arena, jb_unit_file);
    file->text = text ? text : "";
    read_file(&(reader){code, file, .above_all = above_all});
}

void jb_code_base_load(jb_code_base *code)
{
    const jb_prepare_input *input = code->input;
    jb_unit_file *source = add_file(code, input->path, input->folder, input->text);
    jb_symbols_add_keywords(code);
    read_defines(code, input->flag_defines, true);
    JB_EACH (name, input->included_first) {
        jb_unit_file *file =
            follow_indirectly(&(reader){code, &(jb_unit_file){.folder = "."}}, *name);
        if (file)
            JB_PUSH(code->arena, code->first_files, file);
    }
    read_defines(code, input->defines, false);
    read_file(&(reader){code, source});
}
