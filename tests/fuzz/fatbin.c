// A user's file: its images, the search for a kernel in them, and all that is read from that one.
#include "fuzz.h"

#include "parity/side.h"

enum { LARGEST_UNPACKED = 1 << 22 }; // keeps each input quick

// The image stands in for NVRTC's build, so that the search gets as far as it can.
static void look_up(jb_arena *arena, jb_holdings *holdings, const jb_image *image)
{
    jb_binary own = {0};
    jb_request request = {.arch = image->arch, .keep_ptx = true};
    jb_error error;
    if (!jb_image_unpack(arena, image, &own.image, &error))
        return;
    REQUIRE(own.image.size == image->part_size, image->arch.name);
    JB_PUSH(arena, request.kernels, "first");
    JB_PUSH(arena, own.kernels, (jb_kernel){.name = "first", .symbol = "first"});
    jb_side side = jb_side_from_file(arena, holdings, &request, &own);
    REQUIRE(!side.binary != !side.absence, image->arch.name);
    if (!side.binary)
        return;
    jb_build_identity(side.binary, &own, &request.arch);
    jb_device_code code = jb_build_code(arena, side.binary, &request.arch);
    jb_code_keeps_state(&code);
    // These go on nvcc's command line.
    jb_strings words = jb_settings_words(arena, side.flags);
    JB_EACH (word, words)
        REQUIRE(**word == '-' && !strpbrk(*word, " \t\n\"'`$\\,/;"), *word);
}

FUZZ(arena, input)
{
    enum { MOST_IMAGES = 4 };
    jb_holdings holdings;
    jb_images images = {0};
    jb_error error;
    jb_fatbin_list(arena, input, &images, &error);
    JB_EACH (image, images)
        if (image->size > LARGEST_UNPACKED)
            return;
    if (!jb_holdings_open(arena, "file", input, &holdings, &error)) {
        REQUIRE(error.code == JB_EXIT_USAGE, error.message);
        return;
    }
    for (size_t i = 0; i < holdings.images.count && i < MOST_IMAGES; i++)
        look_up(arena, &holdings, &holdings.images.items[i]);
}
