#include "compile/prebuilt.h"

#include <string.h>

#include "base/code.h"
#include "base/file.h"
#include "binary/holdings.h"
#include "binary/symbols.h"
#include "spec/type.h"

static jb_type_facts read_type(jb_arena *arena, const char *spelling, int64_t size)
{
    static const char constant[] = " const";
    jb_type_facts unknown = {size, .layout = -1, .unknown = true}, facts = {size, .layout = -1};
    size_t length = strlen(spelling);
    facts.pointer = jb_string_ends(spelling, "*");
    spelling = jb_string_slice(arena, spelling, length - facts.pointer);
    facts.to_const = facts.pointer && jb_string_ends(spelling, constant);
    if (facts.to_const)
        spelling = jb_string_slice(arena, spelling, strlen(spelling) - strlen(constant));
    jb_type type = jb_type_find(arena, spelling);
    facts.scalar = type.scalar;
    facts.to_vector = facts.pointer && type.lanes > 1;
    facts.to_pointer = facts.pointer && jb_string_ends(spelling, "*");
    facts.to_void = facts.pointer && strcmp(spelling, "void") == 0;
    bool fits = size == (facts.pointer ? (int64_t)sizeof(void *) : (int64_t)jb_type_size(type));
    return fits ? facts : unknown;
}

jb_type_facts_list jb_prebuilt_parameters(jb_arena *arena, const jb_cubin *cubin,
                                          const char *symbol)
{
    jb_type_facts_list parameters = {0};
    jb_parameter_sizes sizes = jb_cubin_parameter_sizes(arena, cubin, symbol);
    jb_strings types = jb_signature_parameters(arena, jb_symbol_signature(arena, symbol));
    for (size_t i = 0; i < sizes.count; i++)
        JB_PUSH(arena, parameters,
                read_type(arena, types.count == sizes.count ? types.items[i] : "", sizes.items[i]));
    return parameters;
}

// The source's signatures say more than a binary's, above all for extern "C".
static bool source_has_kernels(jb_arena *arena, const jb_request *request)
{
    JB_EACH (kernel, request->kernels)
        if (!jb_code_mentions(request->source.text, jb_name_bare(arena, *kernel)))
            return false;
    return true;
}

// Gives the kernels that are wanted, by their symbols or names, and the source's types.
static jb_device_code consult_source(jb_arena *arena, const jb_compile_order *order,
                                     jb_binary *binary)
{
    jb_compile_order own = *order;
    bool has_kernels = source_has_kernels(arena, &order->request);
    own.request.kernels.count = has_kernels ? own.request.kernels.count : 0;
    binary->log = "";
    if (has_kernels || own.request.layouts.count > 0)
        jb_toolchain_of(own.request.compiler)->compile(arena, &own, binary);
    if (!has_kernels)
        return (jb_device_code){.symbols = order->request.kernels};
    jb_device_code wanted = {binary->image, order->request.arch.ptx};
    JB_EACH (kernel, binary->kernels)
        JB_PUSH(arena, wanted.symbols, kernel->symbol);
    return wanted;
}

// The arch itself, or else the nearest that the driver would load for it.
static bool search_archs(jb_arena *arena, jb_holdings *holdings, const jb_device_code *wanted,
                         const jb_arch *arch, jb_device_code *found, const char **obstacle)
{
    if (jb_holdings_search(arena, holdings, wanted, arch, found, obstacle))
        return true;
    const char suffixes[] = {'a', 'f', 0};
    for (int capability = arch->capability; capability / 10 == arch->capability / 10;
         capability--) {
        for (size_t i = 0; i < sizeof suffixes && !*obstacle && !arch->ptx; i++) {
            jb_arch other = jb_arch_make(capability, suffixes[i], false);
            if (jb_arch_runs_on(&other, arch->capability) &&
                jb_holdings_search(arena, holdings, wanted, &other, found, obstacle))
                return true;
        }
    }
    return false;
}

static bool take_kernels(jb_arena *arena, const jb_request *request, jb_bytes file,
                         const jb_device_code *wanted, jb_binary *binary, jb_error *error)
{
    jb_holdings holdings;
    jb_device_code found;
    const char *obstacle;
    jb_cubin *cubin = NULL;
    if (!jb_holdings_open(arena, request->prebuilt, file, &holdings, error))
        return false;
    if (!search_archs(arena, &holdings, wanted, &request->arch, &found, &obstacle))
        return JB_FAIL(error, JB_EXIT_FINDING, "%s %s. %s", request->prebuilt,
                       obstacle
                           ? obstacle
                           : jb_string_printf(arena, "has no %s for %s",
                                              jb_strings_join(arena, request->kernels, " with "),
                                              request->arch.name),
                       jb_holdings_list(arena, &holdings));
    if (found.is_ptx && !wanted->image.data)
        return JB_FAIL(error, JB_EXIT_FINDING,
                       "a kernel in PTX needs a 'source' that declares it; or choose an sm_ arch");
    if (!found.is_ptx && !jb_cubin_read(arena, found.image, &cubin, error))
        return false;
    binary->image =
        (jb_bytes){jb_arena_copy(arena, found.image.data, found.image.size), found.image.size};
    for (size_t i = 0; i < found.symbols.count; i++) {
        if (!wanted->image.data)
            JB_PUSH(arena, binary->kernels,
                    (jb_kernel){request->kernels.items[i],
                                .parameters =
                                    jb_prebuilt_parameters(arena, cubin, found.symbols.items[i])});
        binary->kernels.items[i].symbol = found.symbols.items[i];
    }
    return jb_binary_inspect(arena, binary, found.is_ptx, error);
}

void jb_prebuilt_take(jb_arena *arena, const jb_compile_order *order, jb_binary *binary)
{
    const jb_request *request = &order->request;
    jb_device_code wanted = consult_source(arena, order, binary);
    if (binary->outcome != JB_BUILD_OK)
        return;
    *binary = (jb_binary){.log = "",
                          .kernels = binary->kernels,
                          .layouts = binary->layouts,
                          .unlike_nvcc = binary->unlike_nvcc,
                          .dependencies = binary->dependencies,
                          .prebuilt = true,
                          .compile_ms = binary->compile_ms};
    jb_bytes file = {0};
    jb_error error;
    if (!jb_file_map(request->prebuilt, &file, &error) ||
        !take_kernels(arena, request, file, &wanted, binary, &error))
        *binary = (jb_binary){JB_BUILD_REJECTED, jb_string_printable(arena, error.message), ""};
    jb_file_unmap(file);
}
