#include "binary/instructions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

// The length of a register's name before its number; 0 if the word is no register.
static size_t register_length(const char *word, bool is_ptx)
{
    static const char *const sass[] = {"R", "UR", "P", "UP", "B"};
    size_t length = jb_name_length(word), letters = strcspn(word, DIGITS);
    if (letters >= length || letters + strspn(word + letters, DIGITS) != length)
        return 0;
    if (is_ptx) // whose special registers, such as %clock64, have longer names
        return letters <= 2 && !jb_string_starts(word, "pm") ? letters : 0;
    for (size_t i = 0; i < JB_COUNT(sass); i++)
        if (strlen(sass[i]) == letters && jb_string_starts(word, sass[i]))
            return letters;
    return 0;
}

const char *jb_without_register_numbers(jb_arena *arena, const char *listing)
{
    static const char slot[] = "c[0x4][", reuse[] = ".reuse";
    jb_text out = {.arena = arena};
    for (const char *at = listing; *at;) {
        size_t length = strspn(at, "0123456789abcdefx"), kept = length;
        int before = at > listing ? at[-1] : '\n';
        if (jb_string_starts(at, slot)) {
            kept = strlen(slot);
            length = strcspn(at + kept, "]\n") + kept;
        } else if (jb_string_starts(at, reuse)) {
            length = strlen(reuse);
            kept = 0;
        } else if (jb_is_name_start(*at)) {
            length = jb_name_length(at);
            size_t letters = before == '.' ? 0 : register_length(at, before == '%');
            kept = letters ? letters : length;
        } else if (length == 0) {
            length = kept = 1;
        }
        jb_text_append(&out, at, kept);
        at += length;
    }
    return jb_text_string(&out);
}

// PTX tells a load's memory and arithmetic's type by a later part: ld.global.nc.v4.f32, add.rn.f64.
static const char *name_ptx_opcode(jb_arena *arena, const char *word)
{
    static const char *const moves[] = {"ld", "st", NULL}, *const spaces[] = {"global", "shared",
                                                                              "local",  "const",
                                                                              "param",  NULL},
                             *const reals[] = {"f16", "f16x2", "bf16", "bf16x2",
                                               "f32", "f64",   NULL};
    jb_strings parts = jb_string_split(arena, word, '.');
    const char *name = parts.items[0];
    jb_strings telling =
        jb_strings_of(jb_strings_find(jb_strings_of(moves), name) >= 0 ? spaces : reals);
    JB_EACH (part, parts) {
        const char *plain = jb_string_slice(arena, *part, strcspn(*part, ":"));
        if (jb_strings_find(telling, plain) >= 0)
            return jb_string_printf(arena, "%s.%s", name, plain);
    }
    return name;
}

// ptxas also moves values through idle multipliers, which is no arithmetic of the user's.
static const char *name_sass_opcode(const char *word, const char *line)
{
    if (jb_string_starts(line, "IMAD.MOV") ||
        (strcmp(word, "HFMA2") == 0 && strstr(line, "-RZ, RZ")))
        return "MOV";
    return isupper((unsigned char)*word) && strcmp(word, "NOP") != 0 ? word : NULL;
}

// NULL for a label, a directive, the rest of a call, or padding.
static const char *read_opcode(jb_arena *arena, const char *line)
{
    bool is_sass = *line == ' ';
    line += strspn(line, "{ ");
    if (*line == '@')
        line += strcspn(line, " \n");
    line += strspn(line, " ");
    const char *word = jb_string_slice(arena, line, strcspn(line, is_sass ? ". ;\n" : " ;\n"));
    if (is_sass)
        return name_sass_opcode(word, jb_string_slice(arena, line, strcspn(line, "\n")));
    char after = line[strlen(word)];
    bool is_operation = islower((unsigned char)*word) && !strpbrk(word, ",(") &&
                        !jb_string_ends(word, ":") &&
                        (after == ' ' || after == ';' || jb_string_starts(word, "call")) &&
                        strcmp(word, "string") != 0 && !jb_string_starts(word, "symbol");
    return is_operation ? name_ptx_opcode(arena, word) : NULL;
}

static int by_count(const void *a, const void *b)
{
    const jb_setting *left = a, *right = b;
    if (left->value.integer != right->value.integer)
        return left->value.integer < right->value.integer ? 1 : -1;
    return strcmp(left->name, right->name);
}

jb_settings jb_count_opcodes(jb_arena *arena, const char *listing)
{
    jb_arena scratch = {0};
    jb_settings counts = {0};
    for (const char *line = listing; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *opcode = read_opcode(&scratch, line);
        size_t at = 0;
        while (opcode && at < counts.count && strcmp(counts.items[at].name, opcode) != 0)
            at++;
        if (opcode && at == counts.count)
            JB_PUSH(arena, counts, (jb_setting){jb_string_copy(arena, opcode), jb_value_int(1)});
        else if (opcode)
            counts.items[at].value.integer++;
    }
    if (counts.items)
        qsort(counts.items, counts.count, sizeof *counts.items, by_count);
    jb_arena_free(&scratch);
    return counts;
}

// The first that lists an opcode has it, or failing that its name before the dot, or its type.
static const struct kind {
    const char *name, *opcodes;
} kinds[] = {
    {"tensor", " HMMA IMMA DMMA BMMA QMMA OMMA HGMMA IGMMA QGMMA BGMMA UTCHMMA UTCIMMA UTCQMMA "
               "UTCOMMA mma wmma wgmma tcgen05 "},
    {"special", " MUFU sin cos ex2 lg2 tanh rcp rsqrt sqrt "},
    {"convert", " F2F F2I I2F I2I I2FP F2FP F2IP I2IP FRND cvt "},
    {"move", " MOV UMOV S2R S2UR CS2R R2UR P2R R2P LDC ULDC LDCU SEL USEL FSEL PRMT UPRMT mov selp "
             "prmt cvta ld.const ld.param st.param "},
    {"global_load",
     " LDG LD LDGSTS UTMALDG UBLKCP TEX TLD TLD4 SULD ld.global ld ldu cp tex suld "},
    {"global_store", " STG ST UTMASTG SUST st.global st sust "},
    {"shared", " LDS STS LDSM STSM ld.shared st.shared ldmatrix stmatrix "},
    {"local", " LDL STL ld.local st.local "},
    {"atomic", " ATOM ATOMG ATOMS RED REDG atom red "},
    {"warp", " SHFL VOTE VOTEU MATCH REDUX shfl vote match redux "},
    {"barrier",
     " BAR MEMBAR FENCE WARPSYNC SYNCS DEPBAR LDGDEPBAR ERRBAR bar barrier membar fence mbarrier "},
    {"control",
     " BRA BRX JMP JMX CALL RET EXIT BSSY BSYNC BREAK YIELD BPT LEPC bra brx call ret exit trap "},
    {"fp16", " HADD2 HMUL2 HFMA2 HSET2 HSETP2 HMNMX2 .f16 .f16x2 .bf16 .bf16x2 "},
    {"fp32", " FADD FMUL FFMA FADD2 FMUL2 FFMA2 FSET FSETP FMNMX FCHK FSWZADD .f32 "},
    {"fp64", " DADD DMUL DFMA DSETP .f64 "},
    {"integer",
     " IADD IADD3 UIADD3 VIADD IMAD UIMAD IMUL ISETP UISETP IABS IMNMX VIMNMX VIADDMNMX LEA ULEA "
     "LOP3 ULOP3 PLOP3 UPLOP3 SHF USHF SGXT BMSK BREV FLO POPC IDP add sub mul mad mul24 div rem "
     "abs neg min max setp and or xor not shl shr shf bfe bfi brev clz popc lop3 dp4a "},
    {"other", ""},
};

static size_t find_kind(const char *word)
{
    size_t at = 0;
    while (at + 1 < JB_COUNT(kinds) && !strstr(kinds[at].opcodes, word))
        at++;
    return at;
}

// A name such as `add` is integer only without a type, while `cvt` is a conversion with any.
static size_t kind_of(jb_arena *arena, const char *opcode)
{
    const char *dot = strchr(opcode, '.');
    size_t whole = find_kind(jb_string_printf(arena, " %s ", opcode));
    if (!dot || whole + 1 < JB_COUNT(kinds))
        return whole;
    size_t by_name = find_kind(jb_string_printf(arena, " %.*s ", (int)(dot - opcode), opcode)),
           by_type = find_kind(jb_string_printf(arena, " %s ", dot));
    return by_name < by_type ? by_name : by_type;
}

jb_settings jb_count_kinds(jb_arena *arena, jb_settings opcodes)
{
    jb_arena scratch = {0};
    int64_t sums[JB_COUNT(kinds)] = {0};
    jb_settings counts = {0};
    JB_EACH (opcode, opcodes)
        sums[kind_of(&scratch, opcode->name)] += opcode->value.integer;
    for (size_t i = 0; i < JB_COUNT(kinds); i++)
        if (sums[i] > 0)
            JB_PUSH(arena, counts, (jb_setting){kinds[i].name, jb_value_int(sums[i])});
    jb_arena_free(&scratch);
    return counts;
}

// "LDG.E.128", or "ld.global.nc.v4.f32".
static int access_bytes(jb_arena *arena, const char *operation)
{
    jb_strings parts =
        jb_string_split(arena, jb_string_slice(arena, operation, strcspn(operation, " \n")), '.');
    long lanes = 1, bits = 32;
    JB_EACH (part, parts) {
        const char *digits = *part + (**part && strchr("vbusf", **part));
        if (!*digits || digits[strspn(digits, DIGITS)])
            continue;
        *(**part == 'v' ? &lanes : &bits) = strtol(digits, NULL, 10);
    }
    return (int)(lanes * bits / 8);
}

int jb_widest_access(const char *listing, bool stores)
{
    const char *const starts[] = {stores ? "STG." : "LDG.", stores ? "st.global." : "ld.global."};
    jb_arena scratch = {0};
    int widest = 4;
    for (size_t i = 0; i < JB_COUNT(starts); i++) {
        for (const char *at = listing; (at = strstr(at, starts[i])); at++) {
            int bytes = access_bytes(&scratch, at);
            widest = bytes > widest ? bytes : widest;
        }
    }
    jb_arena_free(&scratch);
    return widest;
}
