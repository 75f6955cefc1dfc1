#include "binary/footprint.h"

#include <string.h>

#include "binary/symbols.h"

enum {
    USER_BANK = 3,    // of __constant__ variables
    ADDRESS_BANK = 4, // a slot for the address of each global and of each external function
    SLOT_SIZE = 8,
    FIRST_DECODED = 70, // the capabilities whose instructions read_operand knows
    LAST_DECODED = 129,
};

typedef struct walk {
    jb_arena arena;
    const jb_cubin *cubin;
    const jb_section *constants;
    jb_relocations slots;
    JB_LIST(const Elf64_Sym *) queue;     // functions and variables, in the order first reached
    size_t *section_turns, *symbol_turns; // each one's place in the queue, from 1
    jb_footprint found;
} walk;

static bool is_global(const jb_section *home)
{
    return jb_string_starts(home->name, ".nv.global");
}

bool jb_elf_symbol_is_variable(const jb_cubin *cubin, const Elf64_Sym *symbol)
{
    const jb_section *home = jb_elf_symbol_home(cubin, symbol);
    return home && symbol->st_size > 0 &&
           (is_global(home) || strcmp(home->name, ".nv.constant3") == 0);
}

static void add_number(walk *self, uint64_t number)
{
    jb_hash_add(&self->found.hash, &number, sizeof number);
}

static const char *plain_name(walk *self, const Elf64_Sym *symbol)
{
    return jb_symbol_plain(&self->arena, jb_elf_symbol_name(self->cubin, symbol));
}

// What is defined here stands for its place in the queue, and anything else for its name.
static void refer_to(walk *self, const Elf64_Sym *symbol)
{
    size_t *turn = &self->symbol_turns[symbol - self->cubin->symbols.items];
    if (jb_elf_symbol_is_function(self->cubin, symbol)) {
        turn = &self->section_turns[symbol->st_shndx];
        add_number(self, symbol->st_value);
    } else if (!jb_elf_symbol_is_variable(self->cubin, symbol)) {
        jb_hash_add_string(&self->found.hash, plain_name(self, symbol));
        add_number(self, symbol->st_size);
        return;
    }
    if (!*turn) {
        JB_PUSH(&self->arena, self->queue, symbol);
        *turn = self->queue.count;
    }
    add_number(self, *turn);
}

// Those of the relocations that patch `size` bytes from `start`.
static void follow(walk *self, jb_relocations relocations, uint64_t start, uint64_t size)
{
    JB_EACH (relocation, relocations) {
        if (relocation->r_offset < start || relocation->r_offset - start >= size)
            continue;
        add_number(self, relocation->r_offset - start);
        add_number(self, ELF64_R_TYPE(relocation->r_info));
        add_number(self, (uint64_t)relocation->r_addend);
        refer_to(self, &self->cubin->symbols.items[ELF64_R_SYM(relocation->r_info)]);
    }
}

static jb_relocations relocations_of(walk *self, const jb_section *section)
{
    return jb_section_relocations(&self->arena, self->cubin,
                                  (size_t)(section - self->cubin->sections.items));
}

// NVIDIA doesn't publish the encoding; these fields are as nvdisasm reads them.
typedef struct instruction {
    uint64_t low, high;
} instruction;

enum { OPCODE_LDC = 0xb82, OPCODE_LDCU = 0x7ac, NO_REGISTER = 255 };

static unsigned opcode_of(const instruction *one)
{
    return one->low & 0xfff;
}

static unsigned target_of(const instruction *one)
{
    return one->low >> 16 & 0xff;
}

static unsigned index_of(const instruction *one)
{
    return one->low >> 24 & 0xff;
}

typedef struct constant_operand {
    unsigned bank;
    uint64_t offset, offset_mask;
} constant_operand;

// Its c[bank][offset]; the bank is 0 if it has none.
static constant_operand read_operand(const instruction *one)
{
    enum { FORM_CONSTANT_THIRD = 3, FORM_CONSTANT_SECOND = 5, BANK_SHIFT = 54 };
    unsigned form = opcode_of(one) >> 9, shift = opcode_of(one) == OPCODE_LDCU ? 37 : 38;
    if (form != FORM_CONSTANT_SECOND && form != FORM_CONSTANT_THIRD)
        return (constant_operand){0};
    uint64_t mask = (UINT64_C(1) << BANK_SHIFT) - (UINT64_C(1) << shift);
    return (constant_operand){one->low >> BANK_SHIFT & 0x1f, (one->low & mask) >> shift, mask};
}

static bool follow_slot(walk *self, uint64_t offset)
{
    uint64_t start = offset - offset % SLOT_SIZE;
    JB_EACH (slot, self->slots) {
        if (slot->r_offset != start)
            continue;
        add_number(self, offset - start);
        follow(self, (jb_relocations){slot, 1, 0}, start, SLOT_SIZE);
        return true;
    }
    return false;
}

static bool follow_constant(walk *self, uint64_t offset)
{
    JB_EACH (symbol, self->cubin->symbols) {
        bool holds = offset >= symbol->st_value && offset - symbol->st_value < symbol->st_size;
        if (!holds || !self->constants ||
            jb_elf_symbol_home(self->cubin, symbol) != self->constants)
            continue;
        add_number(self, offset - symbol->st_value);
        refer_to(self, symbol);
        return true;
    }
    return false;
}

// A call out of the cubin loads its slot as MOV Rn, OFFSET and later LDC c[4][Rn].
static bool follow_indexed_slot(walk *self, instruction *first, instruction *load)
{
    enum { OPCODE_MOV_NUMBER = 0x802, FARTHEST = 256 };
    for (instruction *at = load; at > first && load - at < FARTHEST;) {
        at--;
        if (opcode_of(at) != OPCODE_MOV_NUMBER || target_of(at) != index_of(load))
            continue;
        if (!follow_slot(self, at->low >> 32))
            return false;
        at->low &= UINT32_MAX;
        return true;
    }
    return false;
}

// False if it may use any slot.
static bool follow_operand(walk *self, instruction *first, instruction *at)
{
    constant_operand operand = read_operand(at);
    if (operand.bank == ADDRESS_BANK && opcode_of(at) == OPCODE_LDC && index_of(at) != NO_REGISTER)
        return follow_indexed_slot(self, first, at);
    if ((operand.bank == ADDRESS_BANK && follow_slot(self, operand.offset)) ||
        (operand.bank == USER_BANK && follow_constant(self, operand.offset))) {
        add_number(self, (uint64_t)(at - first));
        at->low &= ~operand.offset_mask;
    }
    return true;
}

// Where a variable lies depends on the rest of the file, so its offset gives way to what is there.
static void add_instructions(walk *self, jb_bytes code)
{
    instruction *all = jb_arena_copy(&self->arena, code.data ? code.data : "", code.size);
    bool decoded =
             self->cubin->capability >= FIRST_DECODED && self->cubin->capability <= LAST_DECODED,
         followed = decoded;
    for (size_t i = 0; decoded && i < code.size / sizeof *all; i++)
        followed &= follow_operand(self, all, &all[i]);
    if (!followed)
        follow(self, self->slots, 0, UINT64_MAX);
    jb_hash_add(&self->found.instructions, all, code.size);
}

// A kind that is not known counts, so that a new launch attribute cannot go unseen.
static void add_attributes(walk *self, jb_bytes rest)
{
    static const unsigned char left_out[] = {
        // These hold positions in the symbol table.
        JB_ATTRIBUTE_PARAMETER_BANK, JB_ATTRIBUTE_EXTERNS,
        // These tell how the code was made, not how it runs.
        JB_ATTRIBUTE_REGISTER_LIMIT, JB_ATTRIBUTE_API_VERSION, JB_ATTRIBUTE_ISA_VERSION,
        JB_ATTRIBUTE_LANGUAGE, JB_ATTRIBUTE_UNNAMED,
        // This follows from the instructions, and only some versions write it.
        JB_ATTRIBUTE_EXITS_EARLY};
    jb_hash sum = {0}; // since the linker changes their order
    for (jb_attribute attribute; jb_attribute_next(&rest, &attribute);) {
        if (memchr(left_out, attribute.kind, sizeof left_out))
            continue;
        jb_hash one = jb_hash_of(attribute.value.data, attribute.value.size);
        jb_hash_add_int(&one, attribute.kind);
        sum = (jb_hash){sum.low + one.low, sum.high + one.high};
    }
    jb_hash_add_hash(&self->found.attributes, sum);
}

static void add_function(walk *self, const Elf64_Sym *symbol)
{
    const jb_section *text = jb_elf_symbol_home(self->cubin, symbol);
    self->found.code_bytes += (int64_t)text->contents.size;
    add_instructions(self, text->contents);
    follow(self, relocations_of(self, text), 0, UINT64_MAX);
    JB_EACH (owned, self->cubin->sections) {
        if (owned->header.sh_info != symbol->st_shndx)
            continue;
        // Bank 0 holds only room for the parameters.
        if (jb_string_starts(owned->name, ".nv.constant") &&
            !jb_string_starts(owned->name, ".nv.constant0")) {
            jb_hash_add(&self->found.hash, owned->contents.data, owned->contents.size);
            follow(self, relocations_of(self, owned), 0, UINT64_MAX);
        } else if (jb_string_starts(owned->name, ".nv.info.")) {
            add_attributes(self, owned->contents);
        }
    }
}

static jb_bytes initial_value(const jb_section *home, const Elf64_Sym *symbol)
{
    jb_bytes all = home->contents, value = {"", 0};
    if (symbol->st_value < all.size && symbol->st_size <= all.size - symbol->st_value)
        value = (jb_bytes){(const char *)all.data + symbol->st_value, symbol->st_size};
    while (value.size > 0 && !((const char *)value.data)[value.size - 1])
        value.size--;
    return value;
}

static void add_variable(walk *self, const Elf64_Sym *symbol)
{
    const jb_section *home = jb_elf_symbol_home(self->cubin, symbol);
    const char *name = jb_elf_symbol_name(self->cubin, symbol);
    jb_bytes value = initial_value(home, symbol);
    if (jb_symbol_is_compilers(name)) {
        value = jb_literal_without_folder(value);
    } else {
        self->found.has_globals |= is_global(home);
        jb_hash_add_string(&self->found.hash, plain_name(self, symbol));
        add_number(self, symbol->st_size);
        add_number(self, symbol->st_other); // which marks a __managed__ one
    }
    jb_hash_add(&self->found.hash, value.data, value.size);
    follow(self, relocations_of(self, home), symbol->st_value, symbol->st_size);
}

jb_footprint jb_footprint_of(const jb_cubin *cubin, const Elf64_Sym *symbol)
{
    walk self = {.cubin = cubin, .constants = jb_section_find(cubin, ".nv.constant3", "")};
    const jb_section *addresses = jb_section_find(cubin, ".nv.constant4", "");
    if (addresses)
        self.slots = relocations_of(&self, addresses);
    self.section_turns = JB_NEW_ARRAY(&self.arena, size_t, cubin->sections.count);
    self.symbol_turns = JB_NEW_ARRAY(&self.arena, size_t, cubin->symbols.count);
    refer_to(&self, symbol);
    for (size_t i = 0; i < self.queue.count; i++) {
        if (jb_elf_symbol_is_function(cubin, self.queue.items[i]))
            add_function(&self, self.queue.items[i]);
        else
            add_variable(&self, self.queue.items[i]);
    }
    jb_hash_add_hash(&self.found.hash, self.found.instructions);
    jb_hash_add_hash(&self.found.hash, self.found.attributes);
    jb_arena_free(&self.arena);
    return self.found;
}
