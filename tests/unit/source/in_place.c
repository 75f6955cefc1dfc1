// Overwrites a source and its own headers with their prepared text, for nvcc to compile:
// prepare_in_place FILE.cu TOOLKIT_INCLUDE_FOLDER
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "plan/inputs.h"
#include "source/prepare.h"

static bool overwrite(const char *path, const char *text, jb_error *error)
{
    return jb_file_write(path, (jb_bytes){text, strlen(text)}, error);
}

static bool prepare(jb_arena *arena, const char *path, const char *toolkit, jb_error *error)
{
    const jb_source *source;
    if (!jb_inputs_source(&(jb_inputs){arena}, path, (jb_place){0}, &source, error))
        return false;
    jb_prepare_input input = {
        .text = source->text, .path = path, .folder = source->folder, .keep_includes = true};
    JB_PUSH(arena, input.toolkit_folders, toolkit);
    jb_device_code prepared = jb_prepare(arena, &input);
    JB_EACH (header, prepared.headers)
        if (!overwrite(header->name, header->text, error))
            return false;
    return overwrite(path, prepared.text, error);
}

int main(int count, char **arguments)
{
    jb_arena arena = {0};
    jb_error error = {.message = "usage: prepare_in_place FILE.cu TOOLKIT_INCLUDE_FOLDER"};
    bool ok = count == 3 && prepare(&arena, arguments[1], arguments[2], &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    jb_arena_free(&arena);
    return !ok;
}
