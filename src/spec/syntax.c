#include "spec/syntax.h"

#include <string.h>

#include "base/text.h"

const char jb_syntax_ternary_hint[] =
    "YAML reads the ' : ' of a ? : as a key; put the expression in quotes";

const char *jb_syntax_hint(const char *line, const char *problem, const char *context,
                           bool in_bare_code)
{
    if (memchr(line, '\t', strspn(line, " \t")))
        return "YAML does not allow tabs in indentation; use spaces";
    if (jb_string_starts(line, "```"))
        return "remove the ``` lines, which belong to Markdown";
    if (in_bare_code)
        return "write 'code: |' and indent the lines below it, so that YAML leaves them alone";
    if (strchr(line, '?') && strstr(strchr(line, '?'), ": "))
        return jb_syntax_ternary_hint;
    if (strstr(line, ": !") || strstr(line, "- !") || strstr(line, "[!") || strstr(line, ", !"))
        return "YAML reads a leading '!' as a tag, not a negation; put the expression in quotes, "
               "or write 'not'";
    if (strstr(line, "${"))
        return "inside { } or [ ], write $name or put the text in quotes; specs never read the "
               "environment";
    if (strstr(problem, "unexpected ':'"))
        return "put a space after the colon";
    if (strstr(problem, "Unicode"))
        return "write the character itself, in UTF-8; Python's json.dump does with "
               "ensure_ascii=False";
    if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
        return "a backslash starts an escape inside \"...\"; use '...' or double it";
    if (strstr(context, "quoted"))
        return "a quote is not closed";
    if (strstr(context, "flow"))
        return "inside { } or [ ], put text that has brackets, commas, ? or : in quotes, and check "
               "that each bracket is closed";
    if (strstr(context, "tag") || strstr(context, "alias") || strstr(context, "anchor") ||
        strstr(problem, "cannot start"))
        return "put a value that starts with ! & * % @ or ` in quotes";
    return "check the indentation, and put text that has ': ' or starts with a quote in quotes as "
           "a whole";
}
