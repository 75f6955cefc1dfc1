#include "compile/choice.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

typedef struct refusal {
    int count;           // of the times that nvcc has refused such a build for a reason of its own
    bool refuses;        // and is not just unusable
    const char *message; // the latest, if it says more than NVRTC's
} refusal;

enum { REFUSALS_THAT_SETTLE = 2 };

static const char *objection_to(const jb_binary *binary)
{
    // A compiler that died or ran out of time says nothing of the source, and ptxas serves both.
    bool is_of_source = binary->outcome == JB_BUILD_REJECTED && *binary->log &&
                        !jb_string_starts(binary->message, "ptxas") &&
                        !strstr(binary->message, "jitbench's limit");
    return is_of_source ? binary->message : binary->unlike_nvcc;
}

static size_t length_of_place(const char *message)
{
    size_t line = strcspn(message, "\n");
    const char *end = memmem(message, line, "): ", strlen("): "));
    return end ? (size_t)(end - message) : line;
}

// The same for one mistake at every point of a sweep, whatever numbers its message has.
static refusal *find_refusal(jb_arena *arena, jb_choice_of_compiler *choice, const char *message)
{
    size_t place = length_of_place(message);
    jb_hash key = jb_hash_of(message, place);
    for (const char *at = message + place; *at && *at != '\n'; at++)
        if (!isdigit((unsigned char)*at))
            jb_hash_add(&key, at, 1);
    if (!jb_map_get(&choice->refusals, key))
        jb_map_put(arena, &choice->refusals, key, JB_NEW(arena, refusal));
    return jb_map_get(&choice->refusals, key);
}

static void note_refusal(refusal *known, const char *objection, const jb_binary *by_nvcc)
{
    const char *message = by_nvcc->message ? by_nvcc->message : objection;
    bool is_same_mistake = strncmp(objection, message, length_of_place(objection)) == 0,
         guards_point = strstr(message, "static assertion") || strstr(message, "#error") ||
                        jb_string_starts(message, "ptxas"),
         is_beyond_nvrtc = strstr(objection, JB_TRY_NVCC);
    if (is_same_mistake || by_nvcc->outcome == JB_BUILD_UNAVAILABLE)
        known->count = REFUSALS_THAT_SETTLE;
    else if (!guards_point)
        known->count++;
    known->refuses = by_nvcc->outcome != JB_BUILD_UNAVAILABLE;
    if (is_beyond_nvrtc && known->refuses && !is_same_mistake &&
        !jb_string_starts(message, "/usr/"))
        known->message = message;
}

static const jb_binary *with_message(jb_arena *arena, const jb_binary *binary, const char *message)
{
    jb_binary *copy = JB_CLONE(arena, binary);
    copy->outcome = JB_BUILD_REJECTED;
    copy->message = message;
    return copy;
}

static void choose_nvcc(jb_arena *arena, jb_build *build, const char *objection)
{
    jb_choice_of_compiler *choice = build->choice;
    if (choice->compiler == JB_COMPILER_NVRTC) {
        build->verdict = with_message(
            arena, build->by_nvrtc->binary,
            jb_string_printf(arena,
                             "%s\nnvcc builds this point, but NVRTC has built others of its "
                             "variant already; set 'compiler: nvcc'",
                             objection));
        return;
    }
    choice->compiler = JB_COMPILER_NVCC;
    const char *name = build->request.variant;
    choice->reason =
        jb_string_printf(arena, "nvcc builds %s, since NVRTC cannot: %.*s",
                         name && strcmp(name, "default") != 0 ? name : build->request.source.path,
                         (int)strcspn(objection, "\n"), objection);
    choice->judged = 0;
}

// nvcc only warns where a __host__ __device__ function calls a host function, and drops the call.
static bool drops_call(jb_arena *arena, const jb_binary *by_nvcc, const char *objection)
{
    return strstr(by_nvcc->log, jb_string_printf(arena, "%.*s): warning #2001",
                                                 (int)length_of_place(objection), objection));
}

static const jb_binary *make_verdict(jb_arena *arena, const jb_binary *own, const refusal *known)
{
    if (own->outcome != JB_BUILD_REJECTED || !known->refuses)
        return own;
    const char *advice = strstr(own->message, JB_TRY_NVCC);
    if (known->message)
        return with_message(arena, own, known->message);
    return advice
               ? with_message(arena, own,
                              jb_string_slice(arena, own->message, (size_t)(advice - own->message)))
               : own;
}

// Sets its verdict, or chooses nvcc, unless it must wait. Says whether it needs its `by_nvcc`.
static bool judge(jb_arena *arena, jb_build *build)
{
    const jb_binary *own = build->by_nvrtc->binary;
    const char *objection = own ? objection_to(own) : NULL;
    if (!objection) {
        build->verdict = own;
        return false;
    }
    refusal *known = find_refusal(arena, build->choice, objection);
    if (known->count < REFUSALS_THAT_SETTLE) {
        const jb_binary *other = build->by_nvcc ? build->by_nvcc->binary : NULL;
        if (!other)
            return !build->by_nvcc;
        if ((other->outcome == JB_BUILD_OK || other->outcome == JB_BUILD_TOO_LARGE) &&
            !drops_call(arena, other, objection)) {
            choose_nvcc(arena, build, objection);
            return false;
        }
        note_refusal(known, objection, other);
    }
    build->verdict = make_verdict(arena, own, known);
    return false;
}

jb_build *jb_choice_advance(jb_arena *arena, jb_choice_of_compiler *choice)
{
    while (choice->judged < choice->builds.count) {
        jb_build *build = choice->builds.items[choice->judged];
        if (choice->compiler == JB_COMPILER_NVCC) {
            choice->judged++;
            build->by_nvrtc->wanted--;
            if (!build->by_nvcc)
                return build;
        } else if (judge(arena, build)) {
            return build;
        } else if (build->verdict) {
            choice->judged++;
        } else if (choice->compiler != JB_COMPILER_NVCC) {
            return NULL;
        }
    }
    return NULL;
}

static const jb_binary *with_note(jb_arena *arena, const jb_binary *binary, const char *note)
{
    jb_binary *copy = JB_CLONE(arena, binary);
    copy->notes = (jb_strings){0};
    JB_EACH (own, binary->notes)
        JB_PUSH(arena, copy->notes, *own);
    JB_PUSH(arena, copy->notes, note);
    return copy;
}

const jb_binary *jb_choice_result(jb_arena *arena, jb_build *build)
{
    jb_choice_of_compiler *choice = build->choice;
    if (build->binary || !choice)
        return build->binary;
    if (choice->compiler == JB_COMPILER_NVCC) {
        const jb_binary *binary = build->by_nvcc->binary;
        return build->binary = binary ? with_note(arena, binary, choice->reason) : NULL;
    }
    const jb_binary *own = build->by_nvrtc->binary;
    // A source that needs no preparation is NVRTC's, so its first builds need not wait for the
    // rest.
    bool is_certain = choice->compiler == JB_COMPILER_NVRTC || (own && own->as_written);
    if (own && !objection_to(own) && is_certain)
        build->binary = own;
    else if (choice->compiler == JB_COMPILER_NVRTC || choice->judged == choice->builds.count)
        build->binary = build->verdict;
    if (build->binary && build->binary->outcome == JB_BUILD_OK)
        choice->compiler = JB_COMPILER_NVRTC;
    return build->binary;
}
