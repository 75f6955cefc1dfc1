#include "parity/cause.h"

#include <string.h>

typedef JB_LIST(jb_flags) flag_lists;

static jb_build *submit(const jb_inquiry *inquiry, jb_flags flags)
{
    return jb_submit_variation(inquiry->pool, inquiry->request, inquiry->compiler, flags);
}

// The code is zero if it doesn't compile with these flags.
static bool code_with(const jb_inquiry *inquiry, jb_flags flags, jb_hash *code, jb_error *error)
{
    const jb_binary *binary;
    if (!jb_pool_wait(inquiry->pool, submit(inquiry, flags), &binary, error))
        return false;
    *code = jb_build_identity(binary, inquiry->own, &inquiry->request->arch);
    return true;
}

// The position of the first list that gives `target`, or -1. They compile side by side.
static bool first_giving(const jb_inquiry *inquiry, flag_lists lists, jb_hash target, int *found,
                         jb_error *error)
{
    JB_EACH (flags, lists)
        submit(inquiry, *flags);
    *found = -1;
    for (size_t i = 0; i < lists.count && *found < 0; i++) {
        jb_hash code;
        if (!code_with(inquiry, lists.items[i], &code, error))
            return false;
        *found = jb_hash_equal(code, target) ? (int)i : -1;
    }
    return true;
}

// Every combination of the floating-point settings that the file doesn't record, for each of
// `lists`.
static flag_lists list_candidates(jb_arena *arena, const jb_side *side, flag_lists lists)
{
    // Fast math comes first since it changes the others' defaults, and so is tried last: where a
    // narrower flag gives the same code, that one is named.
    static const char *const choices[][3] = {{"-use_fast_math", "off", "on"},
                                             {"-ftz", "false", "true"},
                                             {"-prec-div", "true", "false"},
                                             {"-prec-sqrt", "true", "false"},
                                             {"-fmad", "true", "false"}};
    for (size_t i = 0; i < JB_COUNT(choices); i++) {
        if (jb_strings_find(side->recorded, choices[i][0]) >= 0)
            continue;
        flag_lists more = {0};
        JB_EACH (flags, lists)
            for (size_t value = 1; value <= 2; value++)
                JB_PUSH(arena, more,
                        jb_setting_change(arena, *flags, choices[i][0], choices[i][value]));
        lists = more;
    }
    return lists;
}

// The side's flags; and the same with NDEBUG the other way, if that changes the code.
static bool list_starts(const jb_inquiry *inquiry, flag_lists *starts, jb_error *error)
{
    jb_arena *arena = inquiry->arena;
    jb_flags given = inquiry->side->flags;
    bool defined = strcmp(jb_setting_value(arena, given, "-DNDEBUG"), "off") != 0;
    jb_flags other = jb_setting_change(arena, given, "-DNDEBUG", defined ? "off" : "on");
    jb_hash with_given, with_other;
    submit(inquiry, other);
    if (!code_with(inquiry, given, &with_given, error) ||
        !code_with(inquiry, other, &with_other, error))
        return false;
    JB_PUSH(arena, *starts, given);
    if (!jb_hash_equal(with_given, with_other))
        JB_PUSH(arena, *starts, other);
    return true;
}

// Those with the fewest changes are tried first.
static bool reproduce(const jb_inquiry *inquiry, jb_hash target, jb_cause *cause, jb_error *error)
{
    jb_arena *arena = inquiry->arena;
    flag_lists starts = {0};
    if (!list_starts(inquiry, &starts, error))
        return false;
    flag_lists all = list_candidates(arena, inquiry->side, starts);
    for (size_t changes = 0, tried = 0; tried < all.count && !cause->reproduced; changes++) {
        flag_lists round = {0};
        JB_EACH (flags, all)
            if (jb_settings_differing(arena, inquiry->side->flags, *flags).count == changes)
                JB_PUSH(arena, round, *flags);
        int found;
        if (!first_giving(inquiry, round, target, &found, error))
            return false;
        cause->reproduced = found >= 0;
        cause->flags = round.items && found >= 0 ? round.items[found] : cause->flags;
        tried += round.count;
    }
    return true;
}

static jb_strings without(jb_arena *arena, jb_strings keys, const char *dropped)
{
    jb_strings rest = {0};
    JB_EACH (key, keys)
        if (strcmp(*key, dropped) != 0)
            JB_PUSH(arena, rest, *key);
    return rest;
}

// Narrows the differing settings down to those that `target` needs: one alone if that will do,
// else all that cannot be left out.
static bool narrow(const jb_inquiry *inquiry, jb_flags own, jb_hash target, jb_cause *cause,
                   jb_error *error)
{
    jb_arena *arena = inquiry->arena;
    jb_strings all = cause->keys = jb_settings_differing(arena, own, cause->flags);
    flag_lists singles = {0};
    int found;
    if (all.count < 2)
        return true;
    JB_EACH (key, all)
        JB_PUSH(arena, singles,
                jb_settings_adopt(arena, own, cause->flags, (jb_strings){key, 1, 0}));
    if (!first_giving(inquiry, singles, target, &found, error))
        return false;
    if (found >= 0)
        cause->keys = (jb_strings){&all.items[found], 1, 0};
    for (size_t i = 0; i < all.count && cause->keys.count > 2; i++) {
        jb_strings rest = without(arena, cause->keys, all.items[i]);
        jb_hash code;
        if (!code_with(inquiry, jb_settings_adopt(arena, own, cause->flags, rest), &code, error))
            return false;
        cause->keys = jb_hash_equal(code, target) ? rest : cause->keys;
    }
    return true;
}

static bool search(const jb_inquiry *inquiry, jb_flags own, jb_hash with_own, jb_cause *cause,
                   jb_error *error)
{
    const jb_side *side = inquiry->side;
    jb_hash target = jb_build_identity(side->binary, inquiry->own, &inquiry->request->arch),
            with_known;
    cause->reproduced = jb_hash_equal(with_own, target);
    if (cause->reproduced)
        return true;
    if (!side->all_known && !reproduce(inquiry, target, cause, error))
        return false;
    if (cause->reproduced)
        return narrow(inquiry, own, target, cause, error);

    // Only flags that are known to differ can be blamed without reproducing the code.
    cause->flags = side->all_known
                       ? side->flags
                       : jb_settings_adopt(inquiry->arena, own, side->flags, side->recorded);
    if (!code_with(inquiry, cause->flags, &with_known, error))
        return false;
    cause->reproduced = jb_hash_equal(with_known, target);
    return jb_hash_equal(with_known, with_own) || jb_hash_equal(with_known, (jb_hash){0}) ||
           narrow(inquiry, own, with_known, cause, error);
}

// Each side takes the other's flags for these keys. Where both have one, nvcc's stands.
static void propose(jb_arena *arena, jb_strings keys, jb_cause *cause)
{
    cause->for_nvrtc = cause->for_nvcc = (jb_strings){0};
    JB_EACH (key, keys) {
        jb_strings *list =
            jb_setting_find(arena, cause->flags, *key) ? &cause->for_nvrtc : &cause->for_nvcc;
        JB_PUSH(arena, *list, *key);
    }
}

// A flag that does nothing now may matter once another is added, as -ftz=false does under fast
// math. Then the fix takes in every difference.
static bool find_fix(const jb_inquiry *inquiry, jb_flags own, jb_cause *cause, jb_error *error)
{
    jb_arena *arena = inquiry->arena;
    jb_strings all = jb_settings_differing(arena, own, cause->flags);
    jb_hash ours, theirs;
    propose(arena, cause->keys, cause);
    if (cause->for_nvcc.count == 0 || all.count == cause->keys.count)
        return true;
    if (!code_with(inquiry, jb_settings_adopt(arena, own, cause->flags, cause->for_nvrtc), &ours,
                   error) ||
        !code_with(inquiry, jb_settings_adopt(arena, cause->flags, own, cause->for_nvcc), &theirs,
                   error))
        return false;
    if (!jb_hash_equal(ours, theirs))
        propose(arena, all, cause);
    return true;
}

static bool compiles(const jb_inquiry *inquiry, jb_flags flags, bool *yes, jb_error *error)
{
    jb_hash code = {0};
    bool ok = code_with(inquiry, flags, &code, error);
    *yes = !jb_hash_equal(code, (jb_hash){0});
    return ok;
}

// nvcc may need some of its side's flags to compile at all, such as a folder or --extended-lambda.
static bool take_needed(const jb_inquiry *inquiry, jb_flags *own, jb_error *error)
{
    jb_arena *arena = inquiry->arena;
    jb_flags theirs = inquiry->side->flags;
    jb_strings all = jb_settings_differing(arena, *own, theirs), needed = all;
    bool works;
    if (!compiles(inquiry, *own, &works, error))
        return false;
    if (works)
        return true;
    if (!compiles(inquiry, theirs, &works, error))
        return false;
    if (!works)
        return true;
    JB_EACH (key, all) {
        jb_strings rest = without(arena, needed, *key);
        if (!compiles(inquiry, jb_settings_adopt(arena, *own, theirs, rest), &works, error))
            return false;
        needed = works ? rest : needed;
    }
    *own = jb_settings_adopt(arena, *own, theirs, needed);
    return true;
}

bool jb_cause_find(const jb_inquiry *given, jb_cause *cause, jb_error *error)
{
    // nvcc may not work at all without the host compiler that its side was given.
    static const char *const host_compiler[] = {"-ccbin", "-allow-unsupported-compiler", NULL};
    jb_inquiry inquiry = *given;
    const jb_request *request = inquiry.request;
    jb_flags own = jb_settings_adopt(
        inquiry.arena, jb_flags_read(inquiry.arena, request->flags, request->flags_folder),
        inquiry.side->flags, jb_strings_of(host_compiler));
    const jb_binary *rebuilt = NULL;
    if (inquiry.compiler == JB_COMPILER_NVCC) {
        submit(&inquiry, inquiry.side->flags);
        bool ran = take_needed(&inquiry, &own, error) &&
                   jb_pool_wait(inquiry.pool, submit(&inquiry, own), &rebuilt, error);
        if (!ran && error->code != JB_EXIT_MACHINE)
            return false;
        rebuilt = ran ? rebuilt : NULL;
    }
    bool has_nvcc = rebuilt && rebuilt->outcome == JB_BUILD_OK;
    inquiry.compiler = has_nvcc ? JB_COMPILER_NVCC : JB_COMPILER_NVRTC;
    jb_hash with_own =
        jb_build_identity(has_nvcc ? rebuilt : inquiry.own, inquiry.own, &request->arch);
    *cause = (jb_cause){.flags = inquiry.side->flags,
                        .compiler = inquiry.compiler,
                        .equal_flags = own,
                        .rebuilt = rebuilt};
    return search(&inquiry, own, with_own, cause, error) && find_fix(&inquiry, own, cause, error);
}
