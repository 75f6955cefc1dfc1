#include "spec/commas.h"

#include <string.h>

#include "spec/flags.h"

bool jb_commas_refuse(const jb_node *first_part, jb_error *error)
{
    return JB_REFUSE(error, first_part->place,
                     "put the whole value in quotes; write a list as [a, b], and numbers without "
                     "commas, as 1000 or 1Ki",
                     "inside { } or [ ], YAML splits this at the comma after '%s'",
                     first_part->text);
}

static bool is_plain(const jb_node *node)
{
    return node->kind == JB_NODE_SCALAR && node->style == JB_STYLE_PLAIN;
}

static ptrdiff_t count_unclosed(const char *text, char open, char close)
{
    ptrdiff_t count = 0;
    for (; *text; text++)
        count += (*text == open) - (*text == close);
    return count;
}

bool jb_commas_check_scalar(const jb_node *scalar, jb_error *error)
{
    return !is_plain(scalar) || count_unclosed(scalar->text, '(', ')') <= 0 ||
           jb_commas_refuse(scalar, error);
}

// Whether a comma and nothing else stands between them.
static bool touch(const jb_node *a, const jb_node *b)
{
    return is_plain(a) && is_plain(b) && a->place.line == b->place.line &&
           b->place.column - a->place.column == (int)strlen(a->text) + 1;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

// -Xptxas=-O1,-v and -diag-suppress=177,550 take a list with commas of their own.
static bool cuts_flag(const jb_node *before, const jb_node *a, const jb_node *b)
{
    if (*a->text == '-' && strpbrk(a->text, "= "))
        return jb_flag_forwards(a->text) ||
               (jb_is_name_start(a->text[strspn(a->text, "-")]) && count_digits(b->text) > 0);
    return before && jb_flag_forwards(before->text) && !strpbrk(before->text, "= ") &&
           !touch(before, a);
}

static bool is_digits(const jb_node *node, size_t fewest, size_t most)
{
    size_t count = count_digits(node->text);
    return count >= fewest && count <= most && !node->text[count];
}

bool jb_commas_check_list(const jb_node *list, jb_error *error)
{
    const jb_node *open_template = NULL, *thousands = NULL;
    bool spaced = false;
    for (size_t i = 0; i < list->items.count; i++) {
        const jb_node *item = list->items.items[i], *previous = i ? list->items.items[i - 1] : NULL;
        ptrdiff_t angles = is_plain(item) ? count_unclosed(item->text, '<', '>') : 0;
        // No comparison ends with '>'.
        if (open_template && angles < 0 && jb_string_ends(item->text, ">"))
            return jb_commas_refuse(open_template, error);
        open_template = angles > 0 ? item : open_template;
        if (!previous)
            continue;
        if (!touch(previous, item))
            spaced = true;
        else if (cuts_flag(i > 1 ? list->items.items[i - 2] : NULL, previous, item))
            return jb_commas_refuse(previous, error);
        else if (is_digits(previous, 1, 3) && is_digits(item, 3, 3) && *item->text != '0')
            thousands = previous;
    }
    // [64,128] is a list, but in [4096, 65,536] the odd comma may be inside a number.
    if (thousands && spaced)
        jb_warn_at(thousands->place, "this comma separates two values; put a space after it, or "
                                     "write the number without it");
    return true;
}
