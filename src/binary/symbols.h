// C++ names, from symbols. Results belong to the arena given.
#pragma once

#include "base/text.h"

// "void ns::sum<float, 4>(float*)". A symbol that is not mangled, or is beyond the demangler,
// comes back as it is.
const char *jb_symbol_signature(jb_arena *arena, const char *symbol);

// A signature without its result and parameters: "ns::sum<float, 4>".
const char *jb_signature_name(jb_arena *arena, const char *signature);

// The same, from a symbol.
const char *jb_symbol_name(jb_arena *arena, const char *symbol);

// The types of a signature's parameters; none if it does not say.
jb_strings jb_signature_parameters(jb_arena *arena, const char *signature);

// A name or a signature without its namespaces and template arguments too: "sum".
const char *jb_name_bare(jb_arena *arena, const char *name);

// Whether they are equal but for spaces.
bool jb_names_equal(const char *a, const char *b);

// Whether they are equal but for `long` against `long long`, which the two compilers choose
// differently for int64_t.
bool jb_signatures_agree(jb_arena *arena, const char *a, const char *b);

// Those of `symbols` that best match a signature or a name: the equal ones; else those that agree;
// else those whose names agree.
jb_strings jb_symbols_match(jb_arena *arena, jb_strings symbols, const char *signature);

// Its signature, spelled alike whichever compiler made it from whichever file.
const char *jb_symbol_plain(jb_arena *arena, const char *symbol);

// Whether it names a string or a table that the compiler made.
bool jb_symbol_is_compilers(const char *symbol);

// Of a string that is the path of a source file, as in an assert, the last part; else all of it.
jb_bytes jb_literal_without_folder(jb_bytes literal);
