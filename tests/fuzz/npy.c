// A .npy file, read as a buffer of each kind of type.
#include "fuzz.h"

#include "plan/inputs.h"

FUZZ(arena, input)
{
    jb_npy_header header;
    jb_error error;
    if (!jb_npy_parse(arena, input, &header, &error))
        return;
    REQUIRE(header.data_offset <= input.size && header.items >= 0, header.dtype);
    jb_data_file file = {.path = "fuzz.npy",
                         .offset = (int64_t)header.data_offset,
                         .size = (int64_t)(input.size - header.data_offset),
                         .npy = &header};
    const char *const names[] = {"f32", "float3", "c64", "bf16", "u8", "bool", "Particle"};
    for (size_t i = 0; i < JB_COUNT(names); i++) {
        jb_type type = jb_type_find(arena, names[i]);
        int64_t count = -1;
        if (jb_data_file_fit(&file, type, &count, (jb_place){0}, &error) && type.scalar)
            REQUIRE(count * (int64_t)jb_type_size(type) == file.size, names[i]);
    }
}
