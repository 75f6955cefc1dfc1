#include "parity/inspect.h"

#include <math.h>

#include "parity/diff.h"
#include "parity/explain.h"
#include "trial/record.h"

jb_parity_record jb_parity_record_make(const char *against, double band)
{
    return (jb_parity_record){.verdict = "pass",
                              .against = against,
                              .ratio = NAN,
                              .low = NAN,
                              .high = NAN,
                              .band = band,
                              .differing_values = -1,
                              .max_ulp = NAN,
                              .nvcc_median_us = NAN,
                              .jit_ms = NAN,
                              .jit_launches = NAN};
}

void jb_parity_fail(jb_arena *arena, jb_parity_record *record, const char *reason)
{
    record->verdict = "fail";
    JB_PUSH(arena, record->reasons, reason);
}

static bool add_diff(const jb_pairing *pairing, jb_parity_record *record, jb_error *error)
{
    // The sweep's own build has not kept its PTX.
    const jb_binary *own;
    jb_diff diff;
    if (!jb_pool_wait(pairing->pool, jb_pool_submit(pairing->pool, pairing->request), &own,
                      error) ||
        !jb_diff_make(pairing->arena, pairing->toolkit,
                      own->outcome == JB_BUILD_OK ? own : pairing->own, pairing->side->binary,
                      pairing->request->arch.ptx, &diff, error))
        return false;
    record->diff = diff.text;
    if (diff.note)
        JB_PUSH(pairing->arena, record->notes, diff.note);
    return true;
}

static void note_difference(const jb_pairing *pairing, jb_parity_record *record)
{
    const jb_binary *own = pairing->own, *theirs = pairing->side->binary;
    if (jb_hash_equal(jb_binary_code_hash(own), jb_binary_code_hash(theirs)))
        JB_PUSH(pairing->arena, record->notes,
                "The instructions are the same; a __constant__ or __device__ variable starts with "
                "another value.");
    if (own->compiler && theirs->compiler && !jb_string_equal(own->compiler, theirs->compiler))
        JB_PUSH(pairing->arena, record->notes,
                jb_string_printf(pairing->arena, "NVRTC is version %s and nvcc's side is from %s.",
                                 own->compiler, theirs->compiler));
}

static bool compare_code(const jb_pairing *pairing, jb_parity_record *record, jb_error *error)
{
    jb_arena *arena = pairing->arena;
    const jb_request *request = pairing->request;
    const jb_binary *own = pairing->own;
    jb_flags flags = jb_flags_read(arena, request->flags, request->flags_folder);
    bool same = jb_hash_equal(jb_build_identity(own, own, &request->arch),
                              jb_build_identity(pairing->side->binary, own, &request->arch));
    record->code = same ? "identical" : "different";
    if (same) {
        jb_explain_flags(arena, flags, pairing->side, NULL, record);
        return true;
    }
    jb_cause cause;
    jb_compiler compiler = pairing->toolkit->nvcc ? JB_COMPILER_NVCC : JB_COMPILER_NVRTC;
    if (!jb_cause_find(&(jb_inquiry){arena, pairing->pool, request, own, compiler, pairing->side},
                       &cause, error))
        return false;
    jb_explain_flags(arena, flags, pairing->side, &cause, record);
    note_difference(pairing, record);
    if (record->cause)
        jb_parity_fail(arena, record, "A difference in flags changes the code.");
    else if (pairing->strict)
        jb_parity_fail(arena, record, "The code differs, which --strict does not allow.");
    return !request->keep_ptx || add_diff(pairing, record, error);
}

bool jb_pairing_inspect(const jb_pairing *pairing, jb_parity_record *record, jb_error *error)
{
    const jb_binary *theirs = pairing->side->binary;
    if (!theirs) {
        record->verdict = "unavailable";
        JB_PUSH(pairing->arena, record->reasons, pairing->side->absence);
        return true;
    }
    record->nvcc_build = jb_build_record_make(pairing->arena, theirs);
    if (theirs->outcome == JB_BUILD_OK)
        return compare_code(pairing, record, error);
    jb_parity_fail(pairing->arena, record,
                   jb_string_printf(pairing->arena, "NVRTC compiles it, but nvcc does not:\n%s",
                                    theirs->message));
    return true;
}
