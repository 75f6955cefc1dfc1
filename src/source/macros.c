#include "source/macros.h"

#include <string.h>

#include "base/code.h"
#include "source/standard.h"
#include "source/words.h"

// NVRTC and nvcc agree on these, on Linux.
static const char agreed[] =
    "__CUDACC__ __CUDACC_RTC* __CUDA_ARCH* __CUDACC_VER_* __CUDACC_DEBUG__ __cplusplus __LP64__ "
    "__LINE__ __FILE__ __VA_* CUDART_VERSION __host__ __device__ __global__ __forceinline__ "
    "_WIN32 _WIN64 __WIN* _MSC_* __APPLE__ __MACH__ __MINGW* __CYGWIN__ __HIP* __INTELLISENSE__ "
    "__ANDROID__ __QNX__ _DEBUG _USE_MATH_DEFINES _CRT_*";

// What compilers and the C and C++ libraries keep for themselves.
static const char reserved[] =
    "_* linux unix cuda[A-Z]* CUDART_* *_ENDIAN BYTE_ORDER *_MAX *_MIN *_WIDTH *_EPSILON *_DIG "
    "*_C FLT_* DBL_* LDBL_* FP_* FE_* M_*[fl] HUGE_VAL* MATH_* NULL EOF BUFSIZ EXIT_* SEEK_* "
    "CLOCK* PRI[diouxX]* SIG[A-Z]* O_* ATOMIC_* alloca is[a-z]* signbit CUDA_VERSION ENO* EINVAL "
    "EDOM ERANGE EAGAIN errno std[ieo]*";

const jb_macro_facts *jb_macros_find(const jb_macros *macros, const char *at, size_t length)
{
    return jb_map_get(&macros->table, jb_hash_of(at, length));
}

static jb_macro_facts *intern(jb_macros *macros, const char *at)
{
    size_t length = jb_name_length(at);
    jb_hash key = jb_hash_of(at, length);
    jb_macro_facts *facts = jb_map_get(&macros->table, key);
    if (facts)
        return facts;
    facts = JB_NEW(macros->arena, jb_macro_facts);
    facts->name = jb_string_slice(macros->arena, at, length);
    jb_map_put(macros->arena, &macros->table, key, facts);
    JB_PUSH(macros->arena, macros->names, facts);
    return facts;
}

static const char *next_name(const char *at)
{
    while (*at && !(jb_is_name_start(*at) && jb_code_skip_opaque(at) == at))
        at += jb_token_length(at);
    return *at ? at : NULL;
}

#define EACH_NAME(at, text)                                                                        \
    for (const char *(at) = next_name(text); (at); (at) = next_name((at) + jb_name_length(at)))

static jb_macro_facts *define(jb_macros *macros, const char *name, const char *body)
{
    jb_macro_facts *facts = intern(macros, name);
    facts->is_macro = true;
    facts->gives_line |= strstr(body, "##") != NULL;
    JB_PUSH(macros->arena, facts->bodies, body);
    return facts;
}

static void note_names(jb_macros *macros, const char *text)
{
    EACH_NAME(at, text)
    {
        jb_macro_facts *facts = intern(macros, at);
        const char *after = at + strlen(facts->name);
        after += strspn(after, " \t");
        facts->is_named = true;
        facts->is_assigned |= after[0] == '=' && after[1] != '=';
    }
}

static void note_tests(jb_macros *macros, const char *text)
{
    EACH_NAME(at, text)
    intern(macros, at)->is_tested = true;
}

static void read_file(jb_macros *macros, const jb_source_file *file)
{
    const jb_macro_facts *guard = NULL;
    size_t count = 0;
    for (jb_directive line = {.end = file->text}; jb_code_next_directive(line.end, &line);) {
        const char *rest =
            jb_string_slice(macros->arena, line.argument, (size_t)(line.end - line.argument));
        if (jb_directive_is(&line, "define")) {
            jb_macro_facts *facts = define(macros, rest, rest + jb_name_length(rest));
            const char *body = jb_skip_space(rest + strlen(facts->name), rest + strlen(rest));
            facts->is_settled |= facts == guard && (!*body || strcmp(body, "1") == 0);
        } else if (!file->of_toolkit &&
                   (jb_string_starts(line.name, "if") || jb_string_starts(line.name, "elif"))) {
            note_tests(macros, rest);
        }
        guard = count++ < 2 && jb_directive_is(&line, "ifndef") ? intern(macros, rest) : NULL;
    }
    if (!file->of_toolkit)
        note_names(macros, file->text);
}

// Passes tests down into bodies, and __LINE__ up out of them.
static bool propagate(jb_macros *macros, jb_macro_facts *macro)
{
    bool changed = false;
    JB_EACH (body, macro->bodies)
        EACH_NAME(at, *body)
        {
            jb_macro_facts *inner = intern(macros, at);
            changed |= (macro->is_tested && !inner->is_tested) ||
                       (inner->gives_line && !macro->gives_line);
            inner->is_tested |= macro->is_tested;
            macro->gives_line |= inner->gives_line;
        }
    return changed;
}

jb_macros jb_macros_survey(jb_arena *arena, const jb_headers *headers, jb_defines defines)
{
    enum { DEEPEST_NESTING = 64 };
    jb_macros macros = {arena, headers};
    define(&macros, "__LINE__", "")->gives_line = true;
    define(&macros, "assert", "")->gives_line = true;
    JB_EACH (name, headers->library_macros) {
        jb_macro_facts *facts = intern(&macros, *name);
        facts->of_library = !jb_word_is_keyword(*name) && !jb_patterns_match(agreed, *name);
        facts->is_macro = facts->gives_line = true;
    }
    JB_EACH (macro, defines) {
        define(&macros, macro->name, macro->value)->is_settled = true;
        note_names(&macros, macro->value);
    }
    JB_EACH (file, headers->files)
        read_file(&macros, file);
    bool changed = true;
    for (int round = 0; changed && round < DEEPEST_NESTING; round++) {
        changed = false;
        for (size_t i = 0; i < macros.names.count; i++)
            changed |= propagate(&macros, macros.names.items[i]);
    }
    JB_EACH (facts, macros.names)
        if ((*facts)->is_named && jb_standard_macro((*facts)->name, NULL)) {
            (*facts)->is_macro = true;
            (*facts)->of_library = false;
        }
    return macros;
}

// Unlike C's and C++'s, the system's headers have macros of any name.
static bool includes_system_header(const jb_headers *headers)
{
    JB_EACH (file, headers->files)
        JB_EACH (link, file->links)
            if (link->kind == JB_HEADER_STANDARD && !file->of_toolkit &&
                jb_patterns_match("*sys/[!t]* *unistd.h? *fcntl.h? *errno* *signal* *pthread.h? "
                                  "*dlfcn.h? *dirent.h?",
                                  link->operand))
                return true;
    return false;
}

bool jb_macros_host_may_define(const jb_macros *macros, const char *name)
{
    const jb_headers *headers = macros->headers;
    if (jb_patterns_match(agreed, name) || jb_patterns_match("defined true false", name))
        return false;
    return jb_patterns_match(reserved, name) || includes_system_header(headers) ||
           jb_headers_have(headers, JB_HEADER_HOST) ||
           jb_headers_have(headers, JB_HEADER_MISSING) || jb_headers_have(headers, JB_HEADER_CUB) ||
           jb_headers_have(headers, JB_HEADER_THRUST);
}

bool jb_macros_need_host(const jb_macros *macros)
{
    JB_EACH (each, macros->names) {
        const jb_macro_facts *facts = *each;
        bool matters =
            facts->is_tested || (facts->is_named && jb_string_starts(facts->name, "__GNUC"));
        if (matters && !facts->is_settled && jb_macros_host_may_define(macros, facts->name))
            return true;
    }
    return false;
}

bool jb_macros_need_libraries(const jb_macros *macros)
{
    JB_EACH (facts, macros->names)
        if ((*facts)->of_library && (*facts)->is_named)
            return true;
    return false;
}
