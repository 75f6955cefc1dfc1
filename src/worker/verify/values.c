#include "worker/verify/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "worker/support_types.h"

static jb_values_at view_field(const jb_buffer *buffer, jb_field field, bool complex)
{
    return (jb_values_at){buffer,
                          (jb_scalar)field.scalar,
                          {buffer->count * field.lanes, buffer->element_size, field.offset,
                           field.lanes, complex, jb_scalars[field.scalar].encoding}};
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

jb_limits jb_values_given_limits(const jb_values_at *at)
{
    const jb_tolerance *given = &at->buffer->tolerance;
    if (given->exact)
        return (jb_limits){0, 0};
    return (jb_limits){isnan(given->rtol) ? jb_scalars[at->scalar].rtol : given->rtol, given->atol};
}

bool jb_values_limits(jb_session *session, const jb_values_at *at, const jb_block *expected,
                      jb_limits *limits)
{
    *limits = jb_values_given_limits(at);
    if (!isnan(limits->atol))
        return true;
    struct {
        bool known;
        double size;
    } *median = jb_store_note(&session->store,
                              jb_store_key(at->buffer->expect.key, "median", at->view.offset),
                              sizeof *median);
    if (limits->rtol > 0 && !median->known) {
        if (!median_size(session, at, expected->device, &median->size))
            return false;
        median->known = true;
    }
    limits->atol = limits->rtol * median->size;
    return true;
}

bool jb_values_compare(jb_session *session, const jb_values_at *at, CUdeviceptr got,
                       CUdeviceptr want, jb_limits limits, int poison, jb_tally *tally)
{
    void *parameters[] = {(void *)&at->view, &got, &want, &limits, &poison, &session->scratch};
    return jb_session_query(session, session->support.compare, (size_t)at->view.values, parameters,
                            tally, sizeof *tally);
}

const char *jb_values_name(jb_arena *arena, const jb_values_at *at, int64_t index)
{
    int lanes = at->view.lanes;
    const char *element =
        jb_string_printf(arena, "%s[%" PRId64 "]", at->buffer->name, index / lanes);
    if (at->buffer->fields || lanes > 4)
        return jb_string_printf(arena, "%s at byte %" PRId64, element,
                                (int64_t)(jb_locate(&at->view, index) % at->view.stride));
    return lanes == 1 ? element : jb_string_printf(arena, "%s.%c", element, "xyzw"[index % lanes]);
}

bool jb_values_fetch(jb_session *session, const jb_values_at *at, CUdeviceptr buffer, int64_t index,
                     const char **text)
{
    const jb_view *view = &at->view;
    jb_arena *arena = &session->request;
    jb_scalar scalar = at->scalar;
    char bytes[16];
    CUdeviceptr address = buffer + (CUdeviceptr)jb_locate(view, index);
    if (!jb_session_download(session, bytes, address, (size_t)view->encoding.size << view->complex))
        return false;
    *text = jb_scalar_text(arena, scalar, bytes);
    if (view->complex)
        *text = jb_string_printf(arena, "(%s, %s)", *text,
                                 jb_scalar_text(arena, scalar, bytes + view->encoding.size));
    return true;
}
