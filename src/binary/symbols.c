#include "binary/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// From the C++ ABI, which has no header for C.
char *cxa_demangle(const char *symbol, char *buffer, size_t *size,
                   int *status) __asm__("__cxa_demangle");

const char *jb_symbol_signature(jb_arena *arena, const char *symbol)
{
    enum { OUT_OF_MEMORY = -1 };
    // Relocatable code puts the file's name before a kernel that has internal linkage.
    const char *mangled = jb_string_starts(symbol, "__nv_static_") ? strstr(symbol, "__Z") : NULL;
    mangled = mangled ? mangled + 1 : symbol;
    int status = 0;
    char *demangled =
        jb_string_starts(mangled, "_Z") ? cxa_demangle(mangled, NULL, NULL, &status) : NULL;
    if (status == OUT_OF_MEMORY)
        jb_memory_exhausted();
    const char *signature = jb_string_copy(arena, demangled ? demangled : symbol);
    free(demangled);
    return signature;
}

const char *jb_signature_name(jb_arena *arena, const char *signature)
{
    const char *end = signature + strlen(signature), *start;
    int depth = 0;
    if (end > signature && end[-1] == ')') {
        do {
            end--;
            depth += (*end == ')') - (*end == '(');
        } while (end > signature && depth > 0);
    }
    for (start = end; start > signature && (depth > 0 || start[-1] != ' '); start--)
        depth += (start[-1] == ')' || start[-1] == '>') - (start[-1] == '(' || start[-1] == '<');
    return jb_string_slice(arena, start, (size_t)(end - start));
}

const char *jb_symbol_name(jb_arena *arena, const char *symbol)
{
    return jb_signature_name(arena, jb_symbol_signature(arena, symbol));
}

jb_strings jb_signature_parameters(jb_arena *arena, const char *signature)
{
    jb_strings types = {0};
    const char *name = jb_signature_name(arena, signature), *at = strstr(signature, name);
    at = at && *name ? at + strlen(name) : "";
    if (*at != '(')
        return types;
    int depth = 0;
    for (const char *start = ++at; *at; at++) {
        if (depth == 0 && strchr(",)", *at) && at > start) {
            JB_PUSH(arena, types,
                    jb_string_trim(arena, jb_string_slice(arena, start, (size_t)(at - start))));
            start = at + 1;
        }
        depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
    }
    return types;
}

const char *jb_name_bare(jb_arena *arena, const char *name)
{
    const char *start = name = jb_signature_name(arena, name);
    int depth = 0;
    for (const char *at = name; *at; at++) {
        depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
        if (depth == 0 && jb_string_starts(at, "::"))
            start = at + strlen("::");
    }
    return jb_string_slice(arena, start, jb_name_length(start));
}

bool jb_names_equal(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

// Turns `long long` into `long`, and 4ll into 4l.
static const char *merge_longs(jb_arena *arena, const char *at)
{
    jb_text merged = {.arena = arena};
    while (*at) {
        size_t length = 1, skipped = 0;
        while (jb_is_name_part(*at) && jb_is_name_part(at[length]))
            length++;
        if (jb_string_starts(at, "long long"))
            skipped = strlen(" long");
        else if (isdigit((unsigned char)*at) && length > 2 &&
                 jb_string_starts(at + length - 2, "ll"))
            length -= skipped = 1;
        jb_text_append(&merged, at, length);
        at += length + skipped;
    }
    return jb_text_string(&merged);
}

bool jb_signatures_agree(jb_arena *arena, const char *a, const char *b)
{
    return strcmp(merge_longs(arena, a), merge_longs(arena, b)) == 0;
}

jb_strings jb_symbols_match(jb_arena *arena, jb_strings symbols, const char *signature)
{
    jb_strings exact = {0}, alike = {0}, named = {0};
    const char *merged = merge_longs(arena, signature), *name = jb_signature_name(arena, merged);
    JB_EACH (symbol, symbols) {
        jb_arena scratch = {0};
        const char *own = jb_symbol_signature(&scratch, *symbol),
                   *own_merged = merge_longs(&scratch, own);
        if (strcmp(own, signature) == 0)
            JB_PUSH(arena, exact, *symbol);
        else if (strcmp(own_merged, merged) == 0)
            JB_PUSH(arena, alike, *symbol);
        else if (jb_names_equal(jb_signature_name(&scratch, own_merged), name))
            JB_PUSH(arena, named, *symbol);
        jb_arena_free(&scratch);
    }
    if (exact.count > 0)
        return exact;
    return alike.count > 0 ? alike : named;
}

// Relocatable code puts __nv_static_N_ and N characters that stand for the file before such a name.
static const char *without_file(const char *symbol)
{
    static const char prefix[] = "__nv_static_";
    if (!jb_string_starts(symbol, prefix))
        return symbol;
    char *rest;
    size_t length = strtoul(symbol + strlen(prefix), &rest, 10), left = strlen(rest);
    return left > 2 && length < left - 2 ? rest + length + 2 : symbol;
}

const char *jb_symbol_plain(jb_arena *arena, const char *symbol)
{
    static const char file_scope[] = "_INTERNAL_";
    const char *at = merge_longs(arena, jb_symbol_signature(arena, without_file(symbol)));
    jb_text plain = {.arena = arena};
    for (const char *scope; (scope = strstr(at, file_scope));) {
        const char *end = scope + jb_name_length(scope);
        bool is_scope = jb_string_starts(end, "::");
        jb_text_append(&plain, at, (size_t)((is_scope ? scope : end) - at));
        at = is_scope ? end + strlen("::") : end;
    }
    jb_text_add(&plain, at);
    return jb_text_string(&plain);
}

bool jb_symbol_is_compilers(const char *symbol)
{
    static const char *const starts[] = {"$",         "__unnamed_", "__cudart_",
                                         "__const_$", "__const.",   "__func__"};
    symbol = without_file(symbol);
    for (size_t i = 0; i < JB_COUNT(starts); i++)
        if (jb_string_starts(symbol, starts[i]))
            return true;
    return false;
}

jb_bytes jb_literal_without_folder(jb_bytes literal)
{
    static const char *const endings[] = {".cu",  ".cuh", ".h",   ".hh",  ".hpp",
                                          ".hxx", ".inl", ".inc", ".cpp", ".cc"};
    const char *start = literal.data, *end = start + literal.size,
               *slash = memrchr(start, '/', literal.size);
    for (size_t i = 0; slash && i < JB_COUNT(endings); i++) {
        size_t length = strlen(endings[i]);
        if (literal.size > length && memcmp(end - length, endings[i], length) == 0)
            return (jb_bytes){slash + 1, (size_t)(end - slash - 1)};
    }
    return literal;
}
