#include "base/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

bool jb_library_open(const char *path, void **library, jb_error *error)
{
    *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    return *library || JB_FAIL(error, JB_EXIT_MACHINE, "%s", dlerror());
}

bool jb_library_bind(void *library, const jb_library_symbol *symbols, size_t count, void *table,
                     jb_error *error)
{
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address && !symbols[i].optional)
            return JB_FAIL(error, JB_EXIT_MACHINE, "%s has no %s", jb_library_path(library),
                           symbols[i].name);
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return true;
}

const char *jb_library_path(void *library)
{
    struct link_map *map;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "the library";
}
