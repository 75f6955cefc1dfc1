#include "parity/reading.h"

#include "base/code.h"
#include "parity/branches.h"
#include "parity/settings.h"
#include "parity/statements.h"

enum { MOST_STEERED = 24 }; // bounds the builds that one source can cost

typedef struct inquiry {
    jb_arena *arena;
    jb_pool *pool;
    const jb_toolkit *toolkit;
    jb_request nvrtc, nvcc; // for PTX, which is all that the front ends make
    const jb_binary *own;
    jb_branches branches;
    const jb_branch_answer *own_answers, *nvcc_answers;
    bool *noted;            // for each #if: it is known to be deliberate
    jb_line_ranges excused; // deliberate branches that nvcc cannot be made to take
    jb_reading *reading;
    jb_error *error;
} inquiry;

#define SAY(self, list, ...)                                                                       \
    JB_PUSH((self)->arena, (self)->reading->list,                                                  \
            jb_string_printable((self)->arena, jb_string_printf((self)->arena, __VA_ARGS__)))

static jb_request with_flags(jb_arena *arena, jb_request request, const char *const *words)
{
    request.flags.capacity = request.flags.count;
    for (; *words; words++)
        JB_PUSH(arena, request.flags, *words);
    return request;
}

static bool build(inquiry *self, const jb_request *request, const jb_binary **binary)
{
    return jb_pool_wait(self->pool, jb_pool_submit(self->pool, request), binary, self->error);
}

static bool build_steered(inquiry *self, jb_request request, bool marked, const jb_binary **binary)
{
    return jb_branches_request(&self->branches, marked, &request, self->error) &&
           build(self, &request, binary);
}

// Zero if it does not compile.
static bool steered_code(inquiry *self, jb_request request, jb_hash *code)
{
    const jb_binary *binary;
    if (!build_steered(self, request, false, &binary))
        return false;
    *code = jb_build_identity(binary, self->own, &request.arch);
    return true;
}

// NVRTC gives shared memory 64-bit addresses and nvcc 32-bit ones, unless its front end is told
// otherwise. One that does not know this option just gives no proof.
static bool prove_same(inquiry *self, bool *proven)
{
    jb_hash code;
    if (!steered_code(
            self,
            with_flags(self->arena, self->nvcc, (const char *[]){"-Xcicc=--sharedmem32=0", NULL}),
            &code))
        return false;
    *proven = jb_hash_equal(code, jb_build_identity(self->own, self->own, &self->nvrtc.arch));
    return true;
}

// The answers are NULL if it does not compile.
static bool ask(inquiry *self, jb_request request, const jb_branch_answer **answers)
{
    const jb_binary *binary;
    if (!build_steered(self, request, true, &binary))
        return false;
    *answers = binary->outcome == JB_BUILD_OK
                   ? jb_branches_answers(&self->branches, binary->image.data)
                   : NULL;
    return true;
}

typedef JB_LIST(size_t) positions;

// The branches of one #if that only one compiler took, if both came to it.
static positions list_disputed(inquiry *self, size_t group)
{
    positions disputed = {0};
    const jb_branch *all = self->branches.list.items;
    if (all[group].group != group || !self->own_answers[group].reached ||
        !self->nvcc_answers[group].reached)
        return disputed;
    for (size_t i = group; i < self->branches.list.count && all[i].text == all[group].text &&
                           all[i].line <= all[group].last_line;
         i++)
        if (all[i].group == group && self->own_answers[i].taken != self->nvcc_answers[i].taken)
            JB_PUSH(self->arena, disputed, i);
    return disputed;
}

static void follow_nvrtc(inquiry *self, positions disputed)
{
    JB_EACH (at, disputed)
        self->branches.list.items[*at].steering =
            self->own_answers[*at].taken ? JB_STEERED_IN : JB_STEERED_PAST;
}

static void restore(inquiry *self, positions disputed)
{
    JB_EACH (at, disputed)
        self->branches.list.items[*at].steering = JB_AS_WRITTEN;
}

static const jb_branch *find_deliberate(const inquiry *self, positions disputed)
{
    JB_EACH (at, disputed)
        if (jb_code_mentions(self->branches.list.items[*at].test, "__CUDACC_RTC__"))
            return &self->branches.list.items[*at];
    return NULL;
}

// nvcc is made to go NVRTC's way at each test of __CUDACC_RTC__, so that such a test hides no other
// difference. That can bring it to further tests, so the search starts again.
static bool set_deliberate_aside(inquiry *self)
{
    jb_strings places = {0};
    for (size_t next = 0; next < self->branches.list.count;) {
        size_t group = next++;
        positions disputed = list_disputed(self, group);
        const jb_branch *test = find_deliberate(self, disputed),
                        *opening = &self->branches.list.items[group];
        const jb_branch_answer *answers = NULL;
        if (!test || self->noted[group])
            continue;
        self->noted[group] = true;
        JB_PUSH(self->arena, places,
                jb_string_printf(self->arena, "%s:%d", test->file, test->line));
        follow_nvrtc(self, disputed);
        if (places.count <= MOST_STEERED && !ask(self, self->nvcc, &answers))
            return false;
        if (answers) {
            self->nvcc_answers = answers;
            next = 0;
            continue;
        }
        restore(self, disputed);
        JB_PUSH(self->arena, self->excused,
                (jb_line_range){opening->file, opening->line, opening->last_line});
    }
    if (places.count > 0)
        SAY(self, notes,
            "The source tests __CUDACC_RTC__, and so means the compilers to differ, at %.600s.",
            jb_strings_join(self->arena, places, ", "));
    return true;
}

static void blame(inquiry *self, positions disputed)
{
    const jb_branch *branch = &self->branches.list.items[disputed.items[0]];
    bool by_nvrtc = self->own_answers[disputed.items[0]].taken;
    SAY(self, differences, "%s:%d: %s takes '%.200s' and %s does not, and the code differs for it.",
        branch->file, branch->line, by_nvrtc ? "NVRTC" : "nvcc", branch->test,
        by_nvrtc ? "nvcc" : "NVRTC");
}

// A branch is blamed if nvcc's code changes when it goes NVRTC's way there: alone, or else with
// all the others.
static bool blame_branches(inquiry *self)
{
    JB_LIST(positions) suspects = {0};
    jb_hash usual, code;
    for (size_t group = 0; group < self->branches.list.count; group++) {
        positions disputed = list_disputed(self, group);
        if (disputed.count > 0 && !self->noted[group])
            JB_PUSH(self->arena, suspects, disputed);
    }
    if (suspects.count == 0)
        return true;
    if (!steered_code(self, self->nvcc, &usual))
        return false;
    JB_EACH (suspect, suspects)
        follow_nvrtc(self, *suspect);
    if (!steered_code(self, self->nvcc, &code))
        return false;
    JB_EACH (suspect, suspects)
        restore(self, *suspect);
    if (jb_hash_equal(code, usual))
        return true;
    bool matter_together = !jb_hash_equal(code, (jb_hash){0});
    for (size_t i = 0; i < suspects.count && i < MOST_STEERED; i++) {
        follow_nvrtc(self, suspects.items[i]);
        if (!steered_code(self, self->nvcc, &code))
            return false;
        restore(self, suspects.items[i]);
        if (!jb_hash_equal(code, usual) && !jb_hash_equal(code, (jb_hash){0}))
            blame(self, suspects.items[i]);
    }
    if (matter_together && self->reading->differences.count == 0)
        JB_EACH (suspect, suspects)
            blame(self, *suspect);
    return true;
}

static bool compare_branches(inquiry *self)
{
    if (self->branches.list.count == 0)
        return true;
    self->noted = JB_NEW_ARRAY(self->arena, bool, self->branches.list.count);
    if (!ask(self, self->nvrtc, &self->own_answers) || !ask(self, self->nvcc, &self->nvcc_answers))
        return false;
    if (self->own_answers && self->nvcc_answers)
        return set_deliberate_aside(self) && blame_branches(self);
    self->reading->obstacle = "the compilers did not tell which branches of #if they take";
    return true;
}

// Without optimisation each statement is on its own, so types, constants and overloads show.
static bool compare_statements(inquiry *self)
{
    static const char *const debug[] = {"-G", NULL};
    jb_request own_request = self->nvrtc, nvcc_request = self->nvcc;
    const jb_binary *ours, *theirs;
    if (jb_strings_find(own_request.flags, *debug) < 0)
        own_request = with_flags(self->arena, own_request, debug);
    if (jb_strings_find(nvcc_request.flags, *debug) < 0)
        nvcc_request = with_flags(self->arena, nvcc_request, debug);
    jb_pool_submit(self->pool, &own_request);
    if (!build_steered(self, nvcc_request, false, &theirs) || !build(self, &own_request, &ours))
        return false;
    const char *difference = NULL;
    if (ours->outcome != JB_BUILD_OK || theirs->outcome != JB_BUILD_OK)
        self->reading->obstacle = "it does not compile with -G";
    else if (!jb_statements_compare(self->arena, self->toolkit, &self->nvrtc, ours, theirs,
                                    self->excused, &difference))
        self->reading->obstacle = "the compilers' output names no line of the source";
    else if (difference)
        SAY(self, differences, "%s", difference);
    else
        SAY(self, notes,
            "Both compilers read each line of the source alike. They differ in their own libraries "
            "or in how they optimise.");
    return true;
}

// From the strongest proof to the weakest.
static bool inquire(inquiry *self)
{
    const jb_reading *reading = self->reading;
    bool proven;
    if (!build(self, &self->nvrtc, &self->own))
        return false;
    if (self->own->outcome != JB_BUILD_OK) {
        self->reading->obstacle = "NVRTC gives no PTX for it";
        return true;
    }
    if (!prove_same(self, &proven))
        return false;
    if (proven) {
        SAY(self, notes,
            "The compilers themselves differ on this kernel, and only in addresses: with NVRTC's "
            "64-bit shared addresses, nvcc gives NVRTC's PTX.");
        return true;
    }
    if (!compare_branches(self))
        return false;
    return reading->differences.count > 0 || reading->obstacle || compare_statements(self);
}

bool jb_reading_compare(const jb_readers *readers, jb_reading *reading, jb_error *error)
{
    jb_arena *arena = readers->arena;
    jb_request base = *readers->request;
    base.arch = jb_arch_make(base.arch.capability, base.arch.suffix, true);
    base.keep_ptx = false;
    inquiry self = {arena, readers->pool,      readers->toolkit, base,
                    base,  .reading = reading, .error = error};
    self.nvcc.compiler = JB_COMPILER_NVCC;
    self.nvcc.untouched = false;
    self.nvcc.flags = jb_settings_words(arena, readers->nvcc_flags);
    self.nvcc.flags_folder = NULL;
    self.branches = jb_branches_open(arena, &self.nvrtc);
    *reading = (jb_reading){0};
    bool ok = inquire(&self);
    jb_branches_close(&self.branches);
    return ok;
}
