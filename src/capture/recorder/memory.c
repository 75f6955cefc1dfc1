// Finds the memory that a launch can reach, by trying each aligned word as an address, and saves
// it.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "capture/recorder/recorder.h"

enum { CHUNK_BYTES = 16 << 20 };

bool jb_take_add_block(jb_take *take, jb_recorded_block block)
{
    const jb_recorded_block *last =
        take->recording.blocks.count ? JB_LAST(take->recording.blocks) : NULL;
    block.offset = last ? last->offset + last->bytes : 0;
    JB_PUSH(&take->arena, take->recording.blocks, block);
    return jb_take_count_bytes(take, block.bytes);
}

bool jb_take_count_bytes(jb_take *take, size_t bytes)
{
    take->total_bytes += bytes;
    return take->total_bytes <= (size_t)take->recorder->order.most_bytes ||
           JB_TAKE_REFUSE(take,
                          "it can reach %zu bytes or more, and the limit is %lld; --max-size sets "
                          "that",
                          take->total_bytes, (long long)take->recorder->order.most_bytes);
}

static bool is_known(const jb_take *take, uint64_t address)
{
    // The latest are the likeliest, in a table.
    for (size_t i = take->recording.blocks.count; i-- > 0;) {
        const jb_recorded_block *block = &take->recording.blocks.items[i];
        if (address - block->address < block->bytes)
            return true;
    }
    return false;
}

// Gives NULL for this GPU's memory, "" for none of CUDA's, and else what it is.
static bool classify(jb_take *take, uint64_t address, const char **foreign)
{
    unsigned type = 0, managed = 0;
    int ordinal = 0;
    CUdevice own;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    *foreign = "";
    if (take->driver->PointerGetAttributes(JB_COUNT(asked), asked,
                                           (void *[]){&type, &managed, &ordinal},
                                           address) != CUDA_SUCCESS ||
        type == 0)
        return true;
    if (!JB_TAKE_CUDA(take, CtxGetDevice, &own))
        return false;
    if (managed)
        *foreign = "managed memory";
    else if (type == CU_MEMORYTYPE_HOST)
        *foreign = "host memory";
    else
        *foreign = ordinal == own ? NULL : "another GPU's memory";
    return true;
}

// A word of data may look like an address by chance, so there it only raises a suspicion.
static bool reach_address(jb_take *take, uint64_t address, bool is_parameter, bool *is_address)
{
    const jb_address_range *tensor = jb_ranges_find(take->tensors, address);
    const char *foreign;
    CUdeviceptr start;
    size_t bytes;
    *is_address = is_known(take, address);
    if (*is_address || (tensor && tensor->is_free))
        return true;
    if (!classify(take, address, &foreign))
        return false;
    *is_address = !foreign || *foreign;
    if (foreign && *foreign && is_parameter)
        return JB_TAKE_REFUSE(take, "it is given a pointer to %s", foreign);
    if (foreign && *foreign)
        take->recording.suspicion =
            jb_string_printf(&take->arena, "its data hold a pointer to %s", foreign);
    if (foreign)
        return true;
    if (tensor)
        return jb_take_add_block(take,
                                 (jb_recorded_block){tensor->start, tensor->end - tensor->start});
    // What lies just behind a tensor is the padding of its allocator.
    *is_address = !jb_ranges_find(take->tensors, address - 1);
    return !*is_address || (JB_TAKE_CUDA(take, MemGetAddressRange, &start, &bytes, address) &&
                            jb_take_add_block(take, (jb_recorded_block){start, bytes}));
}

static bool reach_words(jb_take *take, jb_bytes bytes, bool is_parameter)
{
    const uint64_t lowest = 1 << 20, highest = (uint64_t)1 << 57;
    for (size_t at = 0; at + sizeof(uint64_t) <= bytes.size; at += sizeof(uint64_t)) {
        uint64_t word;
        bool is_address;
        memcpy(&word, (const char *)bytes.data + at, sizeof word);
        if (word < lowest || word > highest ||
            (!is_parameter && !jb_ranges_find(take->mappings, word)))
            continue;
        if (!reach_address(take, word, is_parameter, &is_address) ||
            (!is_address && !reach_address(take, word - 1, false, &is_address))) // an end
            return false;
    }
    return true;
}

bool jb_take_reach(jb_take *take, jb_bytes parameter)
{
    return reach_words(take, parameter, true);
}

static bool refuse_file(jb_take *take)
{
    return JB_TAKE_REFUSE(take, "its memory cannot be saved in %s: %s; set TMPDIR",
                          take->recorder->folder, strerror(errno));
}

// Scanning may add blocks, and so move them.
static bool save_block(jb_take *take, jb_recorded_block block, int file, char *chunk, bool scans)
{
    const char *foreign = NULL;
    if (block.variable && !classify(take, block.address, &foreign))
        return false;
    if (foreign && *foreign)
        return JB_TAKE_REFUSE(take, "its module has a variable in %s", foreign);
    for (size_t done = 0; done < block.bytes; done += CHUNK_BYTES) {
        size_t size = block.bytes - done < CHUNK_BYTES ? block.bytes - done : CHUNK_BYTES;
        if (!JB_TAKE_CUDA(take, MemcpyDtoH, chunk, block.address + done, size) ||
            !(jb_file_write_all(file, chunk, size) || refuse_file(take)) ||
            (scans && !reach_words(take, (jb_bytes){chunk, size}, false)))
            return false;
    }
    return true;
}

static bool save_blocks(jb_take *take, const char *name, bool scans)
{
    const char *path = jb_recording_path(&take->arena, take->recorder->folder, take->match, name);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return refuse_file(take);
    char *chunk = jb_arena_alloc(&take->arena, CHUNK_BYTES, 1);
    bool ok = true;
    for (size_t i = 0; ok && i < take->recording.blocks.count; i++)
        ok = save_block(take, take->recording.blocks.items[i], file, chunk, scans);
    return (close(file) == 0 || refuse_file(take)) && ok;
}

bool jb_take_save_before(jb_take *take)
{
    return save_blocks(take, "before", true);
}

bool jb_take_save_after(jb_take *take)
{
    return save_blocks(take, "after", false);
}
