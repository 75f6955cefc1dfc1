#include "base/embedded.h"

#include <string.h>

const char *jb_embedded_text(const char *name)
{
    for (const jb_embedded_file *file = jb_embedded_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file->contents.data;
    return NULL;
}
