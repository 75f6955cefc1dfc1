// `steps`, and the lone kernel that stands for one step.
#include "spec/reader.h"

static bool check_launch(jb_reader *reader, const jb_step_spec *step)
{
    const jb_launch_spec *launch = step->launch;
    if (launch && launch->block.count > 0 && launch->grid.count + launch->threads.count > 0)
        return true;
    jb_error_set_at(reader->error, step->kernel->place, "this kernel has no %s",
                    !launch               ? "'launch'"
                    : launch->block.count ? "'grid' or 'threads' in its launch"
                                          : "'block' in its launch");
    return JB_HINT(reader->error, "write, say, 'launch: {threads: n, block: 256}'");
}

// A launch inherits the variant's `launch` and `pass`.
static const jb_node *inherit(jb_reader *reader, const jb_table *table, const jb_node *step)
{
    jb_node *inherited = jb_node_new(reader->arena, JB_NODE_MAP, step->place);
    JB_EACH (pair, reader->work->pairs)
        if (jb_string_equal(pair->key->text, "launch") || jb_string_equal(pair->key->text, "pass"))
            JB_PUSH(reader->arena, inherited->pairs, *pair);
    return jb_node_get(step, "fill") ? step : jb_table_merge(reader->arena, table, inherited, step);
}

static bool check_step(jb_reader *reader, const jb_step_spec *step, const jb_step_spec *previous)
{
    if (!step->kernel && !step->fill)
        return JB_REFUSE(reader->error, step->place,
                         "write {kernel: NAME} or {fill: BUFFER, value: 0}",
                         "a step needs 'kernel' or 'fill'");
    if (step->fill ? step->pass || step->launch : step->value != NULL)
        return JB_REFUSE(reader->error, step->place, "make them two steps",
                         "a step has either 'fill' and 'value', or 'kernel', 'pass' and 'launch'");
    if (step->untimed && previous && !previous->untimed) {
        jb_error_set_at(reader->error, step->place, "only leading steps can have 'timed: false'");
        return JB_HINT(reader->error,
                       "set-up comes first, and the steps after it are timed as one");
    }
    return step->fill || check_launch(reader, step);
}

static bool read_steps(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    jb_variant *variant = (jb_variant *)((char *)target - key->offset);
    if (!jb_node_expect(node, JB_NODE_LIST, key->name, reader->error))
        return false;
    JB_EACH (item, node->items) {
        jb_step_spec step = {.place = (*item)->place};
        if (!jb_node_expect(*item, JB_NODE_MAP, key->table->what, reader->error) ||
            !jb_table_read(reader, key->table, inherit(reader, key->table, *item), &step) ||
            !check_step(reader, &step, variant->steps.count ? JB_LAST(variant->steps) : NULL))
            return false;
        JB_PUSH(reader->arena, variant->steps, step);
    }
    return (variant->steps.count > 0 && !JB_LAST(variant->steps)->untimed) ||
           JB_REFUSE(reader->error, node->place, "add a step without 'timed: false'",
                     "'steps' has no timed step");
}

const jb_form jb_form_steps = {read_steps, "{\"type\": \"array\", \"items\": \"TABLE\"}"};

bool jb_steps_finish(jb_reader *reader, jb_variant *variant)
{
    if (variant->steps.count > 0)
        return true;
    if (!variant->lone.kernel) {
        jb_error_set_at(reader->error, variant->place, "there is no 'kernel' to run");
        return JB_HINT(reader->error, "add 'kernel: NAME' or 'steps'");
    }
    variant->lone.place = variant->lone.kernel->place;
    JB_PUSH(reader->arena, variant->steps, variant->lone);
    return variant->host || check_launch(reader, &variant->lone);
}
