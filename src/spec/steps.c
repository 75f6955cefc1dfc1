// `steps`, and the lone kernel that stands for one step.
#include <string.h>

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
    if (!step->kernel && !step->call && !step->fill)
        return JB_REFUSE(reader->error, step->place,
                         "write {kernel: NAME}, {call: FUNCTION} or {fill: BUFFER, value: 0}",
                         "a step needs 'kernel', 'call' or 'fill'");
    if (step->fill ? step->pass || step->launch : step->value != NULL)
        return JB_REFUSE(reader->error, step->place, "make them two steps",
                         "a step has either 'fill' and 'value', or 'kernel', 'pass' and 'launch'");
    if (step->untimed && previous && !previous->untimed) {
        jb_error_set_at(reader->error, step->place, "only leading steps can have 'timed: false'");
        return JB_HINT(reader->error,
                       "set-up comes first, and the steps after it are timed as one");
    }
    return !step->kernel || check_launch(reader, step);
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
        variant->calls |= step.call != NULL;
    }
    return (variant->steps.count > 0 && !JB_LAST(variant->steps)->untimed) ||
           JB_REFUSE(reader->error, node->place, "add a step without 'timed: false'",
                     "'steps' has no timed step");
}

const jb_form jb_form_steps = {read_steps, "{\"type\": \"array\", \"items\": \"TABLE\"}"};

static bool read_libraries(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    jb_nodes items = jb_node_items(reader->arena, node);
    JB_EACH (item, items) {
        if (node->style == JB_STYLE_APPENDED) {
            if (!read_libraries(reader, key, *item, target))
                return false;
            continue;
        }
        if (!jb_node_expect(*item, JB_NODE_SCALAR, key->name, reader->error))
            return false;
        const char *text = (*item)->text;
        if (!*text || *text == '-')
            return JB_REFUSE(reader->error, (*item)->place, "write, say, 'link: [cublas]'",
                             "'%s' is no library's name or path", text);
        jb_strings_add_once(reader->arena, target, text);
    }
    return true;
}

const jb_form jb_form_libraries = {
    read_libraries, "{\"type\": [\"string\", \"array\"], \"items\": {\"type\": \"string\"}}"};

static bool read_python(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    if (!jb_node_expect(node, JB_NODE_SCALAR, key->name, reader->error))
        return false;
    const char *colon = strrchr(node->text, ':');
    *(const jb_node **)target = node;
    return (colon && colon > node->text && jb_is_name(colon + 1)) ||
           JB_REFUSE(reader->error, node->place, "write, say, 'python: \"reference.py:softmax\"'",
                     "'%s' is not FILE:FUNCTION", node->text);
}

const jb_form jb_form_python = {read_python, "{\"type\": \"string\"}"};

bool jb_steps_finish(jb_reader *reader, jb_variant *variant)
{
    if (variant->steps.count > 0 || variant->python)
        return true;
    const jb_template *function = variant->lone.call ? variant->lone.call : variant->lone.kernel;
    if (!function) {
        jb_error_set_at(reader->error, variant->place, "there is no 'kernel' to run");
        return JB_HINT(reader->error, "add 'kernel: NAME', 'call: FUNCTION' or 'steps'");
    }
    variant->lone.place = function->place;
    variant->calls = variant->lone.call != NULL;
    JB_PUSH(reader->arena, variant->steps, variant->lone);
    return variant->host || variant->calls || check_launch(reader, &variant->lone);
}
