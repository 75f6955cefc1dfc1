#include "spec/template.h"

#include <string.h>

enum { LONGEST_RESULT = 1 << 20 };

// The expression after a dollar sign, and where the text goes on.
static bool find_expression(const char *at, const char **start, const char **end, const char **rest)
{
    if (*at != '(' && *at != '{') {
        *start = at;
        *end = at + jb_name_length(at);
        if (jb_string_starts(at, "device."))
            *end += 1 + jb_name_length(*end + 1);
        *rest = *end;
        return *end > at;
    }
    char open = *at, close = open == '(' ? ')' : '}';
    *start = at + 1;
    for (size_t depth = 0; *at; at++) {
        depth += *at == open;
        if (*at == close && --depth == 0) {
            *end = at;
            *rest = at + 1;
            return true;
        }
    }
    return false;
}

bool jb_template_parse(jb_arena *arena, const char *text, jb_place place, jb_template **result,
                       jb_error *error)
{
    jb_template *pattern = *result = JB_NEW(arena, jb_template);
    pattern->place = place;
    jb_text literal = {.arena = arena};
    for (const char *at = text, *counted = text;;) {
        const char *dollar = strchrnul(at, '$'), *start, *end;
        jb_text_append(&literal, at, (size_t)(dollar - at));
        if (!*dollar)
            break;
        if (dollar[1] == '$') {
            jb_text_add(&literal, "$");
            at = dollar + 2;
            continue;
        }
        for (; counted < dollar; counted++)
            place.column += (*counted & 0xc0) != 0x80;
        jb_place inner = place;
        if (!find_expression(dollar + 1, &start, &end, &at)) {
            jb_error_set_at(error, inner, "'$' must start $name or $(expression) in '%s'", text);
            return JB_HINT(error, "write $$ for a dollar sign");
        }
        inner.column += (int)(start - dollar);
        jb_template_part part = {literal.data, NULL};
        if (!jb_expr_parse(arena, jb_string_slice(arena, start, (size_t)(end - start)), inner,
                           &part.expr, error))
            return false;
        JB_PUSH(arena, pattern->parts, part);
        literal = (jb_text){.arena = arena};
    }
    JB_PUSH(arena, pattern->parts, (jb_template_part){literal.data, NULL});
    return true;
}

jb_template *jb_template_literal(jb_arena *arena, const char *text, jb_place place)
{
    jb_template *pattern = JB_NEW(arena, jb_template);
    pattern->place = place;
    JB_PUSH(arena, pattern->parts, (jb_template_part){text, NULL});
    return pattern;
}

const char *jb_template_constant(const jb_template *pattern)
{
    return pattern->parts.count == 1 ? pattern->parts.items[0].text : NULL;
}

bool jb_template_expand(const jb_template *pattern, jb_environment *environment, jb_value *value,
                        jb_error *error)
{
    if (jb_template_constant(pattern)) {
        *value = jb_value_word(jb_template_constant(pattern));
        return true;
    }
    jb_text text = {.arena = environment->arena};
    JB_EACH (part, pattern->parts) {
        jb_text_add(&text, part->text);
        if (!part->expr)
            break;
        if (!jb_expr_evaluate(part->expr, environment, value, error))
            return false;
        if (value->kind == JB_VALUE_UNRESOLVED)
            return true;
        if (!jb_value_is_number(*value) && value->kind != JB_VALUE_WORD)
            return JB_REFUSE(error, part->expr->place,
                             "use an axis, a let or a number; 'pass' gives the kernel its "
                             "args",
                             "'%s' is %s, which cannot go into text", part->expr->text,
                             jb_value_text(environment->arena, *value));
        size_t start = text.length;
        jb_value_print(&text, *value);
        if (part->keeps_point && value->kind == JB_VALUE_REAL && !strpbrk(text.data + start, ".e"))
            jb_text_add(&text, ".0");
        if (text.length > LONGEST_RESULT)
            return JB_REFUSE(error, pattern->place, "move it into the source",
                             "this text grows beyond %d MiB", LONGEST_RESULT >> 20);
    }
    *value = jb_value_word(jb_text_string(&text));
    return true;
}
