// What the worker and its own kernels pass each other. Like scalar_kind.h, which it needs, this
// text is also put above device code.
#ifndef JB_SUPPORT_TYPES_H
#define JB_SUPPORT_TYPES_H

enum { JB_HISTOGRAM_BITS = 11, JB_HISTOGRAM_BINS = 1 << JB_HISTOGRAM_BITS, JB_MOST_FIELDS = 256 };

// A run of values of one format inside each element of a buffer: all of a float4, or one field
// of a struct. A complex number is one value.
typedef struct jb_field {
    int offset, lanes;
    int scalar; // a jb_scalar
} jb_field;

typedef struct jb_field_list {
    int count; // may exceed JB_MOST_FIELDS, and then the list is cut
    jb_field fields[JB_MOST_FIELDS];
} jb_field_list;

// A field across a whole buffer.
typedef struct jb_view {
    long long values; // elements times lanes
    long long stride; // bytes from one element to the next
    jb_field field;
    int scalar_size, complex;
} jb_view;

// All that a check brings back to the host. It starts as zeros, and every member only grows.
typedef struct jb_tally {
    unsigned long long misses;
    unsigned long long first_miss;       // the complement of the lowest index; 0 if there is none
    unsigned long long poisoned;         // values that still look like poison
    unsigned long long changed;          // values whose bits differ at all
    unsigned long long max_abs, max_rel; // the bits of doubles, which order as integers do
    unsigned long long max_ulp;
    unsigned long long integer_sum;
    unsigned long long longest_pause_ns;
    double real_sum;
} jb_tally;

#endif
