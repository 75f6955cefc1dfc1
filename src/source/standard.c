// Only what the code names is declared, so that nothing clashes with its own names, and a kernel
// that needs none of it compiles as fast as before.
#include "source/standard.h"

#include <string.h>

#include "base/embedded.h"

// Each also has a twin that ends in f.
#define UNARY_MATH                                                                                 \
    "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor "      \
    "ilogb lgamma llrint llround log log10 log1p log2 logb lrint lround nearbyint rint round "     \
    "sin sinh sqrt tan tanh tgamma trunc"
#define BINARY_MATH "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"
#define OTHER_MATH "fma frexp ldexp modf nan remquo scalbln scalbn"

// NVRTC or standard_names.cuh declares these outside std.
static const char global_names[] =
    "abs labs llabs isfinite isinf isnan signbit printf malloc free memcpy memset clock clock_t "
    "size_t ptrdiff_t int*_t uint*_t";

// Those of standard_functions.cuh, and those that NVRTC has in std.
static const char own_names[] = "min max clamp swap nullptr_t move forward initializer_list";

static const struct {
    const char *header, *names;
} borrowed[] = {
    {"cuda/std/limits", "numeric_limits"},
    {"cuda/std/type_traits",
     "is_* add_* remove_c* remove_reference* remove_pointer* remove_*extent* remove_volatile* "
     "make_signed* make_unsigned* enable_if* conditional* decay* common_type* underlying_type* "
     "integral_constant bool_constant true_type false_type void_t conjunction* disjunction* "
     "negation* alignment_of* aligned_storage* extent extent_v invoke_result* type_identity*"},
    {"cuda/std/utility", "pair make_pair declval exchange *integer_sequence *index_sequence*"},
    {"cuda/std/tuple", "tuple make_tuple tie get apply tuple_size_v tuple_element_t"},
    {"cuda/std/array", "array"},
    {"cuda/std/complex", "complex"},
    {"cuda/std/cstddef", "byte max_align_t"},
    {"cuda/std/bit", "bit_cast bit_ceil bit_floor bit_width count[lr]_zero count[lr]_one popcount "
                     "has_single_bit rot[lr]"},
    {"cuda/std/functional", "plus minus multiplies divides negate less less_equal greater "
                            "greater_equal equal_to not_equal_to bit_and bit_or bit_xor"},
    {"cuda/std/concepts", "integral floating_point same_as *signed_integral convertible_to"},
    {"cuda/std/numbers", "numbers"},
};

const char jb_standard_assert[] =
    "#undef assert\n#ifdef NDEBUG\n#define assert(...) ((void)0)\n#else\n"
    "#define assert(...) ((__VA_ARGS__) ? (void)0 : __assertfail(#__VA_ARGS__, __FILE__, "
    "__LINE__, __PRETTY_FUNCTION__, 1))\n#endif";

// Only the first form is a constant expression, and older compilers lack it.
const char jb_standard_float_of_bits[] =
    "#if __CUDACC_VER_MAJOR__ >= 13\n"
    "#define JITBENCH_FLOAT(bits) __builtin_bit_cast(float, bits)\n"
    "#else\n"
    "#define JITBENCH_FLOAT(bits) __int_as_float(bits)\n"
    "#endif\n";

static bool is_global(const char *name)
{
    static const char math[] = UNARY_MATH " " BINARY_MATH " " OTHER_MATH;
    size_t length = strlen(name);
    return jb_words_have(math, name, length) || jb_patterns_match(global_names, name) ||
           (jb_string_ends(name, "f") && jb_words_have(math, name, length - 1));
}

static const char *header_of(const char *name)
{
    for (size_t i = 0; i < JB_COUNT(borrowed); i++)
        if (jb_patterns_match(borrowed[i].names, name))
            return borrowed[i].header;
    return NULL;
}

bool jb_standard_has(const char *name)
{
    return is_global(name) || jb_patterns_match(own_names, name) || header_of(name);
}

static bool is_declared_by_user(const jb_symbol *symbol)
{
    JB_EACH (each, symbol->declarations) {
        const jb_token *name = (*each)->head.name;
        if ((*each)->kept && !(*each)->parent && !*(*each)->scope->name &&
            !(name && jb_token_follows_std(name)) && !(name && jb_token_is(name - 1, "::")))
            return true;
    }
    return false;
}

// After `using namespace std`, a name may be std's without saying so. One that is a common word
// counts only where it is used as a template.
static bool is_wanted_in_std(const jb_code_base *code, const jb_symbol *symbol)
{
    if (symbol->used_in_std || !code->opens_std || !symbol->used)
        return symbol->used_in_std;
    return symbol->declarations.count == 0 &&
           (jb_patterns_match("min max clamp swap make_pair make_tuple true_type false_type",
                              symbol->name) ||
            (symbol->used_as_template && header_of(symbol->name)));
}

const char *jb_standard_includes(const jb_code_base *code)
{
    jb_text lines = {.arena = code->arena};
    for (size_t i = 0; i < JB_COUNT(borrowed); i++) {
        bool named = false;
        JB_EACH (symbol, code->symbols)
            named = named || (is_wanted_in_std(code, *symbol) &&
                              jb_patterns_match(borrowed[i].names, (*symbol)->name));
        if (named)
            jb_text_printf(&lines, "#include <%s>\n", borrowed[i].header);
    }
    // nvcc has it in every file.
    if (jb_code_base_uses(code, "cudaGridDependencySynchronize") ||
        jb_code_base_uses(code, "cudaTriggerProgrammaticLaunchCompletion"))
        jb_text_add(&lines, "#include <cuda_device_runtime_api.h>\n");
    return jb_text_string(&lines);
}

jb_strings jb_standard_headers_for(jb_arena *arena, const char *text)
{
    jb_strings headers = {0};
    for (const char *at = strstr(text, "std") ? text : ""; *at;) {
        size_t length = jb_name_length(at);
        char name[32] = "";
        if (length > 0 && length < sizeof name)
            memcpy(name, at, length);
        const char *header = *name ? header_of(name) : NULL;
        if (header)
            jb_strings_add_once(arena, &headers, header);
        at += length ? length : 1;
    }
    return headers;
}

// nvcc has all but float.h's macros in every file, so there an #ifndef around the user's own
// definition skips it.
bool jb_standard_is_defined_for_nvcc(const char *name, bool has_float_h, bool user_defines)
{
    return !jb_patterns_match("FLT_* DBL_*", name) || has_float_h || !user_defines;
}

// Each line of standard_names.cuh is a #define, or a typedef that ends in its name.
static const char *find_line(const char *before, const char *name, const char *after)
{
    const char *names = jb_embedded_text("source/standard_names.cuh");
    size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at + 1, name));) {
        const char *line = memrchr(names, '\n', (size_t)(at - names));
        if (line && at[-1] == ' ' && strchr(after, at[length]) &&
            jb_string_starts(line + 1, before))
            if (*after == ';' || at == line + 1 + strlen(before))
                return line + 1;
    }
    return NULL;
}

bool jb_standard_macro(const char *name, jb_text *text)
{
    bool may_be_one = jb_patterns_match("[A-Z]*_* PRI* NAN INFINITY MAXFLOAT offsetof __*", name);
    const char *line = may_be_one ? find_line("#define ", name, " (\n") : NULL;
    if (line && text)
        jb_text_printf(text, "#ifndef %s\n%.*s\n#endif\n", name, (int)strcspn(line, "\n"), line);
    return line;
}

static const char *find_typedef(const char *name)
{
    return jb_patterns_match("*_t u*", name) ? find_line("typedef ", name, ";") : NULL;
}

// `typedef ... NAME;` or `using NAME = ...;`
static const char *name_of_alias(jb_arena *arena, const char *line)
{
    const char *name = NULL;
    if (jb_string_starts(line, "using ") && strchr(line, '='))
        name = line + strlen("using ");
    else if (jb_string_starts(line, "typedef ") && jb_string_ends(line, ";"))
        name = strrchr(line, ' ') + 1;
    return name ? jb_string_slice(arena, name, jb_name_length(name)) : "";
}

const char *jb_standard_retype_integers(jb_arena *arena, const char *name, const char *text)
{
    if (!jb_patterns_match("*cstdint* *cuda_pipeline_helpers.h *cuda_awbarrier_helpers.h", name))
        return NULL;
    jb_text retyped = {.arena = arena};
    bool changed = false;
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        const char *line = jb_string_slice(arena, text, length),
                   *own = find_typedef(name_of_alias(arena, jb_string_trim(arena, line)));
        // CUDA 12 has a macro make these.
        if (strstr(line, "_ADDITIONAL_INTS(16)"))
            own = "typedef long int_fast16_t, int_fast32_t; typedef int16_t int_least16_t; "
                  "typedef uint16_t uint_least16_t;";
        else if (strstr(line, "_ADDITIONAL_INTS(32)"))
            own = "typedef unsigned long uint_fast16_t, uint_fast32_t; typedef int32_t "
                  "int_least32_t; typedef uint32_t uint_least32_t;";
        changed |= own != NULL;
        line = own ? own : line;
        jb_text_printf(&retyped, "%.*s\n", (int)strcspn(line, "\n"), line);
    }
    return changed ? jb_text_string(&retyped) : NULL;
}

static void add_name(jb_text *prelude, const jb_symbol *symbol, bool nvrtc_integers)
{
    if (!symbol->used || is_declared_by_user(symbol))
        return;
    if (symbol->definitions.count == 0)
        jb_standard_macro(symbol->name, prelude);
    const char *line = find_typedef(symbol->name);
    if (line && nvrtc_integers && jb_patterns_match("*64_t *intptr_t *intmax_t", symbol->name))
        jb_text_printf(prelude, "typedef %s long long %s;\n",
                       *symbol->name == 'u' ? "unsigned" : "signed", symbol->name);
    else if (line)
        jb_text_printf(prelude, "%.*s\n", (int)strcspn(line, "\n"), line);
}

// Invokes the macro of standard_functions.cuh that declares it, if there is one.
static void add_function(jb_text *own, const jb_code_base *code, const jb_symbol *symbol)
{
    const char *name = symbol->name;
    bool is_free = symbol->used && !is_declared_by_user(symbol);
    if (is_free && jb_words_have(UNARY_MATH, name, strlen(name)))
        jb_text_printf(own, "JITBENCH_STD_UNARY(%s)\n", name);
    if (is_free && jb_words_have(BINARY_MATH, name, strlen(name)))
        jb_text_printf(own, "JITBENCH_STD_BINARY(%s)\n", name);
    if (is_wanted_in_std(code, symbol) && jb_patterns_match("min max clamp swap nullptr_t", name))
        jb_text_printf(own, "JITBENCH_STD_%s(%s)\n", name, name);
}

const char *jb_standard_prelude(const jb_code_base *code, bool nvrtc_integers)
{
    jb_text prelude = {.arena = code->arena}, own = {.arena = code->arena},
            members = {.arena = code->arena};
    jb_text_add(&prelude, jb_standard_float_of_bits);
    JB_EACH (each, code->symbols) {
        const char *name = (*each)->name;
        add_name(&prelude, *each, nvrtc_integers);
        add_function(&own, code, *each);
        if (!is_wanted_in_std(code, *each))
            continue;
        if (is_global(name))
            jb_text_printf(&members, "using ::%s;\n", name);
        else if (jb_string_equal(name, "numbers"))
            jb_text_add(&members, "namespace numbers = ::cuda::std::numbers;\n");
        else if (header_of(name))
            jb_text_printf(&members, "using ::cuda::std::%s;\n", name);
    }
    if (own.length > 0)
        jb_text_printf(&prelude, "%s%s", jb_embedded_text("source/standard_functions.cuh"),
                       own.data);
    if (members.length > 0 || code->opens_std)
        jb_text_printf(&prelude, "namespace std {\n%s}\n", jb_text_string(&members));
    return jb_text_string(&prelude);
}
