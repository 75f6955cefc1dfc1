#include "spec/characters.h"

#include <string.h>

#include "base/text.h"

static void append_utf8(jb_text *text, unsigned c)
{
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
    unsigned char bytes[4];
    for (size_t i = size - 1; i > 0; i--, c >>= 6)
        bytes[i] = 0x80 | (c & 0x3f);
    bytes[0] = (unsigned char)(leads[size] | c);
    jb_text_append(text, bytes, size);
}

static unsigned read_unit(const unsigned char *at, bool big_endian)
{
    return (unsigned)at[!big_endian] << 8 | at[big_endian];
}

static void append_utf16(jb_text *text, const unsigned char *bytes, size_t size, bool big_endian)
{
    for (size_t at = 0; at + 1 < size; at += 2) {
        unsigned c = read_unit(bytes + at, big_endian);
        unsigned next = at + 3 < size ? read_unit(bytes + at + 2, big_endian) : 0;
        if ((c & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            c = 0x10000 + ((c & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        append_utf8(text, c);
    }
    if (size % 2)
        jb_text_add(text, "\xff");
}

jb_bytes jb_characters_decode(jb_arena *arena, jb_bytes raw)
{
    const unsigned char *bytes = raw.data;
    jb_text text = {.arena = arena};
    bool two = raw.size >= 2;
    bool little = two && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]));
    bool big = two && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]));
    jb_text_add(&text, "");
    if (little || big)
        append_utf16(&text, bytes, raw.size, big);
    else
        jb_text_append(&text, bytes, raw.size);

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
