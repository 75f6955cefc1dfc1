#include "compile/flags.h"

#include <string.h>

#include "base/file.h"
#include "compile/unfold.h"

enum {
    TAKES_VALUE = 1 << 0,
    ATTACHED = 1 << 1, // the value follows the name with no '='
    LIST = 1 << 2,     // nvcc splits the value at commas
    PATH = 1 << 3,
    HOST_ONLY = 1 << 4,     // nvcc's device code is the same without it
    NO_EQUIVALENT = 1 << 5, // in NVRTC
    NVRTC_ONLY = 1 << 6,
    GCC_ONLY = 1 << 7, // nvcc takes it only behind -Xcompiler
};

static const struct known_flag {
    const char *name, *long_name;
    unsigned traits;
    const char *for_nvrtc; // where NVRTC has another name, or only something near
} known_flags[] = {
    {"-use_fast_math", "--use_fast_math", 0, NULL},
    {"-fmad", "--fmad", TAKES_VALUE, NULL},
    {"-ftz", "--ftz", TAKES_VALUE, NULL},
    {"-prec-div", "--prec-div", TAKES_VALUE, NULL},
    {"-prec-sqrt", "--prec-sqrt", TAKES_VALUE, NULL},
    {"-maxrregcount", "--maxrregcount", TAKES_VALUE, NULL},
    {"-lineinfo", "--generate-line-info", 0, NULL},
    {"-G", "--device-debug", 0, NULL},
    {"-dopt", "--dopt", TAKES_VALUE, NULL},
    {"-std", "--std", TAKES_VALUE, NULL},
    {"-Ofc", "--Ofast-compile", TAKES_VALUE, NULL},
    {"-restrict", "--restrict", 0, NULL},
    {"-extra-device-vectorization", "--extra-device-vectorization", 0, NULL},
    {"-rdc", "--relocatable-device-code", TAKES_VALUE, NULL},
    {"-diag-suppress", "--diag-suppress", TAKES_VALUE, NULL},
    {"-diag-warn", "--diag-warn", TAKES_VALUE, NULL},
    {"-diag-error", "--diag-error", TAKES_VALUE, NULL},
    {"-split-compile", "--split-compile", TAKES_VALUE, NULL},
    {"-Werror", "--Werror", TAKES_VALUE | NO_EQUIVALENT, NULL},
    {"-Xptxas", "--ptxas-options", TAKES_VALUE | LIST, NULL},
    {"-include", "--pre-include", TAKES_VALUE | LIST | PATH, NULL},
    {"-isystem", "--system-include", TAKES_VALUE | LIST | PATH, "-I"},
    {"-D", "--define-macro", TAKES_VALUE | ATTACHED | LIST, NULL},
    {"-U", "--undefine-macro", TAKES_VALUE | ATTACHED | LIST, NULL},
    {"-I", "--include-path", TAKES_VALUE | ATTACHED | LIST | PATH, NULL},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", 0, "-default-device"},
    {"-extended-lambda", "--extended-lambda", NO_EQUIVALENT, NULL},
    {"-expt-extended-lambda", "--expt-extended-lambda", NO_EQUIVALENT, NULL},
    {"-res-usage", "--resource-usage", NO_EQUIVALENT, NULL},
    {"-src-in-ptx", "--source-in-ptx", NO_EQUIVALENT, NULL},
    {"-Xcudafe", "--cudafe-options", TAKES_VALUE | NO_EQUIVALENT, NULL},
    {"-default-device", "--device-as-default-execution-space", NVRTC_ONLY, NULL},
    {"-minimal", "--minimal", NVRTC_ONLY, NULL},
    {"-no-cache", "--no-cache", NVRTC_ONLY, NULL},
    {"-device-int128", "--device-int128", NVRTC_ONLY, NULL},
    {"-device-float128", "--device-float128", NVRTC_ONLY, NULL},
    {"-no-source-include", "--no-source-include", NVRTC_ONLY, NULL},
    {"-builtin-move-forward", "--builtin-move-forward", TAKES_VALUE | NVRTC_ONLY, NULL},
    {"-builtin-initializer-list", "--builtin-initializer-list", TAKES_VALUE | NVRTC_ONLY, NULL},
    {"-pch", "--pch", NVRTC_ONLY, NULL},
    {"-pch-dir", "--pch-dir", TAKES_VALUE | NVRTC_ONLY, NULL},
    {"-pch-verbose", "--pch-verbose", TAKES_VALUE | NVRTC_ONLY, NULL},
    {"-pch-messages", "--pch-messages", TAKES_VALUE | NVRTC_ONLY, NULL},
    {"-create-pch", "--create-pch", TAKES_VALUE | NVRTC_ONLY, NULL},
    {"-use-pch", "--use-pch", TAKES_VALUE | NVRTC_ONLY, NULL},
    {"-w", "--disable-warnings", 0, NULL},
    {"-ewp", "--extensible-whole-program", 0, NULL},
    {"-compress-mode", "--compress-mode", TAKES_VALUE | HOST_ONLY, NULL},
    {"-concat", "--concat", HOST_ONLY, NULL},
    {"-no-compress", "--no-compress", HOST_ONLY, NULL},
    {"-v", "--verbose", HOST_ONLY, NULL},
    {"-Wreorder", "--Wreorder", HOST_ONLY, NULL},
    {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations", HOST_ONLY, NULL},
    {"-Wext-lambda-captures-this", "--Wext-lambda-captures-this", HOST_ONLY, NULL},
    {"-static-global-template-stub", "--static-global-template-stub", TAKES_VALUE | HOST_ONLY,
     NULL},
    {"-device-entity-has-hidden-visibility", "--device-entity-has-hidden-visibility",
     TAKES_VALUE | HOST_ONLY, NULL},
    {"-Xnvlink", "--nvlink-options", TAKES_VALUE | HOST_ONLY, NULL},
    {"-Xfatbin", "--fatbin-options", TAKES_VALUE | HOST_ONLY, NULL},
    {"-Xcompiler", "--compiler-options", TAKES_VALUE | HOST_ONLY, NULL},
    {"-Xlinker", "--linker-options", TAKES_VALUE | HOST_ONLY, NULL},
    {"-ccbin", "--compiler-bindir", TAKES_VALUE | HOST_ONLY, NULL},
    {"-cudart", "--cudart", TAKES_VALUE | HOST_ONLY, NULL},
    {"-default-stream", "--default-stream", TAKES_VALUE | HOST_ONLY, NULL},
    {"-t", "--threads", TAKES_VALUE | HOST_ONLY, NULL},
    {"-x", "--x", TAKES_VALUE | HOST_ONLY, NULL},
    {"-g", "--debug", HOST_ONLY, NULL},
    {"-pg", "--profile", HOST_ONLY, NULL},
    {"-m64", "--m64", HOST_ONLY, NULL},
    {"-Wall", "-Wextra", HOST_ONLY | GCC_ONLY, NULL},
    {"-pthread", "-fopenmp", HOST_ONLY | GCC_ONLY, NULL},
    {"-fPIC", "-fpic", HOST_ONLY | GCC_ONLY, NULL},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", HOST_ONLY, NULL},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", HOST_ONLY, NULL},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", HOST_ONLY, NULL},
    {"-O", "--optimize", TAKES_VALUE | ATTACHED | HOST_ONLY, NULL},
    {"-L", "--library-path", TAKES_VALUE | ATTACHED | PATH | HOST_ONLY, NULL},
    {"-l", "--library", TAKES_VALUE | ATTACHED | HOST_ONLY, NULL},
};

static bool has_name(const char *word, const char *name)
{
    return jb_string_starts(word, name) && (!word[strlen(name)] || word[strlen(name)] == '=');
}

// A mistyped -lineinfo or -Ofc must reach the compiler and fail there, not vanish as -l or -O.
static bool takes_attached(const struct known_flag *known, const char *value)
{
    if (strcmp(known->name, "-O") == 0)
        return *value >= '0' && *value <= '3' && !value[1];
    return strcmp(known->name, "-l") != 0 ||
           !jb_string_nearest(value, jb_strings_of((const char *[]){"ineinfo", NULL}));
}

// `rest` is what follows the name.
static const struct known_flag *find_known(const char *word, const char **rest)
{
    for (const struct known_flag *known = known_flags; known < known_flags + JB_COUNT(known_flags);
         known++) {
        const char *name = has_name(word, known->long_name) ? known->long_name : known->name;
        if (!jb_string_starts(word, name))
            continue;
        *rest = word + strlen(name);
        if (has_name(word, name) || (known->traits & ATTACHED && takes_attached(known, *rest)))
            return known;
    }
    return NULL;
}

static unsigned traits_of(const jb_flag *flag)
{
    const char *rest;
    const struct known_flag *known = find_known(flag->name, &rest);
    return known ? known->traits : 0;
}

static const char *locate(jb_arena *arena, const struct known_flag *known, const char *folder,
                          const char *path)
{
    const char *beside = jb_path_join(arena, folder ? folder : ".", path);
    // A file to include first may be one that the include folders hold.
    return strcmp(known->name, "-include") != 0 || jb_file_exists(beside) ? beside : path;
}

// In `-O --use_fast_math`, the second must not vanish as the value of the first.
static bool has_value_next(const struct known_flag *known, jb_strings words, size_t at)
{
    return at + 1 < words.count &&
           (*words.items[at + 1] != '-' || jb_string_starts(known->name, "-X"));
}

// As nvcc does, but a comma stays where nvcc would only make a mistake of it: between brackets, or
// before what cannot be a macro's name.
static jb_strings split_macros(jb_arena *arena, const char *text)
{
    jb_strings macros = {0};
    const char *start = text;
    int depth = 0;
    for (const char *at = text; *at; at += *at == '"' || *at == '\'' ? jb_token_length(at) : 1) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        depth += (*at == '<' && strchr(at, '>')) - (*at == '>' && depth > 0);
        if (*at != ',' || depth > 0 || at == text || at[-1] == '\\' || !jb_is_name_start(at[1]))
            continue;
        JB_PUSH(arena, macros, jb_string_slice(arena, start, (size_t)(at - start)));
        start = at + 1;
    }
    JB_PUSH(arena, macros, start);
    return macros;
}

static jb_strings split_value(jb_arena *arena, const struct known_flag *known, const char *folder,
                              const char *value)
{
    if (known->traits & LIST && known->traits & ATTACHED && !(known->traits & PATH))
        return split_macros(arena, value);
    const char *path = known->traits & PATH ? locate(arena, known, folder, value) : "";
    if (known->traits & LIST && !jb_file_exists(path) && !jb_folder_exists(path))
        return jb_string_split(arena, value, ',');
    return (jb_strings){JB_CLONE(arena, &value), 1, 1};
}

jb_flags jb_flags_read(jb_arena *arena, jb_strings words, const char *folder)
{
    words = jb_flags_unfold(arena, &(jb_snapshot){arena}, words, folder);
    jb_flags flags = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *rest = "";
        jb_flag flag = {.name = words.items[i], .written = words.items[i]};
        const struct known_flag *known = find_known(flag.written, &rest);
        bool stands_apart = known && known->traits & TAKES_VALUE && !*rest;
        if (!known || (stands_apart && !has_value_next(known, words, i)) ||
            (*rest && !(known->traits & TAKES_VALUE))) {
            JB_PUSH(arena, flags, flag);
            continue;
        }
        flag.name = known->name;
        if (stands_apart)
            flag.value = words.items[++i];
        else if (*rest)
            flag.value = rest + (*rest == '=');
        flag.written = stands_apart ? jb_string_printf(arena, "%s %s", flag.written, flag.value)
                                    : flag.written;
        flag.respelled = stands_apart || (known->traits & (LIST | PATH | ATTACHED));
        if (!flag.value) {
            JB_PUSH(arena, flags, flag);
            continue;
        }
        jb_strings values = split_value(arena, known, folder, flag.value);
        JB_EACH (value, values) {
            flag.value = known->traits & PATH ? locate(arena, known, folder, *value) : *value;
            JB_PUSH(arena, flags, flag);
        }
    }
    return flags;
}

const char *jb_flag_text(jb_arena *arena, const jb_flag *flag)
{
    return flag->value ? jb_string_printf(arena, "%s%s%s", flag->name,
                                          traits_of(flag) & ATTACHED ? "" : "=", flag->value)
                       : flag->name;
}

const char *jb_flag_plain_value(jb_arena *arena, const jb_flag *flag)
{
    jb_text plain = {.arena = arena};
    for (const char *at = flag->value; *at; at++)
        jb_text_append(&plain, at, !jb_string_starts(at, "\\,"));
    return jb_text_string(&plain);
}

bool jb_flag_has_path(const jb_flag *flag)
{
    return flag->value && traits_of(flag) & PATH;
}

jb_strings jb_flags_anchor(jb_arena *arena, jb_strings words, const char *folder)
{
    jb_flags flags = jb_flags_read(arena, words, jb_path_real(arena, folder));
    jb_strings anchored = {0};
    JB_EACH (flag, flags) {
        if (jb_flag_has_path(flag) && jb_folder_exists(flag->value))
            flag->value = jb_path_real(arena, flag->value);
        JB_PUSH(arena, anchored, flag->respelled ? jb_flag_text(arena, flag) : flag->written);
    }
    return anchored;
}

bool jb_flag_lacks_equivalent(const jb_flag *flag)
{
    return traits_of(flag) & NO_EQUIVALENT;
}

bool jb_flag_is_host_only(const jb_flag *flag)
{
    return traits_of(flag) & HOST_ONLY;
}

void jb_flags_for_nvrtc(jb_arena *arena, jb_flags flags, jb_strings *options, jb_strings *notes)
{
    jb_strings host_only = {0};
    JB_EACH (flag, flags) {
        const char *rest;
        const struct known_flag *known = find_known(flag->name, &rest);
        if (jb_flag_is_host_only(flag)) {
            JB_PUSH(arena, host_only, flag->written);
        } else if (jb_flag_lacks_equivalent(flag)) {
            JB_PUSH(arena, *notes,
                    jb_string_printf(arena, "dropped %s: NVRTC has no equivalent", flag->written));
        } else if (known && known->for_nvrtc) {
            JB_PUSH(
                arena, *options,
                jb_string_printf(arena, "%s%s", known->for_nvrtc, flag->value ? flag->value : ""));
            if (!flag->value)
                JB_PUSH(arena, *notes,
                        jb_string_printf(arena, "replaced %s with NVRTC's nearest, %s",
                                         flag->written, known->for_nvrtc));
        } else if (flag->value && strcmp(flag->name, "-D") == 0) {
            JB_PUSH(arena, *options,
                    jb_string_printf(arena, "-D%s", jb_flag_plain_value(arena, flag)));
        } else {
            JB_PUSH(arena, *options, flag->respelled ? jb_flag_text(arena, flag) : flag->written);
        }
    }
    if (host_only.count > 0)
        JB_PUSH(arena, *notes,
                jb_string_printf(arena, "dropped %s: %s not change device code",
                                 jb_strings_join(arena, host_only, " "),
                                 host_only.count > 1 ? "they do" : "it does"));
}

jb_flags jb_flags_for_nvcc(jb_arena *arena, jb_flags flags, jb_strings *notes)
{
    jb_flags kept = {0};
    JB_EACH (flag, flags) {
        unsigned traits = traits_of(flag);
        if (strcmp(flag->name, "-default-device") == 0) {
            const char *nearest = "-expt-relaxed-constexpr";
            JB_PUSH(arena, kept, (jb_flag){.name = nearest, .written = nearest});
            JB_PUSH(arena, *notes,
                    jb_string_printf(arena, "replaced %s with nvcc's nearest, %s", flag->written,
                                     nearest));
        } else if (traits & NVRTC_ONLY) {
            JB_PUSH(arena, *notes,
                    jb_string_printf(arena, "dropped %s: nvcc has no equivalent", flag->written));
        } else if (strcmp(flag->name, "-concat") == 0) { // only a fatbin has a use for it
            JB_PUSH(arena, *notes,
                    jb_string_printf(arena, "dropped %s: it does not change device code",
                                     flag->written));
        } else if (traits & GCC_ONLY) {
            JB_PUSH(arena, kept, (jb_flag){"-Xcompiler", flag->written, flag->written, true});
        } else {
            JB_PUSH(arena, kept, *flag);
        }
    }
    return kept;
}

jb_flags jb_request_flags(jb_arena *arena, const jb_request *request)
{
    return jb_flags_read(arena, request->flags, request->flags_folder);
}

jb_defines jb_flags_defines(jb_arena *arena, jb_flags flags)
{
    jb_defines defines = {0};
    JB_EACH (flag, flags) {
        if (!flag->value || strcmp(flag->name, "-D") != 0)
            continue;
        const char *text = jb_flag_plain_value(arena, flag), *value = strchr(text, '=');
        JB_PUSH(arena, defines,
                (jb_macro){jb_string_slice(arena, text, jb_name_length(text)),
                           value ? value + 1 : "1"});
    }
    return defines;
}
