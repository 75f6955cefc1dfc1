#include "capture/trials.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "capture/buffers.h"

enum { PLAIN_REPLAYS = 3, FEWEST_FLIPS = 3, MOST_FLIPS = 16 };

static void add_variant(jb_text *variants, const jb_layout *layout, size_t number, const char *more)
{
    jb_text_printf(variants, "  - {name: trial%zu, binary: %s, verify: false%s}\n", number,
                   jb_captured_code_file(layout->captured), more);
}

static bool are_equal(const jb_piece *piece, const uint8_t *a, const uint8_t *b)
{
    const size_t word = sizeof(uint64_t);
    if (!piece->is_data)
        return memcmp(a, b, piece->bytes) == 0;
    for (size_t at = 0; at < piece->bytes; at += word)
        if (piece->is_data[at / word] && memcmp(a + at, b + at, word) != 0)
            return false;
    return true;
}

// Over the numbers that differ. Small integers look like subnormal floats, which never count.
static bool is_near_as(jb_scalar scalar, const jb_piece *piece, const uint8_t *got)
{
    const double smallest = 1e-30;
    size_t size = jb_scalar_size(scalar);
    double errors = 0, values = 0, count = 0;
    for (size_t at = 0; at + size <= piece->bytes; at += size) {
        if (memcmp(got + at, piece->after + at, size) == 0)
            continue;
        double want = jb_scalar_decode(scalar, piece->after + at).real,
               error = jb_scalar_decode(scalar, got + at).real - want;
        errors += error * error;
        values += want * want;
        count++;
    }
    return piece->bytes % size == 0 && isfinite(values) && sqrt(values / count) > smallest &&
           sqrt(errors / values) < jb_scalars[scalar].rtol;
}

static jb_scalar find_near_type(const jb_piece *piece, const uint8_t *got)
{
    static const jb_scalar floats[] = {JB_SCALAR_F64, JB_SCALAR_F32, JB_SCALAR_F16, JB_SCALAR_BF16};
    for (size_t i = 0; i < JB_COUNT(floats) && !piece->is_data; i++)
        if ((!piece->element.scalar || piece->element.scalar == floats[i]) &&
            is_near_as(floats[i], piece, got))
            return floats[i];
    return JB_SCALAR_NONE;
}

static bool judge_piece(const jb_replayer *replayer, jb_replays replays, jb_piece *piece,
                        jb_fidelity *fidelity)
{
    jb_bytes files[PLAIN_REPLAYS] = {0};
    const uint8_t *got[PLAIN_REPLAYS];
    size_t opened = 0, exact = 0;
    bool varies = false;
    for (; opened < PLAIN_REPLAYS &&
           jb_replay_output(replayer, &replays.items[opened], piece, &files[opened], &got[opened]);
         opened++) {
        bool is_exact = are_equal(piece, got[opened], piece->after);
        exact += is_exact;
        varies |= !are_equal(piece, got[opened], got[0]);
        if (!is_exact && !piece->is_unsteady)
            piece->near_as = find_near_type(piece, got[opened]);
        piece->is_unsteady |= !is_exact;
    }
    for (size_t i = 0; i < opened; i++)
        jb_file_unmap(files[i]);
    if (exact > 0)
        *fidelity = JB_FIDELITY_EXACT;
    else if (piece->near_as)
        *fidelity = JB_FIDELITY_NEAR;
    else
        *fidelity = varies ? JB_FIDELITY_ERRATIC : JB_FIDELITY_NONE;
    return opened == PLAIN_REPLAYS;
}

bool jb_trial_of_fidelity(const jb_replayer *replayer, jb_layout *layout, jb_fidelity *fidelity,
                          const char **fault)
{
    jb_text variants = {.arena = replayer->arena};
    jb_replays replays;
    for (size_t i = 0; i < PLAIN_REPLAYS; i++)
        add_variant(&variants, layout, i, "");
    if (!jb_replay_prepare(replayer, layout, (jb_spec_order){.variants = variants.data}) ||
        !jb_replay_run(replayer, true, &replays))
        return false;
    *fidelity = JB_FIDELITY_NONE;
    JB_EACH (replay, replays) {
        if (replay->status != JB_STATUS_OK) {
            *fault =
                jb_string_slice(replayer->arena, replay->message, strcspn(replay->message, "\n"));
            return true;
        }
    }
    *fidelity = JB_FIDELITY_EXACT;
    JB_EACH (piece, layout->pieces) {
        jb_fidelity own = JB_FIDELITY_EXACT;
        if (!(*piece)->is_const && !judge_piece(replayer, replays, *piece, &own))
            return false;
        if (own < *fidelity)
            *fault =
                jb_string_printf(replayer->arena, "it leaves other bytes in '%s'", (*piece)->name);
        *fidelity = own < *fidelity ? own : *fidelity;
    }
    return true;
}

// The piece started as the opposite of `after`, so a byte that equals `after` was written.
static jb_overwriting *find_overwriting(jb_arena *arena, const jb_piece *piece, const uint8_t *got)
{
    size_t first = SIZE_MAX, end = 0, written = 0,
           size = piece->element.size ? piece->element.size : 1;
    if (piece->is_unsteady)
        return piece->near_as && is_near_as(piece->near_as, piece, got)
                   ? JB_CLONE(arena, &((jb_overwriting){0, piece->bytes}))
                   : NULL;
    for (size_t at = 0; at < piece->bytes; at++) {
        if (got[at] == piece->after[at]) {
            first = written++ == 0 ? at : first;
            end = at + 1;
        } else if ((got[at] ^ piece->after[at]) != UINT8_MAX ||
                   piece->before[at] != piece->after[at]) {
            return NULL;
        }
    }
    if (written == 0)
        return NULL;
    if (written == end - first && first % size == 0 && end % size == 0)
        return JB_CLONE(arena, &((jb_overwriting){first, end}));
    uint8_t *start = jb_arena_alloc(arena, piece->bytes, 1);
    for (size_t at = 0; at < piece->bytes; at++)
        start[at] = (uint8_t)~got[at];
    return JB_CLONE(arena, &((jb_overwriting){.start = start}));
}

static bool is_still_flipped(const jb_piece *piece, const uint8_t *got)
{
    for (size_t at = 0; at < piece->bytes; at++)
        if ((got[at] ^ piece->after[at]) != UINT8_MAX)
            return false;
    return true;
}

// No other piece may have felt the flip, or the kernel reads this one.
static bool judge_flip(const jb_replayer *replayer, const jb_layout *layout,
                       const jb_replayed *replay, jb_piece *flipped)
{
    jb_overwriting *found = NULL;
    bool is_unread = true, is_untouched = false;
    JB_EACH (each, layout->pieces) {
        const jb_piece *piece = *each;
        jb_bytes file;
        const uint8_t *got;
        if (piece->is_const)
            continue;
        if (!jb_replay_output(replayer, replay, piece, &file, &got))
            return false;
        if (piece == flipped) {
            found = find_overwriting(replayer->arena, piece, got);
            is_untouched = !piece->is_changed && is_still_flipped(piece, got);
        } else
            is_unread &= are_equal(piece, got, piece->after) ||
                         (piece->near_as && is_near_as(piece->near_as, piece, got));
        jb_file_unmap(file);
    }
    flipped->overwriting = is_unread ? found : NULL;
    flipped->is_unused = is_unread && is_untouched;
    return true;
}

// A sum that is only near anyway would swallow a small start, but not a NaN.
static bool save_flipped(const jb_replayer *replayer, const jb_piece *piece)
{
    jb_arena arena = {0};
    jb_text unused = {.arena = &arena};
    uint8_t *flipped = jb_arena_alloc(&arena, piece->bytes, 1);
    for (size_t at = 0; at < piece->bytes; at++)
        flipped[at] = piece->is_unsteady ? UINT8_MAX : (uint8_t)~piece->after[at];
    bool ok =
        jb_array_save(&(jb_buffer_writer){&unused, replayer->folder, .error = replayer->error},
                      jb_string_printf(&arena, "%s.flipped", piece->name),
                      jb_piece_element(piece, JB_TYPING_NONE), (jb_bytes){flipped, piece->bytes});
    jb_arena_free(&arena);
    return ok;
}

typedef JB_LIST(jb_piece *) pieces;

// Those that the launch changed come first. Each flip saves all that may be written, hence the
// limit.
static pieces choose_flips(jb_arena *arena, const jb_layout *layout)
{
    const double most_bytes = 4e9;
    double bytes = 1;
    pieces chosen = {0};
    JB_EACH (piece, layout->pieces)
        bytes += (*piece)->is_const ? 0 : (double)(*piece)->bytes;
    size_t most = (size_t)fmax(FEWEST_FLIPS, fmin(MOST_FLIPS, most_bytes / bytes));
    for (int changed = 1; changed >= 0; changed--)
        JB_EACH (piece, layout->pieces)
            if ((*piece)->is_changed == changed && !(*piece)->is_const && !(*piece)->is_data &&
                chosen.count < most)
                JB_PUSH(arena, chosen, *piece);
    return chosen;
}

// Leaving data out is worth the risk only for a library's workspace or a stale pointer's tensor:
// much of it, with no type.
static void keep_what_may_matter(const jb_layout *layout)
{
    enum { MUCH = 1 << 16 };
    bool has_output = false;
    JB_EACH (piece, layout->pieces)
        has_output |= (*piece)->is_changed || (*piece)->overwriting;
    JB_EACH (piece, layout->pieces)
        (*piece)->is_unused &=
            has_output && !(*piece)->element.type && (*piece)->bytes >= MUCH && !(*piece)->variable;
}

bool jb_trial_of_outputs(const jb_replayer *replayer, jb_layout *layout)
{
    jb_arena *arena = replayer->arena;
    pieces flips = choose_flips(arena, layout);
    jb_text variants = {.arena = arena};
    jb_replays replays;
    if (flips.count == 0)
        return true;
    for (size_t i = 0; i < flips.count; i++) {
        const char *name = flips.items[i]->name;
        add_variant(&variants, layout, i,
                    jb_string_printf(arena, ", args: [{name: %s, init: {file: %s.flipped.npy}}]",
                                     name, name));
    }
    if (flips.count == 1)
        add_variant(&variants, layout, 1, "");
    if (!jb_replay_prepare(replayer, layout, (jb_spec_order){.variants = variants.data}))
        return false;
    JB_EACH (piece, flips)
        if (!save_flipped(replayer, *piece))
            return false;
    if (!jb_replay_run(replayer, true, &replays))
        return false;
    for (size_t i = 0; i < flips.count && i < replays.count; i++)
        if (replays.items[i].status == JB_STATUS_OK &&
            !judge_flip(replayer, layout, &replays.items[i], flips.items[i]))
            return false;
    keep_what_may_matter(layout);
    return true;
}
