#include "report/xml.h"

#include "report/plain.h"

void jb_xml_print(FILE *stream, const char *text)
{
    jb_arena scratch = {0};
    for (const char *at = jb_plain_text(&scratch, text); *at; at++) {
        switch (*at) {
        case '&': fputs("&amp;", stream); break;
        case '<': fputs("&lt;", stream); break;
        case '>': fputs("&gt;", stream); break;
        case '"': fputs("&quot;", stream); break;
        default: fputc(*at, stream);
        }
    }
    jb_arena_free(&scratch);
}
