#include "explain/listing.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "binary/instructions.h"
#include "binary/ptx.h"
#include "binary/sass.h"

static bool list_sass(jb_arena *arena, const char *nvdisasm, const jb_binary *binary, jb_text *all,
                      jb_error *error)
{
    jb_scratch folder;
    if (!jb_scratch_create(arena, &folder, error))
        return false;
    const char *path = jb_path_join(arena, folder.path, "code.cubin"),
               *arguments[] = {nvdisasm, "-c", path, NULL};
    jb_program_result result;
    bool ok =
        jb_file_write(path, binary->image, error) &&
        jb_program_run(arena, &(jb_program){.arguments = jb_strings_of(arguments)}, &result, error);
    jb_scratch_remove(&folder);
    for (size_t i = 0; ok && result.succeeded && i < binary->kernels.count; i++)
        jb_text_add(all, jb_sass_normalise(arena, result.output, binary->kernels.items[i].symbol));
    return ok;
}

bool jb_listing_make(jb_arena *arena, const jb_toolkit *toolkit, const jb_binary *binary,
                     bool is_ptx, jb_listing *listing, jb_error *error)
{
    jb_arena scratch = {0};
    jb_text sass = {.arena = &scratch}, ptx = {.arena = &scratch};
    const char *module = is_ptx ? binary->image.data : binary->ptx;
    bool ok = is_ptx || !toolkit->nvdisasm ||
              list_sass(&scratch, toolkit->nvdisasm, binary, &sass, error);
    for (size_t i = 0; module && i < binary->kernels.count; i++)
        jb_text_add(&ptx, jb_ptx_normalise(&scratch, module, binary->kernels.items[i].symbol));
    *listing = (jb_listing){sass.length ? jb_without_register_numbers(arena, sass.data) : NULL,
                            ptx.length ? jb_without_register_numbers(arena, ptx.data) : NULL};
    jb_arena_free(&scratch);
    return ok;
}
