#include "compile/signature.h"

#include <stdlib.h>
#include <string.h>

#include "base/code.h"
#include "base/embedded.h"

static void write_layout(jb_text *unit, size_t index, size_t tag, const jb_layout_query *query)
{
    jb_code_add_line_mark(unit, jb_string_printf(unit->arena, "the spec's type %s", query->type),
                          1);
    const char *field =
        jb_string_printf(unit->arena, "((jitbench_type%zu *)0)->%s", index, query->path);
    // Early NVRTC 12 takes no offset as a template's argument, so that gets a name first. A
    // bit-field has no address, which rules the specialisation out.
    if (*query->path)
        jb_text_printf(
            unit,
            "template <class JB_T, class = void> struct jitbench_field%zu { enum : unsigned long "
            "long { jb_offset = 0, jb_flag = 1 << 14 }; }; "
            "template <class JB_T> struct jitbench_field%zu<JB_T, decltype(void(&((JB_T "
            "*)0)->%s))> { enum : unsigned long long { jb_offset = JITBENCH_OFFSET(JB_T, %s), "
            "jb_flag = 0 }; };\n"
            "typedef jitbench_numbers<%zu, 0ULL + jitbench_asked::jb_facts<decltype(%s)>::jb_bits "
            "+ jitbench_field%zu<jitbench_type%zu>::jb_flag, "
            "jitbench_field%zu<jitbench_type%zu>::jb_offset>",
            tag, tag, query->path, query->path, tag, field, tag, index, tag, index);
    else
        jb_text_printf(
            unit,
            "typedef jitbench_numbers<%zu, jitbench_asked::jb_facts<jitbench_type%zu>::jb_bits, 0>",
            tag, index);
    jb_text_printf(unit, " jitbench_list%zu;\n", tag);
}

const char *jb_signature_write(jb_text *unit, const jb_request *request)
{
    jb_code_add_line_mark(unit, "jitbench's signature kernel", 1);
    jb_text_add(unit, jb_embedded_text("base/scalar_kind.h"));
    jb_text_add(unit, jb_embedded_text("compile/scalar_traits.cuh"));
    jb_text_add(unit, jb_embedded_text("compile/signature.cuh"));

    jb_text asked = {.arena = unit->arena}, lists = {.arena = unit->arena};
    for (size_t i = 0; i < request->layouts.count; i++) {
        const char *type = request->layouts.items[i].type;
        jb_code_add_line_mark(unit, "the spec's 'type'", 1);
        jb_text_printf(unit, "typedef %s jitbench_type%zu;\n", type, i);
        jb_text_separate(&asked, ", ");
        jb_text_printf(&asked, "jitbench_type%zu", i);
    }
    jb_text_printf(unit, "typedef jitbench_describer<%s> jitbench_asked;\n",
                   jb_text_string(&asked));

    size_t kernels = request->kernels.count;
    for (size_t tag = 0; tag < kernels + request->layouts.count; tag++) {
        if (tag < kernels) {
            jb_code_add_line_mark(unit, "the spec's 'kernel'", 1);
            jb_text_printf(unit, "typedef %s\n    jitbench_kernel%zu;\n",
                           jb_kernel_name_read(unit->arena, request->kernels.items[tag]).type, tag);
            jb_text_printf(unit,
                           "typedef jitbench_asked::jb_signature<%zu, jitbench_kernel%zu>::jb_list "
                           "jitbench_list%zu;\n",
                           tag, tag, tag);
        } else {
            write_layout(unit, tag - kernels, tag, &request->layouts.items[tag - kernels]);
        }
        jb_text_separate(&lists, ", ");
        jb_text_printf(&lists, "jitbench_list%zu", tag);
    }
    return jb_string_printf(unit->arena, "jitbench_signature<%s>", jb_text_string(&lists));
}

// An unsigned long long template argument is mangled as Ly123E.
static bool next_number(const char **at, uint64_t *number)
{
    const char *start = strstr(*at, "Ly");
    char *end;
    if (!start)
        return false;
    *number = strtoull(start + 2, &end, 10);
    *at = end;
    return *end == 'E';
}

static bool next_facts(const char **at, jb_arena *arena, jb_type_facts_list *list)
{
    uint64_t bits;
    if (!next_number(at, &bits) || (bits & 0xff) >= JB_SCALAR_COUNT)
        return false;
    JB_PUSH(arena, *list,
            (jb_type_facts){.size = (int64_t)(bits >> 32),
                            .scalar = (jb_scalar)(bits & 0xff),
                            .layout = (int)(bits >> 16 & 0xffff) - 1,
                            .pointer = bits >> 8 & 1,
                            .to_const = bits >> 9 & 1,
                            .to_void = bits >> 10 & 1,
                            .to_vector = bits >> 11 & 1,
                            .wide = bits >> 12 & 1,
                            .wide_sign = bits >> 13 & 1,
                            .bit_field = bits >> 14 & 1,
                            .to_pointer = bits >> 15 & 1});
    return true;
}

static bool read_lists(jb_arena *arena, const char *at, const jb_request *request,
                       jb_binary *binary)
{
    uint64_t tag, count, offset;
    JB_EACH (kernel, binary->kernels) {
        if (!next_number(&at, &tag) || !next_number(&at, &count))
            return false;
        while (count-- > 0)
            if (!next_facts(&at, arena, &kernel->parameters))
                return false;
    }
    for (size_t i = 0; i < request->layouts.count; i++) {
        if (!next_number(&at, &tag) || !next_facts(&at, arena, &binary->layouts) ||
            !next_number(&at, &offset))
            return false;
        JB_LAST(binary->layouts)->offset = (int64_t)offset;
    }
    return true;
}

bool jb_signature_read(jb_arena *arena, const char *symbol, const jb_request *request,
                       jb_binary *binary, jb_error *error)
{
    return read_lists(arena, symbol, request, binary) ||
           JB_FAIL(error, JB_EXIT_FINDING,
                   "cannot read the kernel's signature from the compiler's answer %s", symbol);
}
