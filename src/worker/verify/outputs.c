#include "worker/verify/outputs.h"

#include "job/oracle.h"
#include "worker/contents.h"
#include "worker/support_types.h"

static bool ask_fields(jb_session *session, const jb_job *job, const jb_call *call,
                       const jb_field_list **result)
{
    _Static_assert(sizeof(jb_field_list) <= JB_SCRATCH_BYTES, "the list is written to the scratch");
    const jb_module *image = &job->modules.items[call->module];
    jb_field_list *list =
        jb_store_note(&session->store, jb_store_key(image->key, "fields", 0), sizeof *list);
    CUmodule module;
    CUfunction function;
    *result = list;
    return list->count > 0 ||
           (jb_store_module(session, image, &module, NULL) &&
            JB_CUDA(session, ModuleGetFunction, &function, module, call->symbol) &&
            jb_session_query(session, function, 1, (void *[]){&session->scratch}, list,
                             sizeof *list));
}

static void add_field(jb_arena *arena, jb_checked_output *output, jb_output_field field)
{
    jb_view *view = &field.view;
    if (field.buffer->tolerance.check != JB_CHECK_SUM) {
        JB_PUSH(arena, output->fields, field);
        return;
    }
    int lanes = view->lanes << view->complex;
    *view = (jb_view){field.buffer->count, view->stride, view->offset, 1, false, view->encoding};
    for (int lane = 0; lane < lanes; lane++, view->offset += view->encoding.size)
        JB_PUSH(arena, output->fields, field);
}

// A built-in type has one field; a struct has those that the compiler lists.
static bool list_fields(jb_session *session, jb_stage *stage, jb_checked_output *output)
{
    const jb_buffer *spec = output->buffer->spec;
    const jb_field_list *list;
    if (!spec->fields) {
        add_field(&stage->arena, output, jb_values_whole(spec));
        return true;
    }
    if (!ask_fields(session, stage->job, spec->fields, &list))
        return false;
    int most = spec->tolerance.check == JB_CHECK_UNORDERED ? JB_MOST_SORT_KEYS : JB_MOST_FIELDS;
    if (list->count > most)
        return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                               "the elements of '%s' have more than %d fields to check", spec->name,
                               most);
    for (int i = 0; i < list->count; i++)
        if (list->fields[i].offset < 0)
            return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                                   "the elements of '%s' have bit-fields, which cannot be checked; "
                                   "give it an integer type, or 'role: scratch'",
                                   spec->name);
    for (const jb_field *field = list->fields; field < list->fields + list->count; field++)
        add_field(&stage->arena, output,
                  (jb_output_field){spec,
                                    (jb_scalar)field->scalar,
                                    {spec->count * field->lanes, spec->element_size, field->offset,
                                     field->lanes, false, jb_scalars[field->scalar].encoding}});
    return true;
}

static bool take_contents(jb_session *session, jb_stage *stage, const jb_buffer *spec,
                          const jb_filling *filling, int set, jb_block **block)
{
    *block = NULL;
    if (filling->origin == JB_ORIGIN_NONE)
        return true;
    if (!jb_contents_make(session, stage->job, spec, filling, set, block))
        return false;
    JB_PUSH(&stage->arena, stage->blocks, *block);
    return true;
}

static bool take_block(jb_session *session, jb_stage *stage, jb_hash key, size_t bytes,
                       jb_block **block)
{
    if (!jb_store_block(session, key, JB_MEMORY_DEVICE, bytes, block))
        return false;
    JB_PUSH(&stage->arena, stage->blocks, *block);
    return true;
}

// Names what the output is compared with in that set.
static jb_hash expectation_key(const jb_job *job, const jb_buffer *spec, int set)
{
    jb_hash key = jb_contents_key(job, spec, &spec->expect, set);
    jb_hash_add_hash(&key, jb_contents_key(job, spec, &spec->valid, set));
    jb_hash_add_hash(&key, jb_contents_key(job, spec, &spec->init, set));
    return jb_store_key(key, jb_role_names[spec->role], spec->tolerance.check);
}

// Integers come first: they are exact, where floats that nearly tie may sort either way.
static bool ready_sorting(jb_session *session, jb_stage *stage, jb_checked_output *output)
{
    const jb_buffer *spec = output->buffer->spec;
    jb_sort_keys *keys = output->keys = JB_NEW(&stage->arena, jb_sort_keys);
    for (int floating = 0; floating <= 1; floating++) {
        JB_EACH (field, output->fields) {
            if (jb_scalar_is_floating(field->scalar) != floating)
                continue;
            keys->items[keys->count].offset = field->view.offset;
            keys->items[keys->count].lanes = field->view.lanes << field->view.complex;
            keys->items[keys->count++].encoding = field->view.encoding;
        }
    }
    return take_block(session, stage, jb_hash_of_string("sorted"), output->buffer->bytes,
                      &output->sorted) &&
           (!spec->valid.origin || take_block(session, stage, jb_hash_of_string("sorted valid"),
                                              (size_t)spec->count, &output->sorted_valid));
}

static bool sort_expected(jb_session *session, jb_stage *stage, jb_checked_output *output, int set)
{
    jb_block *block;
    size_t bytes = output->buffer->bytes;
    if (!take_block(session, stage, expectation_key(stage->job, output->buffer->spec, set), bytes,
                    &block))
        return false;
    block->filled =
        block->filled || (jb_values_sort(session, output, set, output->operands[set].want) &&
                          jb_session_copy(session, block->device, output->sorted->device, bytes));
    output->operands[set].want = block->device;
    return block->filled;
}

// What the limits follow from. Rivals mostly expect the same, so it is found once.
typedef struct figures {
    bool known;
    jb_typical typical;
    jb_tally total;
} figures;

// A total is the one expected value, so it is the typical one too.
static bool find_figures(jb_session *session, const jb_output_field *field, jb_operands operands,
                         size_t expected_bytes, figures *found)
{
    if (field->buffer->tolerance.check == JB_CHECK_SUM) {
        jb_view view = field->view;
        view.values = (long long)expected_bytes / view.stride;
        void *parameters[] = {&view, &(jb_operands){.got = operands.want, .valid = operands.valid},
                              &(jb_limits){0}, &(int){0}, &session->scratch};
        found->known = jb_session_query(session, session->support.compare, (size_t)view.values,
                                        parameters, &found->total, sizeof found->total);
        found->typical.value = isfinite(found->total.real_sum) ? fabs(found->total.real_sum) : 0;
        return found->known;
    }
    if (operands.before &&
        !jb_values_median(session, &field->view, operands, &found->typical.change))
        return false;
    operands.before = 0;
    return found->known = jb_values_median(session, &field->view, operands, &found->typical.value);
}

static bool find_limits(jb_session *session, const jb_stage *stage, const jb_checked_output *output,
                        jb_output_field *field, size_t expected_bytes)
{
    jb_typical typical[JB_INPUT_SETS];
    for (int set = 0; set < stage->history.sets; set++) {
        jb_hash key = jb_store_key(expectation_key(stage->job, field->buffer, set), "figures",
                                   field->view.offset);
        figures *found = jb_store_note(&session->store, key, sizeof *found);
        if (!found->known &&
            !find_figures(session, field, output->operands[set], expected_bytes, found))
            return false;
        typical[set] = found->typical;
        field->wanted_total[set] = found->total;
        field->limits[set] = jb_limits_make(&field->buffer->tolerance, field->scalar, typical, set);
    }
    return true;
}

static bool find_expectation(jb_session *session, jb_stage *stage, jb_checked_output *output)
{
    const jb_staged_buffer *buffer = output->buffer;
    const jb_buffer *spec = buffer->spec;
    jb_block *expected = NULL, *valid;
    bool is_update = spec->role == JB_ROLE_INOUT && spec->tolerance.check == JB_CHECK_EACH;
    for (int set = 0; set < stage->history.sets; set++) {
        if (!take_contents(session, stage, spec, &spec->expect, set, &expected) ||
            !take_contents(session, stage, spec, &spec->valid, set, &valid))
            return false;
        output->operands[set] =
            (jb_operands){.want = expected ? expected->device : 0,
                          .before = is_update ? buffer->initial[set]->device : 0,
                          .valid = valid ? valid->device : 0};
    }
    output->has_expectation = expected;
    if (!expected)
        return true;
    JB_EACH (field, output->fields)
        if (!find_limits(session, stage, output, field, expected->bytes))
            return false;
    bool is_unordered = spec->tolerance.check == JB_CHECK_UNORDERED;
    if (is_unordered && !ready_sorting(session, stage, output))
        return false;
    for (int set = 0; set < JB_INPUT_SETS && set < stage->history.sets; set++) {
        if (is_unordered && !sort_expected(session, stage, output, set))
            return false;
        if (expected->bytes != buffer->bytes) // an oracle's partial sums
            output->operands[set].want = 0;
    }
    return true;
}

bool jb_outputs_list(jb_session *session, jb_stage *stage)
{
    jb_checked_outputs *outputs = JB_NEW(&stage->arena, jb_checked_outputs);
    JB_EACH (buffer, stage->buffers) {
        if (!buffer->spec->checked || jb_buffer_valid_is_unknown(stage->job, buffer->spec))
            continue;
        jb_checked_output output = {buffer};
        if (!list_fields(session, stage, &output) || !find_expectation(session, stage, &output))
            return false;
        JB_PUSH(&stage->arena, outputs->list, output);
        outputs->fields += output.fields.count;
    }
    stage->outputs = outputs;
    return true;
}
