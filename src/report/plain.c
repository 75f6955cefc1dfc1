#include "report/plain.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

static bool is_harmless(unsigned c)
{
    bool control = c < ' ' || (c >= 0x7f && c < 0xa0);
    bool moves_text = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return !control && !moves_text && c != 0xfffe && c != 0xffff;
}

static const char *clean(jb_arena *arena, const char *text, bool one_line)
{
    if (!text)
        return "";
    const char *at = text;
    while (*at >= ' ' && *at <= '~')
        at++;
    if (!*at)
        return text;
    jb_text copy = {.arena = arena};
    for (const char *end = text + strlen(text); text < end;) {
        unsigned c;
        size_t size = jb_utf8_decode(text, (size_t)(end - text), &c);
        if (size > 0 && is_harmless(c))
            jb_text_append(&copy, text, size);
        else if (*text == '\n' || *text == '\t')
            jb_text_append(&copy, one_line ? " " : text, 1);
        else if (*text != '\r' || text[1] != '\n')
            jb_text_add(&copy, "?");
        text += size ? size : 1;
    }
    return jb_text_string(&copy);
}

const char *jb_plain_text(jb_arena *arena, const char *text)
{
    return clean(arena, text, false);
}

const char *jb_plain_line(jb_arena *arena, const char *text)
{
    return clean(arena, text, true);
}

static locale_t unicode;

static void open_unicode(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

// The program stays in the C locale, so wcwidth gets one of its own.
static int character_width(unsigned c)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (c < 0x80 || pthread_once(&once, open_unicode) != 0 || !unicode)
        return 1;
    locale_t before = uselocale(unicode);
    int width = wcwidth((wchar_t)c);
    uselocale(before);
    return width < 0 ? 1 : width;
}

static size_t step(const char *at, int *width)
{
    unsigned c = (unsigned char)*at;
    size_t size = c < 0x80 ? 1 : jb_utf8_decode(at, strnlen(at, 4), &c);
    *width += character_width(c);
    return size ? size : 1;
}

int jb_plain_width(const char *text, size_t length)
{
    int width = 0;
    for (size_t at = 0; at < length;)
        at += step(text + at, &width);
    return width;
}

size_t jb_plain_fit(const char *text, int width)
{
    size_t length = 0;
    for (int used = 0; text[length] && text[length] != '\n';) {
        size_t size = step(text + length, &used);
        if (used > width && length > 0)
            break;
        length += size;
    }
    return length;
}
