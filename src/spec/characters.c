#include "spec/characters.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "base/text.h"

// Text starts with a byte-order mark or with ASCII, which has a zero byte in UTF-16.
static const char *utf16_order(jb_bytes raw)
{
    const unsigned char *start = raw.data;
    if (raw.size < 2)
        return NULL;
    if (start[1] == 0 || (start[0] == 0xff && start[1] == 0xfe))
        return "UTF-16LE";
    return start[0] == 0 || (start[0] == 0xfe && start[1] == 0xff) ? "UTF-16BE" : NULL;
}

// As it was, unless it is valid UTF-16.
static jb_bytes to_utf8(jb_arena *arena, jb_bytes raw)
{
    const char *encoding = utf16_order(raw);
    if (!encoding)
        return raw;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return raw;
    size_t left = raw.size, room = 2 * raw.size;
    char *in = (char *)raw.data, *start = jb_arena_alloc(arena, room, 1), *out = start;
    bool valid = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    return iconv_close(converter) == 0 && valid ? (jb_bytes){start, (size_t)(out - start)} : raw;
}

jb_bytes jb_characters_decode(jb_arena *arena, jb_bytes raw)
{
    jb_bytes utf8 = to_utf8(arena, raw);
    jb_text text = {.arena = arena};
    jb_text_add(&text, "");
    jb_text_append(&text, utf8.data, utf8.size);
    size_t kept = 0;
    for (size_t at = jb_string_starts(text.data, "\xef\xbb\xbf") ? 3 : 0; at < text.length; at++) {
        if (text.data[at] != '\r')
            text.data[kept++] = text.data[at];
        else if (text.data[at + 1] != '\n')
            text.data[kept++] = '\n';
    }
    text.data[kept] = '\0';
    return (jb_bytes){text.data, kept};
}

// The last two are line breaks to YAML alone, which would put its line numbers off.
static bool is_control(unsigned c)
{
    return (c < ' ' && c != '\n' && c != '\t') || (c >= 0x7f && c < 0xa0) || c == 0xfffe ||
           c == 0xffff || c == 0x2028 || c == 0x2029;
}

bool jb_characters_check(const jb_document *document, size_t size, jb_error *error)
{
    jb_place place = {document, 1, 1};
    for (size_t at = 0; at < size;) {
        unsigned c = (unsigned char)document->text[at];
        size_t length = c < 0x80 ? 1 : jb_utf8_decode(document->text + at, size - at, &c);
        if (length == 0) {
            jb_error_set_at(error, place, "the byte 0x%02X is not valid UTF-8", c);
            return JB_HINT(error, "save the file as UTF-8");
        }
        if (is_control(c)) {
            jb_error_set_at(error, place, "the control character U+%04X is not allowed", c);
            return JB_HINT(error, "delete it");
        }
        place.line += c == '\n';
        place.column = c == '\n' ? 1 : place.column + 1;
        at += length;
    }
    return true;
}

static const jb_lookalike lookalikes[] = {
    {0x00a0, "a no-break space", "a plain space"},
    {0x00ad, "a soft hyphen", "nothing"},
    {0x00d7, "a multiplication sign", "*"},
    {0x2002, "an en space", "a plain space"},
    {0x2003, "an em space", "a plain space"},
    {0x2007, "a figure space", "a plain space"},
    {0x2009, "a thin space", "a plain space"},
    {0x200b, "a zero-width space", "nothing"},
    {0x200e, "a left-to-right mark", "nothing"},
    {0x200f, "a right-to-left mark", "nothing"},
    {0x2010, "a typographic hyphen", "-"},
    {0x2011, "a no-break hyphen", "-"},
    {0x2012, "a figure dash", "-"},
    {0x2013, "an en dash", "- or --"},
    {0x2014, "an em dash", "--"},
    {0x2018, "a curly quote", "'"},
    {0x2019, "a curly quote", "'"},
    {0x201c, "a curly quote", "\""},
    {0x201d, "a curly quote", "\""},
    {0x201e, "a curly quote", "\""},
    {0x202f, "a narrow no-break space", "a plain space"},
    {0x2060, "a word joiner", "nothing"},
    {0x2212, "a minus sign", "-"},
    {0x2260, "a not-equal sign", "!="},
    {0x2264, "a less-or-equal sign", "<="},
    {0x2265, "a greater-or-equal sign", ">="},
    {0x3000, "an ideographic space", "a plain space"},
    {0xfeff, "a byte-order mark", "nothing"},
    {0xff0c, "a full-width comma", ","},
    {0xff1a, "a full-width colon", ":"},
};

const jb_lookalike *jb_lookalike_find(const char *text, size_t size, size_t *offset)
{
    for (*offset = 0; *offset < size; ++*offset) {
        unsigned c;
        if (text[*offset] & 0x80 && jb_utf8_decode(text + *offset, size - *offset, &c) > 1)
            for (size_t i = 0; i < JB_COUNT(lookalikes); i++)
                if (lookalikes[i].code_point == c)
                    return &lookalikes[i];
    }
    return NULL;
}

bool jb_lookalike_refuse(const jb_lookalike *found, jb_place place, jb_error *error)
{
    jb_error_set_at(error, place, "this is %s (U+%04X), not ASCII", found->name, found->code_point);
    return JB_HINT(error, "replace it with %s", found->ascii);
}
