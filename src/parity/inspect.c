#include "parity/inspect.h"

#include <math.h>
#include <string.h>

#include "explain/diff.h"
#include "parity/explain.h"
#include "parity/reading.h"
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
    static const char *const names[] = {"NVRTC", "nvcc"};
    bool is_ptx = pairing->request->arch.ptx;
    jb_arena scratch = {0};
    jb_listing listings[2];
    jb_diff diff;
    bool ok =
        jb_listing_make(&scratch, pairing->toolkit, pairing->own, is_ptx, &listings[0], error) &&
        jb_listing_make(&scratch, pairing->toolkit, pairing->side->binary, is_ptx, &listings[1],
                        error) &&
        jb_diff_make(pairing->arena, names, listings, &diff, error);
    jb_arena_free(&scratch);
    if (!ok)
        return false;
    record->diff = diff.text;
    if (diff.note)
        JB_PUSH(pairing->arena, record->notes, diff.note);
    return true;
}

#define SAY(pairing, ...) jb_string_printf((pairing)->arena, __VA_ARGS__)

static void leave_open(const jb_pairing *pairing, jb_inspection *inspection, jb_exit fault,
                       const char *reason)
{
    inspection->record.verdict = "unavailable";
    inspection->fault = fault;
    JB_PUSH(pairing->arena, inspection->record.reasons, reason);
}

static void note_difference(const jb_pairing *pairing, jb_parity_record *record)
{
    const jb_binary *own = pairing->own, *theirs = pairing->side->binary;
    jb_device_code ours = jb_build_code(pairing->arena, own, &pairing->request->arch),
                   other = jb_build_code(pairing->arena, theirs, &pairing->request->arch);
    const char *part = jb_code_difference(&ours, &other);
    if (part)
        JB_PUSH(pairing->arena, record->notes,
                SAY(pairing, "The instructions are the same; %s.", part));
    if (own->compiler && theirs->compiler && !jb_string_equal(own->compiler, theirs->compiler))
        JB_PUSH(pairing->arena, record->notes,
                SAY(pairing, "NVRTC is version %s and nvcc's side is from %s.", own->compiler,
                    theirs->compiler));
}

// Where device code calls a host function through a __host__ __device__ one, nvcc only warns, and
// then drops the call with all that depends on it.
static const char *find_miscompilation(const jb_pairing *pairing, const jb_binary *nvcc)
{
    static const char *const warnings[] = {"warning #20011", "warning #20013", "warning #20014",
                                           "warning #20015"};
    for (size_t i = 0; nvcc && i < JB_COUNT(warnings); i++) {
        const char *at = strstr(nvcc->log, warnings[i]);
        if (!at)
            continue;
        while (at > nvcc->log && at[-1] != '\n')
            at--;
        return SAY(
            pairing,
            "nvcc itself warns of a call here, and miscompiles any kernel that reaches it:\n  %.*s",
            (int)strcspn(at, "\n"), at);
    }
    return NULL;
}

static bool check_reading(const jb_pairing *pairing, const jb_cause *cause,
                          jb_inspection *inspection, jb_error *error)
{
    jb_arena *arena = pairing->arena;
    jb_parity_record *record = &inspection->record;
    jb_reading reading;
    if (!jb_reading_compare(&(jb_readers){arena, pairing->pool, pairing->toolkit, pairing->request,
                                          cause->equal_flags},
                            &reading, error))
        return false;
    const char *miscompilation = find_miscompilation(pairing, cause->rebuilt);
    if (miscompilation && reading.differences.count > 0)
        jb_parity_fail(arena, record, miscompilation);
    JB_EACH (difference, reading.differences)
        jb_parity_fail(arena, record, *difference);
    if (reading.obstacle)
        leave_open(pairing, inspection, JB_EXIT_MACHINE,
                   SAY(pairing,
                       "The code differs, and whether the compilers read the source alike cannot "
                       "be found out: %s.",
                       reading.obstacle));
    JB_EACH (note, reading.notes)
        JB_PUSH(arena, record->notes, *note);
    return true;
}

// Why this machine's nvcc could not be expected to give the side's code; NULL if it could.
static const char *find_obstacle(const jb_pairing *pairing, const jb_cause *cause)
{
    const jb_side *side = pairing->side;
    const jb_binary *rebuilt = cause->rebuilt;
    if (!rebuilt)
        return "there is no working nvcc to reproduce it with";
    if (rebuilt->outcome != JB_BUILD_OK)
        return SAY(pairing,
                   "nvcc does not compile the source with NVRTC's flags; give the build's own with "
                   "--compile-commands or --nvcc-flags.\n%s",
                   rebuilt->message);
    const char *version = side->binary->compiler;
    if (version && !jb_string_equal(version, rebuilt->compiler))
        return SAY(pairing,
                   "it is from nvcc %s, and this machine has %s; set CUDA_HOME to the toolkit that "
                   "built it",
                   version, rebuilt->compiler);
    if (!version && jb_side_records_version(rebuilt, &pairing->request->arch))
        return SAY(pairing,
                   "it is from an older nvcc than this machine's %s; set CUDA_HOME to the toolkit "
                   "that built it",
                   rebuilt->compiler);
    return side->linked ? "linking has changed it; name the object file that it was linked from"
                        : NULL;
}

// Other variables in the file's unit can move a kernel's constants, which changes its machine code
// and not its PTX.
static bool reproduce_ptx(const jb_pairing *pairing, const jb_cause *cause, bool *reproduced,
                          jb_error *error)
{
    jb_request request = *pairing->request;
    jb_resources theirs = jb_binary_resources(pairing->side->binary),
                 ours = jb_binary_resources(cause->rebuilt);
    jb_device_code held;
    const jb_binary *rebuilt;
    *reproduced = false;
    if (theirs.registers != ours.registers || theirs.stack_bytes != ours.stack_bytes ||
        !jb_side_find_ptx(pairing->arena, pairing->side, &request.arch, &held))
        return true;
    request.arch = jb_arch_make(request.arch.capability, request.arch.suffix, true);
    if (!jb_pool_wait(
            pairing->pool,
            jb_submit_variation(pairing->pool, &request, JB_COMPILER_NVCC, cause->equal_flags),
            &rebuilt, error))
        return false;
    jb_device_code code = jb_build_code(pairing->arena, rebuilt, &request.arch);
    *reproduced = rebuilt->outcome == JB_BUILD_OK &&
                  jb_hash_equal(jb_code_identity(&code, &code), jb_code_identity(&held, &code));
    return true;
}

static bool judge(const jb_pairing *pairing, const jb_cause *cause, jb_inspection *inspection,
                  jb_error *error)
{
    jb_parity_record *record = &inspection->record;
    if (cause->reproduced) {
        JB_PUSH(pairing->arena, record->notes,
                "No flag explains the different code: with NVRTC's flags, nvcc gives its side's "
                "code exactly.");
        return check_reading(pairing, cause, inspection, error);
    }
    const char *obstacle = find_obstacle(pairing, cause);
    if (obstacle) {
        leave_open(pairing, inspection, JB_EXIT_MACHINE,
                   SAY(pairing, "The code differs, and nvcc's side cannot be accounted for: %s%s",
                       obstacle, strchr(obstacle, '\n') ? "" : "."));
        return true;
    }
    bool reproduced;
    if (!reproduce_ptx(pairing, cause, &reproduced, error))
        return false;
    if (reproduced) {
        JB_PUSH(pairing->arena, record->notes,
                "No flag explains the different code: with NVRTC's flags, nvcc gives the file's "
                "PTX exactly. The rest of the file's unit has changed the machine code.");
        return check_reading(pairing, cause, inspection, error);
    }
    jb_parity_fail(
        pairing->arena, record,
        pairing->side->all_known
            ? "This source does not give that code: nvcc does not reproduce it with that side's "
              "own flags. It was built from another text."
            : "This source does not give that code: nvcc does not reproduce it with any flags that "
              "were tried. It was built from another text, or with other macros or flags; "
              "--compile-commands gives those of a CMake or Meson build.");
    return true;
}

static bool account_for_difference(const jb_pairing *pairing, jb_flags flags,
                                   jb_inspection *inspection, jb_error *error)
{
    jb_arena *arena = pairing->arena;
    jb_parity_record *record = &inspection->record;
    jb_cause cause;
    jb_compiler compiler = pairing->toolkit->nvcc ? JB_COMPILER_NVCC : JB_COMPILER_NVRTC;
    if (!jb_cause_find(&(jb_inquiry){arena, pairing->pool, pairing->request, pairing->own, compiler,
                                     pairing->side},
                       &cause, error))
        return false;
    jb_explain_flags(arena, flags, pairing->side, &cause, record);
    note_difference(pairing, record);
    if (record->cause) {
        jb_parity_fail(arena, record, "A difference in flags changes the code.");
        return true;
    }
    if (!judge(pairing, &cause, inspection, error))
        return false;
    if (pairing->strict)
        jb_parity_fail(arena, record, "The code differs, which --strict does not allow.");
    inspection->doubtful = record->reasons.count > 0 && !pairing->strict;
    return true;
}

static bool compare_code(const jb_pairing *pairing, jb_inspection *inspection, jb_error *error)
{
    jb_arena *arena = pairing->arena;
    jb_parity_record *record = &inspection->record;
    const jb_request *request = pairing->request;
    const jb_binary *own = pairing->own, *theirs = pairing->side->binary;
    jb_flags flags = jb_flags_read(arena, request->flags, request->flags_folder);
    bool same = jb_hash_equal(jb_build_identity(own, own, &request->arch),
                              jb_build_identity(theirs, own, &request->arch));
    record->code = same ? "identical" : "different";
    if (!same)
        return account_for_difference(pairing, flags, inspection, error) &&
               (!request->keep_ptx || add_diff(pairing, record, error));
    jb_explain_flags(arena, flags, pairing->side, NULL, record);
    const char *miscompilation = find_miscompilation(pairing, theirs);
    if (miscompilation)
        JB_PUSH(arena, record->notes, miscompilation);
    return true;
}

bool jb_pairing_inspect(const jb_pairing *pairing, jb_inspection *inspection, jb_error *error)
{
    const jb_side *side = pairing->side;
    const jb_binary *theirs = side->binary;
    if (!theirs) {
        leave_open(pairing, inspection, side->fault, side->absence);
        return true;
    }
    inspection->record.nvcc_build = jb_build_record_make(pairing->arena, theirs);
    if (theirs->outcome == JB_BUILD_OK)
        return compare_code(pairing, inspection, error);
    if (strstr(theirs->message, "No such file or directory"))
        leave_open(pairing, inspection, JB_EXIT_MACHINE,
                   SAY(pairing, "nvcc lacks a header that NVRTC's side does without:\n%s",
                       theirs->message));
    else
        jb_parity_fail(pairing->arena, &inspection->record,
                       SAY(pairing, "NVRTC compiles it, but nvcc does not:\n%s", theirs->message));
    return true;
}
