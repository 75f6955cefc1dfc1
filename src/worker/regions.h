// What the worker passes its own kernels, beside the rules of comparison. This text is also put
// above them.
#ifndef JB_REGIONS_H
#define JB_REGIONS_H

#ifndef __CUDACC__
#include "worker/verify/rules.h"
#endif

// Threads in a block; and the blocks of each comparing kernel whose registers fit an SM.
enum { JB_SUPPORT_BLOCK = 256, JB_COMPARE_BLOCKS = 2, JB_SHORTCUT_BLOCKS = 3 };

enum { JB_MOST_REGIONS = 16, JB_MOST_SORT_KEYS = 128, JB_NO_BYTE = -1 };

// A buffer, which is aligned to 16 bytes, and what it must hold.
typedef struct jb_region {
    jb_bits data, source; // with no source, it holds `fill`
    long long bytes, band;
    int fill, band_poison; // JB_NO_BYTE leaves the buffer, or the bands, as they are
} jb_region;

// One launch serves many buffers.
typedef struct jb_regions {
    int count;
    jb_region items[JB_MOST_REGIONS];
} jb_regions;

// The fields that elements are sorted by, the most significant first.
typedef struct jb_sort_keys {
    int count;
    struct {
        int offset, lanes;
        jb_encoding encoding;
    } items[JB_MOST_SORT_KEYS];
} jb_sort_keys;

typedef struct jb_gate_timing {
    jb_bits window_ns;         // over which it reads the clock; the longer, the finer
    jb_bits beat_ns, phase_ns; // it ends that far into a beat of the GPU's timer; 0 for no beat
} jb_gate_timing;

// What a spin on the GPU showed.
typedef struct jb_spin {
    double ghz;
    jb_bits longest_pause_ns;
} jb_spin;

#endif
