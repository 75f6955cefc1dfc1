// A .npy file, read as a buffer of each kind of type.
#include "fuzz.h"

#include "plan/data.h"

FUZZ(arena, input)
{
    jb_npy_header header;
    jb_error error;
    if (!jb_npy_parse(arena, input, &header, &error))
        return;
    REQUIRE(header.data_offset <= input.size && header.items >= 0, header.type.dtype);
    jb_data_file file = {.path = "fuzz.npy",
                         .offset = (int64_t)header.data_offset,
                         .size = (int64_t)(input.size - header.data_offset),
                         .npy = &header};
    // No such file exists, so a conversion fails before it writes.
    jb_inputs inputs = {.arena = arena, .copies = -1, .copies_path = "none"};
    const char *const names[] = {"f32", "float3", "c64", "bf16", "u8", "bool", "Particle"};
    for (size_t i = 0; i < JB_COUNT(names); i++) {
        jb_type type = jb_type_find(arena, names[i]);
        int64_t count = -1;
        const jb_data_file *fitted = &file;
        if (jb_data_file_fit(&inputs, &fitted, type, &count, (jb_place){0}, &error) && type.scalar)
            REQUIRE(count * (int64_t)jb_type_size(type) == fitted->size, names[i]);
    }
}
