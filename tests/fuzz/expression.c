// One text as an expression, a template, an axis value, a share, a duration and an arch.
#include "fuzz.h"

#include <math.h>

#include "spec/arch.h"
#include "spec/number.h"
#include "spec/template.h"

// A name's first letter chooses its value, so that every kind meets every operator.
static bool look_up(jb_environment *environment, const jb_term *name, jb_value *value,
                    jb_error *error)
{
    (void)environment;
    switch (*name->value.word) {
    case 'b': *value = (jb_value){.kind = JB_VALUE_BUFFER}; break;
    case 'd': *value = (jb_value){.kind = JB_VALUE_UNRESOLVED, .word = "device.cc"}; break;
    case 'e': return JB_FAIL_AT(error, name->place, "it has no value");
    case 'h': *value = jb_value_int(INT64_MAX); break;
    case 'l': *value = jb_value_int(INT64_MIN); break;
    case 's': *value = (jb_value){.kind = JB_VALUE_OBJECT}; break;
    case 'T': *value = jb_value_word("float"); break;
    case 'x': *value = jb_value_real(0.25); break;
    case 'y': *value = jb_value_bool(true); break;
    default: *value = jb_value_int(4096);
    }
    return true;
}

// Ids and `--only` rely on a printed number reading back as itself.
static void check_literal(jb_arena *arena, const char *text, jb_place place)
{
    jb_value value, again;
    jb_error error;
    if (!jb_literal_parse(text, place, &value, &error) ||
        jb_value_equal(value, jb_value_int(INT64_MIN)))
        return;
    REQUIRE(jb_literal_parse(jb_value_text(arena, value), place, &again, &error), error.message);
    REQUIRE(jb_value_equal(value, again), text);
}

// Infinity and NaN may be asked for, but arithmetic must not come to them by itself.
static bool names_special(const char *text)
{
    return strcasestr(text, "inf") || strcasestr(text, "nan");
}

FUZZ(arena, input)
{
    const char *text = AS_TEXT(arena, input);
    jb_place place = {&(jb_document){"fuzz", text}, 1, 1};
    jb_environment environment = {look_up, arena};
    jb_expr *expr;
    jb_template *pattern;
    jb_value value;
    jb_arch arch;
    jb_error error;
    double real;
    if (jb_expr_parse(arena, text, place, &expr, &error) &&
        jb_expr_evaluate(expr, &environment, &value, &error))
        REQUIRE(value.kind != JB_VALUE_REAL || isfinite(value.real) || names_special(text), text);
    if (jb_template_parse(arena, text, place, &pattern, &error) &&
        jb_template_expand(pattern, &environment, &value, &error))
        REQUIRE(value.kind == JB_VALUE_WORD || value.kind == JB_VALUE_UNRESOLVED, text);
    if (jb_share_parse(text, place, &real, &error) || jb_duration_parse(text, place, &real, &error))
        REQUIRE(isfinite(real) && real >= 0, text);
    if (jb_arch_parse(text, place, &arch, &error))
        REQUIRE(jb_arch_parse(jb_arch_name(&arch), place, &(jb_arch){0}, &error), text);
    check_literal(arena, text, place);
}
