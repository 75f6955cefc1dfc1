// What the kernel that lists a struct's fields gives the worker. This text is also put above it.
#ifndef JB_SUPPORT_TYPES_H
#define JB_SUPPORT_TYPES_H

enum { JB_MOST_FIELDS = 256 };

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

#endif
