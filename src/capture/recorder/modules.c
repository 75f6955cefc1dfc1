// The kernel's machine code and its module's variables. CUPTI shows a cubin only while it is being
// loaded, and does not say which module that is.
#include <elf.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/symbols.h"
#include "capture/recorder/recorder.h"

typedef struct jb_known_module {
    const char *path;
    jb_hash hash;
    CUmodule handle; // NULL if it is not known
} jb_known_module;

static _Thread_local jb_known_module *newest;

void jb_note_module(jb_recorder *recorder, const struct jb_loaded_module *module)
{
    jb_arena arena = {0};
    jb_error ignored; // a launch from it is refused for want of its code
    const char *name = jb_name_bare(&arena, recorder->order.kernel);
    if (module->cubin && memmem(module->cubin, module->bytes, name, strlen(name))) {
        jb_hash hash = jb_hash_of(module->cubin, module->bytes);
        const char *path = jb_path_join(&arena, recorder->folder, jb_hash_text(&arena, hash, 32));
        if (jb_file_exists(path) ||
            jb_file_write(path, (jb_bytes){module->cubin, module->bytes}, &ignored)) {
            jb_mutex_lock(&recorder->lock);
            newest = JB_NEW(&recorder->arena, jb_known_module);
            *newest = (jb_known_module){jb_string_copy(&recorder->arena, path), hash};
            JB_PUSH(&recorder->arena, recorder->modules, newest);
            jb_mutex_unlock(&recorder->lock);
        }
    }
    jb_arena_free(&arena);
}

bool jb_has_new_module(void)
{
    return newest;
}

void jb_assign_new_module(jb_recorder *recorder, CUmodule module)
{
    jb_mutex_lock(&recorder->lock);
    newest->handle = module;
    jb_mutex_unlock(&recorder->lock);
    newest = NULL;
}

// The driver has taken the image, so its tables lie within it.
static jb_strings list_symbols(jb_arena *arena, jb_bytes image, bool functions)
{
    enum { CUDA_OBJECT = STT_LOPROC };
    const char *start = image.data;
    const Elf64_Ehdr *header = image.data;
    jb_strings names = {0};
    if (image.size < sizeof *header || memcmp(start, ELFMAG, SELFMAG) != 0)
        return names;
    const Elf64_Shdr *sections = (const void *)(start + header->e_shoff);
    size_t count = header->e_shnum ? header->e_shnum : sections->sh_size;
    for (const Elf64_Shdr *table = sections; table < sections + count; table++) {
        const Elf64_Sym *symbols = (const void *)(start + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_SYMTAB && i < table->sh_size / sizeof *symbols;
             i++) {
            int type = ELF64_ST_TYPE(symbols[i].st_info);
            const char *name = start + sections[table->sh_link].sh_offset + symbols[i].st_name;
            if (symbols[i].st_size > 0 &&
                (functions ? type == STT_FUNC
                           : (type == STT_OBJECT || type == CUDA_OBJECT) &&
                                 !jb_symbol_is_compilers(name)))
                JB_PUSH(arena, names, jb_string_copy(arena, name));
        }
    }
    return names;
}

typedef struct candidate {
    jb_known_module module;
    jb_strings variables;
} candidate;

typedef JB_LIST(candidate) candidates;

// Those that have the kernel, the latest last.
static candidates find_candidates(jb_take *take)
{
    jb_recorder *recorder = take->recorder;
    candidates all = {0}, found = {0};
    jb_mutex_lock(&recorder->lock);
    JB_EACH (module, recorder->modules)
        JB_PUSH(&take->arena, all, (candidate){**module});
    jb_mutex_unlock(&recorder->lock);
    JB_EACH (one, all) {
        jb_arena scratch = {0};
        jb_bytes image = {0};
        jb_error ignored;
        if (jb_file_map(one->module.path, &image, &ignored) &&
            jb_strings_find(list_symbols(&scratch, image, true), take->recording.symbol) >= 0)
            JB_PUSH(&take->arena, found,
                    (candidate){one->module, list_symbols(&take->arena, image, false)});
        jb_file_unmap(image);
        jb_arena_free(&scratch);
    }
    return found;
}

// The one that is known to be this module; else the only one that could be. NULL if there is none.
static const candidate *choose(candidates all, CUmodule module)
{
    const candidate *own = NULL, *unassigned = NULL;
    bool unassigned_differ = false, all_differ = false;
    JB_EACH (one, all) {
        own = one->module.handle == module ? one : own;
        all_differ |= !jb_hash_equal(one->module.hash, all.items->module.hash);
        if (one->module.handle)
            continue;
        unassigned_differ |=
            unassigned && !jb_hash_equal(one->module.hash, unassigned->module.hash);
        unassigned = one;
    }
    if (own || unassigned)
        return own || unassigned_differ ? own : unassigned;
    return all_differ ? NULL : all.items;
}

static bool find_module(jb_take *take, CUmodule *module)
{
    return JB_TAKE_CUDA(take, FuncGetModule, module, jb_function_of(take->driver, take->launched));
}

// The driver does not know the objects that lie in shared memory or among the parameters.
static bool add_variables(jb_take *take, CUmodule module, jb_strings symbols, bool are_fresh)
{
    JB_EACH (symbol, symbols) {
        CUdeviceptr address;
        size_t bytes;
        if (take->driver->ModuleGetGlobal(&address, &bytes, module, *symbol) == CUDA_SUCCESS &&
            !jb_take_add_block(take, (jb_recorded_block){address, bytes, .variable = *symbol,
                                                         .is_fresh = are_fresh}))
            return false;
    }
    take->has_variables = true;
    return true;
}

// A module that is not loaded yet is left to the launch: its variables have their first values.
bool jb_take_variables(jb_take *take)
{
    candidates all = find_candidates(take);
    bool may_have_some = false;
    CUmodule module;
    JB_EACH (one, all)
        may_have_some |= one->variables.count > 0;
    if (!may_have_some)
        return true;
    if (!find_module(take, &module))
        return false;
    const candidate *own = choose(all, module);
    return !own || add_variables(take, module, own->variables, false);
}

bool jb_take_module(jb_take *take)
{
    CUmodule module;
    if (!find_module(take, &module))
        return false;
    candidates all = find_candidates(take);
    const candidate *own = choose(all, module);
    if (!own)
        return JB_TAKE_REFUSE(take, all.count
                                        ? "several of the program's modules have a kernel of that "
                                          "name, and the driver did not show which this is"
                                        : "the driver did not show its machine code");
    const char *path =
        jb_recording_path(&take->arena, take->recorder->folder, take->match, "cubin");
    return (symlink(own->module.path, path) == 0 ||
            JB_TAKE_REFUSE(take, "cannot make %s: %s", path, strerror(errno))) &&
           (take->has_variables || add_variables(take, module, own->variables, true));
}
