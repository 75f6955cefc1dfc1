// Guesses the launch from the kernel's attributes and from what its body mentions.
#include <inttypes.h>
#include <string.h>

#include "init/draft.h"
#include "source/constants.h"
#include "source/libraries.h"

// The attribute's first argument, or NULL.
static const char *read_attribute(const jb_draft *draft, const char *attribute)
{
    JB_EACH (token, draft->kernel->declaration->tokens) {
        if (!jb_token_is(*token, attribute) || !jb_token_is(*token + 1, "("))
            continue;
        jb_stretches arguments = jb_list_split(draft->arena, *token + 1);
        jb_tokens first = arguments.count > 0 ? arguments.items[0] : (jb_tokens){0};
        JB_EACH (choice, draft->choices)
            if (first.count == 1 && choice->symbol && first.items->symbol == choice->symbol)
                return choice->name;
        bool known;
        int64_t value = jb_constant_evaluate(first, draft->code, &known);
        return known && value > 0 ? jb_string_printf(draft->arena, "%" PRId64, value) : NULL;
    }
    return NULL;
}

static const char *choose_block(jb_draft *draft, const char **why)
{
    const char *bound = read_attribute(draft, "__launch_bounds__");
    *why = "from __launch_bounds__";
    if (bound)
        return bound;
    *why = "guessed from the template parameter's name";
    JB_EACH (choice, draft->choices)
        if (choice->name &&
            (strcasestr(choice->name, "threads") || strcasestr(choice->name, "block")) &&
            *choice->value >= '1' && *choice->value <= '9')
            return choice->name;
    const char *name = jb_draft_name(draft, "block");
    jb_text_printf(&draft->params, "  %s: [256] # a guess; list several to compare them\n", name);
    *why = "threads in a block";
    return name;
}

// The first size that is named like one of `patterns`, or else the one at `index`.
static const char *find_size(const jb_draft *draft, const char *patterns, size_t index)
{
    JB_EACH (size, draft->sizes)
        if (jb_patterns_match(patterns, *size))
            return *size;
    return draft->sizes.items[index % draft->sizes.count];
}

static bool has_dynamic_shared(const jb_declaration *declaration)
{
    JB_EACH (token, declaration->tokens)
        if (jb_token_is(*token, "extern"))
            for (const jb_token *next = *token; next->length && !jb_token_among(next, "; {");
                 next++)
                if (jb_token_is(next, "__shared__"))
                    return true;
    return false;
}

const char *jb_draft_launch(jb_draft *draft)
{
    jb_text lines = {.arena = draft->arena};
    const jb_declaration *kernel = draft->kernel->declaration;
    const char *why = "a guess", *cluster = read_attribute(draft, "__cluster_dims__");
    bool is_flat = !jb_draft_uses_axis(draft, "y"),
         cooperates = jb_declaration_mentions(kernel, "this_grid");
    const char *block = is_flat ? choose_block(draft, &why) : "[16, 16]";
    if (cooperates)
        jb_text_add(&lines, "  cooperative: true # guessed from this_grid()\n"
                            "  grid: device.sm_count # a guess: all of it must fit at once\n");
    else if (cluster)
        jb_text_printf(&lines, "  grid: 128 * %s # a guess, in whole clusters\n", cluster);
    else if (is_flat)
        jb_text_printf(&lines, "  threads: %s # guessed: one for each element; or give 'grid'\n",
                       draft->count);
    else
        jb_text_printf(&lines, "  threads: [%s, %s] # guessed, in x and y; or give 'grid'\n",
                       find_size(draft, "*[Cc]ol* *[Ww]idth* [nNwW] n[xX]", 1),
                       find_size(draft, "*[Rr]ow* *[Hh]eight* [mMhH] n[yY]", 0));
    jb_text_printf(&lines, "  block: %s # %s\n", block, why);
    if (has_dynamic_shared(kernel))
        jb_text_add(&lines,
                    "  shared: 16Ki # a guess, in bytes, for the extern __shared__ array\n");
    return lines.data;
}
