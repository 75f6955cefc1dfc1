// Rivals that share a variant's spec: other compilers, other toolkits and an earlier revision.
#include <string.h>

#include "base/file.h"
#include "spec/reader.h"

static bool read_compilers(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    jb_compilers *compilers = target;
    jb_nodes items = jb_node_items(reader->arena, node);
    *compilers = (jb_compilers){0};
    JB_EACH (item, items) {
        jb_compiler compiler;
        if (!jb_form_choice.read(reader, key, *item, &compiler))
            return false;
        JB_EACH (earlier, *compilers)
            if (*earlier == compiler)
                return JB_REFUSE(reader->error, (*item)->place, "remove one of them",
                                 "the compiler %s is repeated", (*item)->text);
        JB_PUSH(reader->arena, *compilers, compiler);
    }
    return items.count > 0 || JB_REFUSE(reader->error, node->place, "write [nvrtc, nvcc]",
                                        "the axis 'compiler' is empty");
}

const jb_form jb_form_compilers = {read_compilers,
                                   "{\"anyOf\": [{\"enum\": \"CHOICES\"}, {\"type\": \"array\", "
                                   "\"items\": {\"enum\": \"CHOICES\"}}]}"};

bool jb_compilers_finish(jb_reader *reader, jb_variant *variant)
{
    jb_node *given = jb_node_new(reader->arena, JB_NODE_LIST, (jb_place){0});
    JB_EACH (name, reader->spec->overrides.compilers)
        JB_PUSH(reader->arena, given->items,
                jb_node_new_scalar(reader->arena, *name, given->place));
    if (given->items.count > 0 && !variant->is_reference &&
        !read_compilers(reader, jb_table_find(reader->top, "compiler"), given, &variant->compilers))
        return JB_FAIL(reader->error, JB_EXIT_USAGE, "--compiler: %s", reader->error->message);
    // One build of a reference serves the whole axis, and only nvcc builds host functions.
    if ((variant->is_reference || variant->calls) && variant->compilers.count > 1)
        variant->compilers.count = 0;
    if (variant->compilers.count == 0)
        JB_PUSH(reader->arena, variant->compilers, JB_COMPILER_AUTO);
    return true;
}

static bool read_toolkits(jb_reader *reader, const jb_key *key, const jb_node *node, void *target)
{
    if (!jb_node_expect(node, JB_NODE_MAP, key->name, reader->error))
        return false;
    JB_EACH (pair, node->pairs) {
        if (!jb_node_expect(pair->value, JB_NODE_SCALAR, pair->key->text, reader->error))
            return false;
        const char *folder = jb_path_join(reader->arena, reader->spec->folder, pair->value->text);
        JB_PUSH(reader->arena, *(jb_named_toolkits *)target,
                (jb_named_toolkit){pair->key->text, jb_path_real(reader->arena, folder)});
    }
    return node->pairs.count > 0 ||
           JB_REFUSE(
               reader->error, node->place,
               "name its folders, as in {old: /usr/local/cuda-12.9, new: /usr/local/cuda-13.0}",
               "the axis 'toolkit' is empty");
}

const jb_form jb_form_toolkits = {
    read_toolkits, "{\"type\": \"object\", \"additionalProperties\": {\"type\": \"string\"}}"};

// One of the spec's names, NAME=FOLDER, or a folder, which its last part names if that is its own.
static jb_named_toolkit name_toolkit(jb_arena *arena, const jb_spec *spec, const char *text)
{
    JB_EACH (own, spec->toolkits)
        if (strcmp(own->name, text) == 0)
            return *own;
    const char *equals = strchr(text, '=');
    if (equals && equals > text && !jb_folder_exists(text))
        return (jb_named_toolkit){jb_string_slice(arena, text, (size_t)(equals - text)),
                                  jb_path_real(arena, equals + 1)};
    const char *name = jb_path_name(text);
    JB_EACH (other, spec->overrides.toolkits)
        if (!*name || (*other != text && strcmp(jb_path_name(*other), name) == 0))
            name = text;
    return (jb_named_toolkit){name, jb_path_real(arena, text)};
}

bool jb_toolkits_finish(jb_reader *reader, jb_spec *spec)
{
    jb_named_toolkits given = {0};
    JB_EACH (text, spec->overrides.toolkits) {
        jb_named_toolkit toolkit = name_toolkit(reader->arena, spec, *text);
        if (!jb_folder_exists(toolkit.folder))
            return JB_FAIL(reader->error, JB_EXIT_USAGE, "--toolkit: there is no folder %s",
                           toolkit.folder);
        JB_EACH (earlier, given)
            if (strcmp(earlier->name, toolkit.name) == 0)
                return JB_FAIL(reader->error, JB_EXIT_USAGE, "--toolkit names %s twice",
                               toolkit.name);
        JB_PUSH(reader->arena, given, toolkit);
    }
    if (given.count > 0)
        spec->toolkits = given;
    if (spec->toolkits.count == 0)
        JB_PUSH(reader->arena, spec->toolkits, (jb_named_toolkit){0});
    return true;
}

const jb_variant *jb_variant_current(const jb_variant *variant)
{
    return variant->current ? variant->current : variant;
}

bool jb_variants_add_revision(jb_reader *reader, jb_spec *spec)
{
    size_t count = spec->variants.count;
    jb_variant *all = JB_NEW_ARRAY(reader->arena, jb_variant, 2 * count);
    for (size_t i = 0; i < count; i++) {
        all[i] = all[count + i] = spec->variants.items[i];
        all[i].current = &all[count + i];
        all[i].revision = spec->overrides.revision;
        all[i].name = jb_string_printf(reader->arena, "%s@%s", all[i].name, all[i].revision);
        JB_EACH (other, spec->variants)
            if (strcmp(other->name, all[i].name) == 0)
                return JB_REFUSE(reader->error, other->place, "rename it",
                                 "--vs needs the name '%s'", other->name);
    }
    spec->baseline = &all[spec->baseline - spec->variants.items];
    spec->variants.items = all;
    spec->variants.count = spec->variants.capacity = 2 * count;
    return true;
}
