// A value of any type, given as its words.
#include "plan/args/kinds.h"

bool jb_resolve_words(const jb_resolving *in, jb_work_arg *arg)
{
    JB_EACH (word, *arg->spec->words) {
        JB_PUSH(in->arena, arg->words, (jb_value){0});
        if (!jb_evaluate(in->evaluator, *word, JB_LAST(arg->words)))
            return false;
    }
    return true;
}
