// Lists of buffers for the worker's own kernels, so that one launch serves many. This text is also
// put above device code.
#ifndef JB_REGIONS_H
#define JB_REGIONS_H

#ifndef __CUDACC__
#include "worker/verify/rules.h"
#endif

enum { JB_MOST_REGIONS = 16, JB_MOST_SORT_KEYS = 128, JB_NO_BYTE = -1 };

// A buffer, which is aligned to 16 bytes, and what it must hold.
typedef struct jb_region {
    jb_bits data, source; // with no source, it holds `fill`
    long long bytes, band;
    int fill, band_poison; // JB_NO_BYTE leaves the buffer, or the bands, as they are
} jb_region;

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

// What a spin on the GPU showed.
typedef struct jb_spin {
    double ghz;
    jb_bits longest_pause_ns;
} jb_spin;

#endif
