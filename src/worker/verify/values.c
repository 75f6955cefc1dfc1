#include "worker/verify/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static jb_values_at view_field(const jb_buffer *buffer, jb_field field, bool complex)
{
    return (jb_values_at){buffer,
                          {.values = buffer->count * field.lanes,
                           .stride = buffer->element_size,
                           .field = field,
                           .scalar_size = (int)jb_scalar_size((jb_scalar)field.scalar),
                           .complex = complex}};
}

jb_values_at jb_values_whole(const jb_buffer *buffer)
{
    int lanes =
        buffer->complex ? 1 : (int)((size_t)buffer->element_size / jb_scalar_size(buffer->scalar));
    return view_field(buffer, (jb_field){0, lanes, (int)buffer->scalar}, buffer->complex);
}

static bool ask_fields(jb_session *session, const jb_job *job, const jb_call *call,
                       const jb_field_list **result)
{
    _Static_assert(sizeof(jb_field_list) <= JB_SCRATCH_BYTES, "the list is written to the scratch");
    const jb_module *image = &job->modules.items[call->module];
    jb_field_list *list =
        jb_store_note(&session->store, jb_store_key(image->key, "fields", 0), sizeof *list);
    CUmodule module;
    CUfunction function;
    *result = list;
    return list->count > 0 ||
           (jb_store_module(session, image, &module, NULL) &&
            JB_CUDA(session, ModuleGetFunction, &function, module, call->symbol) &&
            jb_session_query(session, function, 1, (void *[]){&session->scratch}, list,
                             sizeof *list));
}

bool jb_values_list_fields(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                           jb_buffer_fields *fields)
{
    *fields = (jb_buffer_fields){0};
    if (!buffer->fields) {
        JB_PUSH(&session->request, *fields, jb_values_whole(buffer));
        return true;
    }
    const jb_field_list *list;
    if (!ask_fields(session, job, buffer->fields, &list))
        return false;
    if (list->count > JB_MOST_FIELDS)
        return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                               "the elements of '%s' have more than %d fields to check",
                               buffer->name, JB_MOST_FIELDS);
    for (int i = 0; i < list->count; i++)
        JB_PUSH(&session->request, *fields, view_field(buffer, list->fields[i], false));
    return true;
}

double jb_default_rtol(jb_scalar scalar)
{
    switch (scalar) {
    case JB_SCALAR_F64: return 1e-10;
    case JB_SCALAR_F32: return 1e-4;
    case JB_SCALAR_F16: return 5e-3;
    case JB_SCALAR_BF16: return 2e-2;
    default: return 0;
    }
}

// Finds the bin that holds the value of rank *rank, and makes the rank relative to that bin.
// A negative rank asks for the middle. The bin is -1 if there are no values.
static bool find_bin(jb_session *session, const jb_values_at *at, CUdeviceptr values, int exponent,
                     int64_t *rank, int *bin)
{
    int64_t counts[JB_HISTOGRAM_BINS], total = 0;
    void *parameters[] = {(void *)&at->view, &values, &exponent, &session->scratch};
    if (!jb_session_query(session, session->support.histogram, (size_t)at->view.values, parameters,
                          counts, sizeof counts))
        return false;
    for (int i = 0; i < JB_HISTOGRAM_BINS; i++)
        total += counts[i];
    *rank = *rank < 0 ? (total - 1) / 2 : *rank;
    *bin = -1;
    while (total > *rank && total > 0 && *rank >= counts[++*bin])
        *rank -= counts[*bin];
    return true;
}

// Rounded down to 11 bits of precision; 0 if no value is finite and nonzero.
static bool median_size(jb_session *session, const jb_values_at *at, CUdeviceptr values,
                        double *median)
{
    int64_t rank = -1;
    int exponent, fraction = 0;
    if (!find_bin(session, at, values, -1, &rank, &exponent) ||
        (exponent >= 0 && !find_bin(session, at, values, exponent, &rank, &fraction)))
        return false;
    uint64_t bits = exponent < 0 || fraction < 0
                        ? 0
                        : ((uint64_t)exponent << JB_HISTOGRAM_BITS | (uint64_t)fraction)
                              << (63 - 2 * JB_HISTOGRAM_BITS);
    memcpy(median, &bits, sizeof bits);
    return true;
}

bool jb_values_tolerance(jb_session *session, const jb_values_at *at, const jb_block *expected,
                         jb_tolerance *tolerance)
{
    *tolerance = at->buffer->tolerance;
    if (tolerance->exact)
        tolerance->rtol = tolerance->atol = 0;
    if (isnan(tolerance->rtol))
        tolerance->rtol = jb_default_rtol((jb_scalar)at->view.field.scalar);
    if (!isnan(tolerance->atol))
        return true;
    struct {
        bool known;
        double size;
    } *median = jb_store_note(&session->store,
                              jb_store_key(at->buffer->expect.key, "median", at->view.field.offset),
                              sizeof *median);
    if (tolerance->rtol > 0 && !median->known) {
        if (!median_size(session, at, expected->device, &median->size))
            return false;
        median->known = true;
    }
    tolerance->atol = tolerance->rtol * median->size;
    return true;
}

bool jb_values_compare(jb_session *session, const jb_values_at *at, CUdeviceptr got,
                       CUdeviceptr want, const jb_tolerance *tolerance, int poison, jb_tally *tally)
{
    void *parameters[] = {
        (void *)&at->view, &got, &want, (void *)&tolerance->rtol, (void *)&tolerance->atol, &poison,
        &session->scratch};
    return jb_session_query(session, session->support.compare, (size_t)at->view.values, parameters,
                            tally, sizeof *tally);
}

static int64_t offset_in_element(const jb_view *view, int64_t index)
{
    return view->field.offset + index % view->field.lanes * (view->scalar_size << view->complex);
}

const char *jb_values_name(jb_arena *arena, const jb_values_at *at, int64_t index)
{
    int lanes = at->view.field.lanes;
    const char *element =
        jb_string_printf(arena, "%s[%" PRId64 "]", at->buffer->name, index / lanes);
    if (at->buffer->fields || lanes > 4)
        return jb_string_printf(arena, "%s at byte %" PRId64, element,
                                offset_in_element(&at->view, index));
    return lanes == 1 ? element : jb_string_printf(arena, "%s.%c", element, "xyzw"[index % lanes]);
}

bool jb_values_fetch(jb_session *session, const jb_values_at *at, CUdeviceptr buffer, int64_t index,
                     const char **text)
{
    const jb_view *view = &at->view;
    jb_arena *arena = &session->request;
    jb_scalar scalar = (jb_scalar)view->field.scalar;
    char bytes[16];
    CUdeviceptr address = buffer + (CUdeviceptr)(index / view->field.lanes * view->stride +
                                                 offset_in_element(view, index));
    if (!jb_session_download(session, bytes, address, (size_t)view->scalar_size << view->complex))
        return false;
    *text = jb_scalar_text(arena, scalar, bytes);
    if (view->complex)
        *text = jb_string_printf(arena, "(%s, %s)", *text,
                                 jb_scalar_text(arena, scalar, bytes + view->scalar_size));
    return true;
}

static double from_bits(unsigned long long bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

void jb_findings_add(jb_gpu_findings *findings, const jb_tally *tally)
{
    findings->max_abs = fmax(findings->max_abs, from_bits(tally->max_abs));
    findings->max_rel = fmax(findings->max_rel, from_bits(tally->max_rel));
    findings->max_ulp = fmax(findings->max_ulp, (double)tally->max_ulp);
}
