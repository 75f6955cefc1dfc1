// A value of any type, given as its words. What they leave out is zero.
#include <inttypes.h>
#include <string.h>

#include "bind/args/kinds.h"

static bool pass(jb_binding *binding, const jb_work_arg *arg, const jb_type_facts *type,
                 jb_parameter *parameter)
{
    enum { WORD_BYTES = 4, POINTER_BYTES = 8, MAP_ALIGNMENT = 64, MAP_BYTES = 128 };
    int64_t at = 0;
    if (binding->work->unresolved.count > 0)
        return true;
    JB_EACH (word, arg->words) {
        bool is_map = word->kind == JB_VALUE_OBJECT &&
                      binding->work->args.items[word->arg].spec->kind == JB_ARG_TENSOR_MAP;
        int64_t size = jb_value_is_number(*word) ? WORD_BYTES : POINTER_BYTES;
        jb_type_facts facts = jb_facts_for_value(binding, *word, is_map ? MAP_BYTES : size);
        if (at % (is_map ? MAP_ALIGNMENT : size) != 0)
            return JB_MISFIT(binding,
                             "word %td of '%s' would lie at byte %" PRId64
                             "; put zeros before it to align it",
                             word - arg->words.items + 1, arg->spec->name, at);
        // The last word may be cut short, as that of a struct of bytes is.
        if (size == WORD_BYTES && at < type->size && at + size > type->size &&
            word->kind == JB_VALUE_INT && (uint64_t)word->integer >> 8 * (type->size - at) == 0) {
            memcpy((char *)parameter->bytes.data + at, &word->integer, (size_t)(type->size - at));
        } else if (at + facts.size > type->size) {
            return JB_MISFIT(binding, "it takes %" PRId64 " bytes, and the words of '%s' have more",
                             type->size, arg->spec->name);
        } else if (!jb_encode_lanes(binding, (jb_values){word, 1, 0}, &facts, at, parameter)) {
            return false;
        }
        at += facts.size;
    }
    return true;
}

const jb_arg_binder jb_words_binder = {NULL, pass};
