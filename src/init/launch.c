// Takes the launch from the kernel's launcher, or else guesses it from its attributes and its body.
#include <inttypes.h>
#include <string.h>

#include "base/code.h"
#include "init/draft.h"

enum { WARP = 32, LARGEST_BLOCK = 1024 };

#define LAUNCHED "as the file launches it"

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
        int64_t value;
        return jb_draft_constant(draft, first, &value) && value > 0
                   ? jb_string_printf(draft->arena, "%" PRId64, value)
                   : NULL;
    }
    return NULL;
}

// What the file says of it, short of a launch; NULL if nothing.
static const char *find_block(const jb_draft *draft, const char **why)
{
    const char *bound = read_attribute(draft, "__launch_bounds__");
    *why = "from __launch_bounds__";
    if (bound)
        return bound;
    *why = "guessed from the name";
    JB_EACH (choice, draft->choices)
        if (choice->name &&
            (strcasestr(choice->name, "threads") || strcasestr(choice->name, "block")) &&
            *choice->value >= '1' && *choice->value <= '9')
            return choice->name;
    JB_EACH (token, draft->kernel->declaration->tokens) {
        int64_t value;
        if (jb_token_is_name(*token) && strcasestr((*token)->symbol->name, "threads") &&
            jb_draft_constant(draft, (jb_tokens){*token, 1, 0}, &value) && value >= WARP &&
            value <= LARGEST_BLOCK)
            return jb_string_printf(draft->arena, "%" PRId64, value);
    }
    return NULL;
}

static const char *add_block_param(jb_draft *draft, const char *value, const char *origin)
{
    const char *name = jb_draft_name(draft, "block");
    jb_text_printf(&draft->params, "  %s: [%s] # %s; list several to compare them\n", name, value,
                   origin);
    return name;
}

// The first size that is named like one of `patterns`, or else the one at `index`.
static const char *find_size(const jb_draft *draft, const char *patterns, size_t index)
{
    JB_EACH (size, draft->sizes)
        if (jb_patterns_match(patterns, size->name))
            return size->name;
    return draft->sizes.items[index % draft->sizes.count].name;
}

static bool has_rows_of_threads(const jb_draft *draft)
{
    JB_EACH (token, draft->kernel->declaration->tokens)
        if (jb_token_is(*token, "threadIdx") && jb_token_is(*token + 1, ".") &&
            jb_token_is(*token + 2, "y"))
            return true;
    return false;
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

// A part of the launcher's <<<>>>; empty unless it is understood and makes sense.
static jb_strings read_configuration(const jb_draft *draft, size_t position, int64_t most)
{
    jb_stretches all = draft->use.configuration;
    jb_strings parts =
        position < all.count ? jb_draft_dimensions(draft, all.items[position]) : (jb_strings){0};
    JB_EACH (part, parts) {
        int64_t value;
        if (!jb_draft_evaluate(draft, *part, 0, &value) || value <= 0 || value > most)
            return (jb_strings){0};
        most /= value;
    }
    return parts;
}

static const char *as_yaml(jb_arena *arena, jb_strings parts)
{
    return parts.count == 1 ? *parts.items
                            : jb_string_printf(arena, "[%s]", jb_strings_join(arena, parts, ", "));
}

// The size that the grid has just enough threads for, or NULL.
static const char *find_covered_size(const jb_draft *draft, const char *grid, const char *block)
{
    JB_EACH (size, draft->sizes) {
        int64_t blocks, moved, threads;
        const int64_t step = (int64_t)97 * 3 * 5 * LARGEST_BLOCK;
        if (jb_draft_evaluate(draft, grid, 0, &blocks) &&
            jb_draft_evaluate(draft, grid, step, &moved) &&
            jb_draft_evaluate(draft, block, 0, &threads) && size->parameter &&
            size->value < INT64_MAX / 2 && blocks == (size->value + threads - 1) / threads &&
            (moved == blocks ? size->from_launch && blocks > 1
                             : jb_code_mentions(grid, size->name) &&
                                   moved == (size->value + step + threads - 1) / threads))
            return size->name;
    }
    return NULL;
}

static void guess_grid(const jb_draft *draft, jb_text *lines)
{
    const char *cluster = read_attribute(draft, "__cluster_dims__");
    if (cluster)
        jb_text_printf(lines, "  grid: 128 * %s # a guess, in whole clusters\n", cluster);
    else if (jb_draft_uses_axis(draft, "y"))
        jb_text_printf(lines, "  threads: [%s, %s] # guessed, in x and y; or give 'grid'\n",
                       find_size(draft, "*[Cc]ol* *[Ww]idth* [nNwW] n[xX]", 1),
                       find_size(draft, "*[Rr]ow* *[Hh]eight* [mMhH] n[yY]", 0));
    else if (draft->sizes.count <= 2)
        jb_text_printf(lines, "  threads: %s # guessed: one for each element; or give 'grid'\n",
                       draft->elements);
    else
        jb_text_add(lines, "  grid: 1 # UNKNOWN\n");
}

// A block that the kernel's code may depend on is no param.
static void write_block(jb_draft *draft, jb_strings launched, bool is_free, jb_text *lines)
{
    const char *why, *found = find_block(draft, &why), *block = found;
    if (launched.count > 0) {
        block = as_yaml(draft->arena, launched);
        why = LAUNCHED;
    } else if (!found) {
        block = has_rows_of_threads(draft) ? "[16, 16]" : "256";
        why = "a guess";
    }
    if (is_free && !found && *block >= '1' && *block <= '9' && !strchr(block, ' ')) {
        block = add_block_param(draft, block, why);
        why = "threads in a block";
    }
    jb_text_printf(lines, "  block: %s # %s\n", block, why);
}

const char *jb_draft_launch(jb_draft *draft)
{
    jb_text lines = {.arena = draft->arena};
    const jb_declaration *kernel = draft->kernel->declaration;
    jb_strings block = read_configuration(draft, 1, LARGEST_BLOCK),
               grid = block.count ? read_configuration(draft, 0, INT32_MAX) : block,
               shared = read_configuration(draft, 2, INT32_MAX);
    const char *covered = grid.count == 1 && block.count == 1
                              ? find_covered_size(draft, *grid.items, *block.items)
                              : NULL;
    if (jb_declaration_mentions(kernel, "this_grid"))
        jb_text_add(&lines, "  cooperative: true # guessed from this_grid()\n"
                            "  grid: device.sm_count # a guess: all of it must fit at once\n");
    else if (covered)
        jb_text_printf(&lines, "  threads: %s # " LAUNCHED "\n", covered);
    else if (grid.count > 0)
        jb_text_printf(&lines, "  grid: %s # " LAUNCHED "\n", as_yaml(draft->arena, grid));
    else
        guess_grid(draft, &lines);
    bool is_free = block.count == 0 ||
                   ((covered || grid.count == 0) && !jb_declaration_mentions(kernel, "__shared__"));
    write_block(draft, block, is_free, &lines);
    if (shared.count == 1)
        jb_text_printf(&lines, "  shared: %s # " LAUNCHED "\n", *shared.items);
    else if (has_dynamic_shared(kernel))
        jb_text_add(&lines, "  shared: 16Ki # UNKNOWN: the bytes of the extern __shared__ array\n");
    return lines.data;
}
