// Shaped structs to and from JSON.
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/shape.h"
#include "base/text.h"

// Fifteen digits print 3.58 as written, and are far more than any measurement has.
#define JB_JSON_FLAGS JSON_REAL_PRECISION(15)

// One shaped record as a line of JSON, without the newline.
void jb_json_write(jb_text *text, const jb_shape *shape, const void *record);

// The same as a tree. The caller owns the returned reference.
json_t *jb_json_from(const jb_shape *shape, const void *object);

// Fills a zeroed `object`, with all it points to in `arena`. Unknown keys are passed over, so
// that files from later versions open. Fails with JB_EXIT_USAGE, naming the key.
bool jb_json_read(jb_arena *arena, const json_t *json, const jb_shape *shape, void *object,
                  jb_error *error);

// Checked forms of Jansson's calls. Each takes over the reference `value`.
void jb_json_set(json_t *object, const char *key, json_t *value);
void jb_json_append(json_t *array, json_t *value);

// Prints it with Jansson's `flags`, and takes over the reference.
void jb_json_print(jb_text *text, json_t *json, size_t flags);
void jb_json_print_to(FILE *stream, json_t *json, size_t flags); // the caller checks the stream

// A string, with invalid UTF-8 repaired; null for NULL.
json_t *jb_json_string(const char *string);

// null unless finite.
json_t *jb_json_real(double real);
