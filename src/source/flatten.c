#include "source/flatten.h"

#include <string.h>

#include "source/constants.h"

// Against macros that multiply: past these, what is left stays unexpanded.
enum { MOST_TOKENS = 1 << 20, DEEPEST = 64 };

typedef struct macro {
    const jb_line *definition; // NULL after #undef
    bool expanding;
} macro;

typedef struct word {
    const char *text; // NULL where the expansion of `ends` is over
    macro *ends;
} word;

typedef JB_LIST(word) words;
typedef JB_LIST(words) word_lists;

typedef struct branch {
    bool outer_live, taken;
} branch;

typedef struct flattener {
    jb_code_base *code;
    jb_map macros, walked;
    jb_text text;
    words unexpanded;
    size_t spent;
} flattener;

static macro *find_macro(const flattener *f, const char *name)
{
    macro *found = jb_map_get(&f->macros, jb_hash_of_string(name));
    return found && found->definition ? found : NULL;
}

static void define(flattener *f, const char *name, const jb_line *definition)
{
    jb_map_put(f->code->arena, &f->macros, jb_hash_of_string(name),
               JB_CLONE(f->code->arena, &(macro){definition}));
}

static void add_token(flattener *f, words *list, const jb_token *token)
{
    JB_PUSH(f->code->arena, *list,
            (word){token->symbol ? token->symbol->name
                                 : jb_string_slice(f->code->arena, token->at, token->length)});
}

// The stack's top is its last item. NULL at its end.
static const char *peek(words *stack)
{
    for (; stack->count > 0 && !JB_LAST(*stack)->text; stack->count--)
        JB_LAST(*stack)->ends->expanding = false;
    return stack->count > 0 ? JB_LAST(*stack)->text : NULL;
}

static const char *pop(words *stack)
{
    const char *text = peek(stack);
    stack->count -= text != NULL;
    return text;
}

static word_lists pop_arguments(flattener *f, words *stack, size_t formals)
{
    word_lists arguments = {0};
    JB_PUSH(f->code->arena, arguments, (words){0});
    pop(stack);
    int depth = 0;
    for (const char *text; (text = pop(stack)) && (depth > 0 || *text != ')'); f->spent++) {
        depth += (*text == '(') - (*text == ')');
        if (*text == ',' && depth == 0 && arguments.count < formals)
            JB_PUSH(f->code->arena, arguments, (words){0});
        else
            JB_PUSH(f->code->arena, *JB_LAST(arguments), (word){text});
    }
    return arguments;
}

static words expand(flattener *f, words input, int depth);

static words substitute(flattener *f, const jb_line *definition, word_lists arguments, int depth)
{
    enum { LONGEST_PASTE = 256 };
    jb_arena *arena = f->code->arena;
    words result = {0};
    bool can_paste = false;
    JB_EACH (token, definition->tokens) {
        bool pasted = jb_token_is(token - 1, "##");
        int formal = token->symbol ? jb_strings_find(definition->formals, token->symbol->name) : -1;
        words part =
            formal >= 0 && (size_t)formal < arguments.count ? arguments.items[formal] : (words){0};
        if (jb_token_among(token, "# ##") || f->spent > MOST_TOKENS)
            continue;
        if (formal < 0 || jb_token_is(token - 1, "#")) {
            part = (words){0};
            add_token(f, &part, formal < 0 ? token : &(jb_token){"\"\"", 2});
        } else if (!pasted && !jb_token_is(token + 1, "##")) {
            part = expand(f, part, depth + 1);
        }
        JB_EACH (each, part)
            if (each == part.items && pasted && can_paste && *JB_LAST(result)->text != ',' &&
                strlen(JB_LAST(result)->text) + strlen(each->text) < LONGEST_PASTE)
                JB_LAST(result)->text =
                    jb_string_printf(arena, "%s%s", JB_LAST(result)->text, each->text);
            else
                JB_PUSH(arena, result, *each);
        can_paste = part.count > 0 || (pasted && can_paste);
        f->spent += 1 + part.count;
    }
    return result;
}

static void push_reversed(flattener *f, words *stack, words list)
{
    for (size_t i = list.count; i-- > 0;)
        JB_PUSH(f->code->arena, *stack, list.items[i]);
}

static words expand(flattener *f, words input, int depth)
{
    words stack = {0}, output = {0};
    push_reversed(f, &stack, input);
    for (const char *text; (text = pop(&stack));) {
        macro *found = depth < DEEPEST && f->spent < MOST_TOKENS ? find_macro(f, text) : NULL;
        const jb_line *definition = found && !found->expanding ? found->definition : NULL;
        if (!definition || (definition->called && !jb_string_equal(peek(&stack), "("))) {
            JB_PUSH(f->code->arena, output, (word){text});
            continue;
        }
        word_lists arguments = definition->called
                                   ? pop_arguments(f, &stack, definition->formals.count)
                                   : (word_lists){0};
        words body = substitute(f, definition, arguments, depth);
        found->expanding = true;
        JB_PUSH(f->code->arena, stack, (word){NULL, found});
        push_reversed(f, &stack, body);
    }
    return output;
}

static void write_words(jb_text *text, words list)
{
    JB_EACH (each, list)
        // A quote that was left open ends with its line.
        jb_text_printf(text, "%s%s", *each->text == '#' ? "" : each->text,
                       strpbrk(each->text, "\"'") ? "\n" : " ");
}

static void flush(flattener *f)
{
    write_words(&f->text, expand(f, f->unexpanded, 0));
    f->unexpanded.count = 0;
}

static bool holds(flattener *f, const jb_line *line)
{
    const jb_token *first = line->tokens.items;
    if (jb_string_ends(line->name, "def"))
        return (first->symbol && find_macro(f, first->symbol->name)) !=
               jb_string_ends(line->name, "ndef");
    words condition = {0};
    for (const jb_token *token = first; token->length; token++) {
        if (!jb_token_is(token, "defined") || !token[1].length) {
            add_token(f, &condition, token);
            continue;
        }
        bool enclosed = jb_token_is(token + 1, "(") && token[2].length && token[3].length;
        token += 1 + enclosed;
        JB_PUSH(f->code->arena, condition,
                (word){token->symbol && find_macro(f, token->symbol->name) ? "1" : "0"});
        token += enclosed;
    }
    jb_text text = {.arena = f->code->arena};
    write_words(&text, expand(f, condition, 0));
    const char *at = jb_text_string(&text);
    bool known;
    return jb_string_equal(line->name, "else") ||
           jb_constant_evaluate(jb_tokens_read(f->code, at, at + text.length), NULL, &known);
}

static void walk(flattener *f, const jb_unit_file *file);

static void obey(flattener *f, const jb_line *line)
{
    flush(f);
    if (line->kind == JB_LINE_DEFINE)
        define(f, line->name, line);
    else if (line->kind == JB_LINE_UNDEFINE)
        define(f, line->tokens.items->symbol->name, NULL);
    else if (line->file && !line->file->of_toolkit)
        walk(f, line->file);
}

static void walk(flattener *f, const jb_unit_file *file)
{
    jb_hash key = jb_hash_of(&file, sizeof file);
    if (jb_map_get(&f->walked, key))
        return;
    jb_map_put(f->code->arena, &f->walked, key, f);
    JB_LIST(branch) branches = {0};
    bool live = true;
    JB_EACH (token, file->tokens) {
        const jb_line *line = token->directive;
        jb_line_kind kind = line ? line->kind : JB_LINE_OTHER;
        if (kind == JB_LINE_IF)
            JB_PUSH(f->code->arena, branches, (branch){live});
        if ((kind == JB_LINE_IF || kind == JB_LINE_ELSE) && branches.count > 0) {
            branch *last = JB_LAST(branches);
            live = last->outer_live && !last->taken && holds(f, line);
            last->taken |= live;
        } else if (kind == JB_LINE_ENDIF && branches.count > 0) {
            live = branches.items[--branches.count].outer_live;
        } else if (live && line) {
            obey(f, line);
        } else if (live) {
            add_token(f, &f->unexpanded, token);
        }
    }
}

const char *jb_flatten(jb_code_base *code)
{
    static const char *const built_in[][2] = {
        {"__CUDACC__", "1"},         {"__CUDACC_RTC__", "1"},
        {"__CUDA_ARCH__", "900"},    {"__CUDACC_VER_MAJOR__", "13"},
        {"CUDART_VERSION", "13000"}, {"__cplusplus", "201703"},
    };
    flattener f = {code, .text = {.arena = code->arena}};
    for (size_t i = 0; i < JB_COUNT(built_in); i++) {
        const char *value = built_in[i][1];
        jb_line line = {.tokens = jb_tokens_read(code, value, value + strlen(value))};
        define(&f, built_in[i][0], JB_CLONE(code->arena, &line));
    }
    walk(&f, code->files.items[0]);
    flush(&f);
    return jb_text_string(&f.text);
}
