// What the parts of the recorder share. It is a library that the driver loads into the user's
// program, so it never prints, changes what a call does, or holds a lock across a call of its own.
#pragma once

#include "base/mutex.h"
#include "capture/recorder/callbacks.h"
#include "capture/recording.h"

typedef struct jb_recorder {
    const char *folder;
    jb_recorder_order order;

    jb_mutex lock;  // guards the rest, and what each part keeps
    jb_arena arena; // lasts as long as the process
    JB_LIST(jb_recorded_map) maps;
    JB_LIST(struct jb_known_texture) textures;
    JB_LIST(struct jb_known_module *) modules;
    bool has_surfaces;
} jb_recorder;

// clang-format off
#define JB_RECORDER_DRIVER(X) \
    X(GetErrorName, , CUresult, const char **) X(CtxSynchronize, , void) X(CtxGetDevice, , CUdevice *) \
    X(FuncGetParamInfo, , CUfunction, size_t, size_t *, size_t *) \
    X(KernelGetParamInfo, , CUkernel, size_t, size_t *, size_t *) \
    X(KernelGetFunction, , CUfunction *, CUkernel) X(FuncGetModule, , CUmodule *, CUfunction) \
    X(FuncGetAttribute, , int *, CUfunction_attribute, CUfunction) \
    X(ModuleGetGlobal, _v2, CUdeviceptr *, size_t *, CUmodule, const char *) \
    X(PointerGetAttributes, , unsigned, CUpointer_attribute *, void **, CUdeviceptr) \
    X(MemGetAddressRange, _v2, CUdeviceptr *, size_t *, CUdeviceptr) \
    X(MemcpyDtoH, _v2, void *, CUdeviceptr, size_t) X(Memcpy3D, _v2, const CUDA_MEMCPY3D *) \
    X(Array3DGetDescriptor, _v2, CUDA_ARRAY3D_DESCRIPTOR *, CUarray)
// clang-format on

typedef struct jb_recorder_driver {
#define JB_RECORDER_MEMBER(name, version, ...) CUresult (*name)(__VA_ARGS__);
    JB_RECORDER_DRIVER(JB_RECORDER_MEMBER)
} jb_recorder_driver;

typedef struct jb_address_range {
    uint64_t start, end;
    bool is_free;
} jb_address_range;

typedef JB_LIST(jb_address_range) jb_address_ranges;

// One launch while it is being recorded, by the thread that makes it.
typedef struct jb_take {
    jb_recorder *recorder;
    const jb_recorder_driver *driver;
    jb_name_match match;
    jb_arena arena;
    jb_recording recording;
    CUfunction launched; // may be a CUkernel
    bool has_variables;
    jb_address_ranges tensors;  // as the program's allocators divide their memory
    jb_address_ranges mappings; // of the process, which hold every device address
    size_t total_bytes;
    double began;
} jb_take;

// Each file below calls only those above it. What returns false has set the recording's refusal.

// driver.c
const jb_recorder_driver *jb_recorder_driver_load(const char **fault);
#define JB_TAKE_REFUSE(take, ...)                                                                  \
    ((take)->recording.refusal = jb_string_printf(&(take)->arena, __VA_ARGS__), false)
bool jb_take_check(jb_take *take, CUresult result, const char *call);
#define JB_TAKE_CUDA(take, name, ...)                                                              \
    jb_take_check(take, (take)->driver->name(__VA_ARGS__), "cu" #name)

// The function that a handle stands for in this context. It may load the module.
CUfunction jb_function_of(const jb_recorder_driver *driver, CUfunction launched);

// ranges.c: both are sorted, and empty where they cannot be had.
jb_address_ranges jb_ranges_of_tensors(jb_arena *arena, const char *folder);
jb_address_ranges jb_ranges_of_mappings(jb_arena *arena);
const jb_address_range *jb_ranges_find(jb_address_ranges ranges, uint64_t address);

// memory.c
bool jb_take_count_bytes(jb_take *take, size_t bytes); // against the limit
bool jb_take_add_block(jb_take *take, jb_recorded_block block);
bool jb_take_reach(jb_take *take, jb_bytes parameter); // adds the blocks that its words point into
bool jb_take_save_before(jb_take *take);               // and adds those that they point into
bool jb_take_save_after(jb_take *take);

// objects.c
void jb_note_tensor_map(jb_recorder *recorder, const jb_tensor_map_parameters *made);
void jb_note_texture(jb_recorder *recorder, const jb_texture_parameters *made);
void jb_forget_texture(jb_recorder *recorder, CUtexObject handle);
bool jb_take_objects(jb_take *take); // those that its parameters name or its blocks lie under

// modules.c: a cubin that may have the kernel is kept, and belongs to the module that the call
// under way in this thread gives.
void jb_note_module(jb_recorder *recorder, const struct jb_loaded_module *module);
bool jb_has_new_module(void);
void jb_assign_new_module(jb_recorder *recorder, CUmodule module); // NULL if it is not known
bool jb_take_variables(jb_take *take); // before the launch, if it is loaded
bool jb_take_module(jb_take *take);    // after it

// take.c: around the launch. The second frees the take.
jb_take *jb_take_begin(jb_recorder *recorder, jb_name_match match, const jb_driver_call *call,
                       bool in_graph);
void jb_take_end(jb_take *take, CUresult result);
CUfunction jb_launched_by(const jb_driver_call *call);

// tally.c: with a fault, it only reports that.
void jb_tally_start(const char *folder, const char *fault);
