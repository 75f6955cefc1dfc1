#include "worker/verify/values.h"

#include <inttypes.h>

#include "worker/timers/gate.h"
#include "worker/verify/shortcut.h"

jb_output_field jb_values_whole(const jb_buffer *buffer)
{
    jb_encoding encoding = jb_scalars[buffer->scalar].encoding;
    int lanes = buffer->complex ? 1 : (int)(buffer->element_size / encoding.size);
    return (jb_output_field){
        buffer,
        buffer->scalar,
        {buffer->count * lanes, buffer->element_size, 0, lanes, buffer->complex, encoding}};
}

bool jb_values_sort(jb_session *session, const jb_checked_output *output, int set, CUdeviceptr from)
{
    const jb_buffer *spec = output->buffer->spec;
    CUdeviceptr data = output->sorted->device,
                valid = output->sorted_valid ? output->sorted_valid->device : 0;
    size_t bytes = output->buffer->bytes;
    if (!(from ? jb_session_copy(session, data, from, bytes)
               : jb_session_set(session, data, 0, bytes)) ||
        (valid &&
         !jb_session_copy(session, valid, output->operands[set].valid, (size_t)spec->count)))
        return false;
    // Runs of `run` are merged in pairs: first each against the other's mirror image, then by
    // halves.
    for (int64_t run = 1; run < spec->count; run *= 2) {
        for (int64_t distance = run; distance > 0; distance /= 2) {
            jb_gate_relieve(session);
            int64_t partner_bits = distance == run ? 2 * run - 1 : distance;
            void *parameters[] = {
                &data,         &valid,      (void *)&spec->count, (void *)&spec->element_size,
                &partner_bits, output->keys};
            if (!jb_session_launch(session, session->streams[0], session->support.sort,
                                   (size_t)spec->count, parameters))
                return false;
        }
    }
    return true;
}

// A block ends with a dozen sums, so there are no more blocks than run at once.
static bool compare_field(jb_session *session, jb_output_field *field, jb_operands operands,
                          int set, int poison, CUdeviceptr tally)
{
    bool has_shortcut = jb_has_shortcut(&field->view, &operands);
    size_t blocks =
        (size_t)session->gpu.sm_count * (has_shortcut ? JB_SHORTCUT_BLOCKS : JB_COMPARE_BLOCKS);
    size_t most = blocks * JB_SUPPORT_BLOCK - 1, quartets = (size_t)field->view.values / JB_QUARTET;
    return jb_session_launch(
        session, session->streams[0],
        has_shortcut ? session->support.compare_floats : session->support.compare,
        quartets < most ? quartets : most,
        (void *[]){&field->view, &operands, &field->limits[set], &poison, &tally});
}

bool jb_values_compare(jb_session *session, const jb_checked_output *output, int set,
                       CUdeviceptr got, int poison, CUdeviceptr tallies)
{
    jb_operands operands = output->operands[set];
    operands.got = got;
    if (output->sorted) {
        if (!jb_values_sort(session, output, set, got))
            return false;
        operands.got = output->sorted->device;
        operands.valid = output->sorted_valid ? output->sorted_valid->device : 0;
    }
    JB_EACH (field, output->fields) {
        if (!compare_field(session, field, operands, set, poison, tallies))
            return false;
        tallies += sizeof(jb_tally);
    }
    return true;
}

// Finds the bin that holds the value of rank *rank, and makes the rank relative to that bin.
// A negative rank asks for the middle. The bin is -1 if there are no values.
static bool find_bin(jb_session *session, const jb_view *view, jb_operands operands, int exponent,
                     int64_t *rank, int *bin)
{
    int64_t counts[JB_HISTOGRAM_BINS], total = 0;
    void *parameters[] = {(void *)view, &operands, &exponent, &session->scratch};
    if (!jb_session_query(session, session->support.histogram, (size_t)view->values, parameters,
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

bool jb_values_median(jb_session *session, const jb_view *view, jb_operands operands,
                      double *median)
{
    int64_t rank = -1;
    int exponent, fraction = 0;
    if (!find_bin(session, view, operands, -1, &rank, &exponent) ||
        (exponent >= 0 && !find_bin(session, view, operands, exponent, &rank, &fraction)))
        return false;
    uint64_t bits = exponent < 0 || fraction < 0
                        ? 0
                        : ((uint64_t)exponent << JB_HISTOGRAM_BITS | (uint64_t)fraction)
                              << (63 - 2 * JB_HISTOGRAM_BITS);
    memcpy(median, &bits, sizeof bits);
    return true;
}

const char *jb_values_name(jb_arena *arena, const jb_output_field *field, int64_t index)
{
    const jb_view *view = &field->view;
    int lanes = view->lanes;
    const char *element =
        jb_string_printf(arena, "%s[%" PRId64 "]", field->buffer->name, index / lanes);
    if (!field->buffer->scalar || lanes > 4)
        return jb_string_printf(arena, "%s at byte %lld", element,
                                jb_locate(view, index) % view->stride);
    return lanes == 1 ? element : jb_string_printf(arena, "%s.%c", element, "xyzw"[index % lanes]);
}

const char *jb_values_text(jb_arena *arena, const jb_output_field *field, const jb_bits *kept)
{
    uint16_t pieces[JB_COUNT(((jb_tally *)0)->got)];
    for (size_t i = 0; i < JB_COUNT(pieces); i++)
        pieces[i] = (uint16_t)kept[i];
    const char *text = jb_scalar_text(arena, field->scalar, pieces);
    if (!field->view.complex)
        return text;
    return jb_string_printf(
        arena, "(%s, %s)", text,
        jb_scalar_text(arena, field->scalar, (char *)pieces + field->view.encoding.size));
}
