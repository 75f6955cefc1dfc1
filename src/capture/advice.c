#include "capture/advice.h"

#include <string.h>

static const char *advise_on_unsteady(jb_arena *arena, const jb_piece *piece)
{
    const char *name = piece->name;
    if (piece->near_as && !piece->element.type)
        return jb_string_printf(arena,
                                "'%s' varies as a sum of floats does: give it 'type: %s' in place "
                                "of u8, or capture with --source.",
                                name, jb_scalar_name(piece->near_as));
    if (jb_scalar_is_floating(piece->element.scalar))
        return jb_string_printf(
            arena, "'%s' varies: take any 'exact: true' from it, and if need be give it an 'rtol'.",
            name);
    return jb_string_printf(
        arena,
        "'%s' %s: give it its real 'type' for a tolerance, 'check: unordered' if only the order "
        "varies, or 'role: scratch' and no 'expect' if it is no result.",
        name, piece->is_unsteady ? "varies" : "may vary");
}

// Where it failed only now and then, no piece was seen to vary.
static void advise_on_repeating(jb_arena *arena, const jb_layout *layout, const jb_replayed *final,
                                jb_strings *advice)
{
    bool is_located = false,
         is_tolerated = final->status == JB_STATUS_OK && layout->captured->source;
    JB_EACH (piece, layout->pieces)
        is_located |= (*piece)->is_unsteady;
    if (is_tolerated || (final->status == JB_STATUS_OK && !is_located))
        return;
    JB_PUSH(arena, *advice,
            "The original does not repeat itself, as with float atomics, so as the spec stands its "
            "replay can be wrong.");
    if (!is_located)
        JB_PUSH(arena, *advice,
                jb_string_printf(arena, "One replay gave this: %.*s",
                                 (int)strcspn(final->message, "\n"), final->message));
    JB_EACH (piece, layout->pieces)
        if (is_located ? (*piece)->is_unsteady : (*piece)->is_changed)
            JB_PUSH(arena, *advice, advise_on_unsteady(arena, *piece));
}

jb_strings jb_capture_advice(jb_arena *arena, const jb_layout *layout, const jb_replayed *final)
{
    jb_strings advice = {0};
    bool has_output = false;
    advise_on_repeating(arena, layout, final, &advice);
    JB_EACH (each, layout->pieces) {
        const jb_piece *piece = *each;
        has_output |= piece->is_changed || piece->overwriting;
        if (piece->is_changed && jb_piece_has_pointers(piece))
            JB_PUSH(arena, advice,
                    jb_string_printf(arena,
                                     "The pointers in '%s' cannot be checked, and its other words "
                                     "are compared exactly.",
                                     piece->name));
        else if ((piece->is_changed || piece->overwriting) && layout->captured->source &&
                 !piece->element.type)
            JB_PUSH(arena, advice,
                    jb_string_printf(arena,
                                     "The source does not tell what '%s' holds, so it is compared "
                                     "as bytes; give it a 'type' for a tolerance.",
                                     piece->name));
    }
    if (!has_output)
        JB_PUSH(arena, advice,
                "The launch changed no memory, so the spec has nothing to check. Capture one that "
                "does.");
    if (final->weak)
        JB_PUSH(
            arena, advice,
            jb_string_printf(arena, "With this launch's data the check is weak: %s.", final->weak));
    JB_EACH (remark, layout->captured->recording.remarks)
        JB_PUSH(arena, advice, *remark);
    return advice;
}
