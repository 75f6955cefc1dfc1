#include "explain/causes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KINDS_NAMED = 3 };

typedef struct change {
    const char *name, *evidence;
    double size;
} change;

typedef JB_LIST(change) changes;

static int largest_first(const void *a, const void *b)
{
    const change *left = a, *right = b;
    if (left->size != right->size)
        return left->size < right->size ? 1 : -1;
    return strcmp(left->name, right->name);
}

static void sort(changes *list)
{
    if (list->items)
        qsort(list->items, list->count, sizeof *list->items, largest_first);
}

static int64_t count_of(jb_settings counts, const char *name)
{
    jb_value count = jb_settings_get(counts, name);
    return count.kind == JB_VALUE_INT ? count.integer : 0;
}

static int64_t total_of(jb_settings counts)
{
    int64_t total = 0;
    JB_EACH (count, counts)
        total += count->value.integer;
    return total;
}

// "fp32 48 against 12, control 9 against 3"; "" if none differs.
static const char *describe_kinds(jb_arena *arena, jb_settings ours, jb_settings theirs)
{
    jb_strings names = {0};
    changes found = {0};
    JB_EACH (kind, ours)
        JB_PUSH(arena, names, kind->name);
    JB_EACH (kind, theirs)
        jb_strings_add_once(arena, &names, kind->name);
    JB_EACH (name, names) {
        int64_t own = count_of(ours, *name), other = count_of(theirs, *name);
        if (own != other)
            JB_PUSH(arena, found,
                    (change){*name,
                             jb_string_printf(arena, "%s %" PRId64 " against %" PRId64, *name, own,
                                              other),
                             (double)llabs(own - other)});
    }
    sort(&found);
    jb_text text = {.arena = arena};
    for (size_t i = 0; i < found.count && i < MOST_KINDS_NAMED; i++) {
        jb_text_separate(&text, ", ");
        jb_text_add(&text, found.items[i].evidence);
    }
    return jb_text_string(&text);
}

// Its size is the share of the larger figure that the smaller lacks.
static change compare(jb_arena *arena, const char *name, const char *unit, int64_t own,
                      int64_t other)
{
    bool known = own >= 0 && other >= 0 && own != other;
    return (change){name,
                    jb_string_printf(arena, "%" PRId64 " %s against %" PRId64, own, unit, other),
                    known ? (double)llabs(own - other) / (double)(own > other ? own : other) : 0};
}

void jb_causes_of_code(jb_arena *arena, const jb_result *point, const jb_result *other)
{
    const jb_build_record *ours = point->build, *theirs = other->build;
    jb_explain_record *record = point->explain;
    int64_t own = total_of(record->kinds), their_total = total_of(other->explain->kinds);
    const char *kinds = describe_kinds(arena, record->kinds, other->explain->kinds);
    change instructions =
        compare(arena, own > their_total ? "more_instructions" : "fewer_instructions",
                "instructions", own, their_total);
    if (own == their_total && *kinds)
        instructions = (change){"other_instructions", instructions.evidence, 1 / (double)own};
    instructions.evidence = jb_string_printf(arena, "%s: %s", instructions.evidence, kinds);
    change spills =
               compare(arena, "spills", "bytes spilled", ours->spill_bytes, theirs->spill_bytes),
           stack =
               compare(arena, "stack", "bytes of stack", ours->stack_bytes, theirs->stack_bytes);
    change all[] = {
        spills.size > 0 ? spills : stack, // spills are on the stack
        instructions,
        compare(arena, "registers", "registers", ours->registers, theirs->registers),
        compare(arena, "shared_memory", "bytes of static shared memory", ours->shared_bytes,
                theirs->shared_bytes),
    };
    changes found = {all, JB_COUNT(all), 0};
    sort(&found);
    JB_EACH (one, found)
        if (one->size > 0)
            JB_PUSH(arena, record->causes, (jb_cause_record){one->name, one->evidence});
}
