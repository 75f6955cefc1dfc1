// The top level, and the variants and reference that inherit from it.
#include "spec/spec.h"

#include <string.h>

#include "base/file.h"
#include "spec/number.h"
#include "spec/reader.h"
#include "spec/yaml.h"

enum { MOST_VARIANTS = 1000 };

typedef struct loading {
    jb_reader reader;
    jb_spec *spec;
    jb_spec_overrides *overrides;
    const jb_node *inherited; // the top level's work keys
} loading;

// The pairs of `map` whose key is, or is not, among `keys`.
static const jb_node *select_pairs(jb_arena *arena, const jb_node *map, const char *const *keys,
                                   bool among)
{
    jb_node *selected = jb_node_new(arena, JB_NODE_MAP, map->place);
    JB_EACH (pair, map->pairs)
        if ((jb_strings_find(jb_strings_of(keys), pair->key->text) >= 0) == among)
            JB_PUSH(arena, selected->pairs, *pair);
    return selected;
}

static bool read_top_level(loading *load, const jb_node *root)
{
    jb_reader *reader = &load->reader;
    if (root->kind != JB_NODE_MAP) {
        jb_error_set_at(reader->error, root->place,
                        "a spec is a YAML mapping with keys such as 'source', 'kernel' and 'args'");
        return JB_HINT(reader->error, "'jitbench init FILE.cu' prints one for a CUDA file");
    }
    jb_node *own = jb_node_new(reader->arena, JB_NODE_MAP, root->place);
    jb_node *work = jb_node_new(reader->arena, JB_NODE_MAP, root->place);
    JB_EACH (pair, root->pairs) {
        jb_node *part = jb_table_find(&jb_work_table, pair->key->text) ? work : own;
        if (!jb_string_starts(pair->key->text, "x-"))
            JB_PUSH(reader->arena, part->pairs, *pair);
    }
    load->inherited = work;
    if (!jb_table_read(reader, &jb_spec_table, own, load->spec) ||
        !jb_table_check_keys(reader, &jb_work_table, work))
        return false;
    if (load->spec->version != 1)
        return JB_REFUSE(reader->error, jb_node_get(root, "version")->place,
                         "write 'version: 1', or upgrade jitbench",
                         "this jitbench reads specs of version 1 only");
    return true;
}

bool jb_spec_overrides_any(const jb_spec_overrides *overrides)
{
    return overrides->axes.count > 0 || overrides->archs.count > 0 ||
           overrides->compilers.count > 0 || overrides->toolkits.count > 0 || overrides->revision ||
           overrides->flags.count > 0 || overrides->compile_commands;
}

static bool apply_overrides(loading *load)
{
    jb_reader *reader = &load->reader;
    load->spec->overrides = *load->overrides;
    jb_node *archs = jb_node_new(reader->arena, JB_NODE_LIST, (jb_place){0});
    JB_EACH (arch, load->overrides->archs)
        JB_PUSH(reader->arena, archs->items,
                jb_node_new_scalar(reader->arena, *arch, archs->place));
    const jb_key *key = jb_table_find(&jb_spec_table, "arch");
    if (archs->items.count > 0 && !key->form->read(reader, key, archs, &load->spec->archs))
        return JB_FAIL(reader->error, JB_EXIT_USAGE, "--arch: %s", reader->error->message);
    return jb_toolkits_finish(reader, load->spec) &&
           jb_axes_override(reader, &load->spec->sizes, load->overrides);
}

static bool check_parity(jb_parity_spec *parity, jb_error *error)
{
    const jb_node *against = parity->against, *band = parity->band;
    return (!against || jb_node_expect(against, JB_NODE_SCALAR, "against", error)) &&
           (!band || (jb_node_expect(band, JB_NODE_SCALAR, "band", error) &&
                      jb_share_parse(band->text, band->place, &parity->band_share, error)));
}

static bool check_source(jb_reader *reader, const jb_variant *variant)
{
    return variant->source || variant->code ||
           JB_REFUSE(reader->error, variant->place, "add 'source: FILE.cu' or 'code: |'",
                     "there is no CUDA text to compile");
}

static bool check_binary(jb_reader *reader, const jb_variant *variant)
{
    return !variant->binary || !(variant->calls || variant->host) ||
           JB_REFUSE(reader->error, variant->binary->place,
                     "for a library's host functions, use 'link'", "'binary' gives only kernels");
}

static bool read_work(loading *load, const jb_table *table, const jb_node *work,
                      jb_variant *variant)
{
    jb_reader *reader = &load->reader;
    const jb_spec *spec = load->spec;
    reader->work = work;
    reader->unbound = (jb_exprs){0};
    variant->place = work->place;
    variant->flag_sets = JB_NEW_ARRAY(reader->arena, jb_templates, spec->flag_sets.count);
    if (!jb_table_read(reader, table, work, variant))
        return false;
    for (size_t i = 0; !variant->is_reference && i < spec->flag_sets.count; i++)
        if (spec->flag_sets.items[i].flags &&
            !jb_read_flags(reader, spec->flag_sets.items[i].flags, &variant->flag_sets[i]))
            return false;
    if (!variant->is_reference && spec->parity && spec->parity->nvcc_flags &&
        !jb_read_flags(reader, spec->parity->nvcc_flags, &variant->nvcc_flags))
        return false;
    return jb_axes_override(reader, &variant->params, load->overrides) &&
           (variant->binary || check_source(reader, variant)) && jb_steps_finish(reader, variant) &&
           check_binary(reader, variant) && jb_compilers_finish(reader, variant) &&
           jb_scope_build(reader, variant);
}

static bool runs_on_cpu(const jb_node *reference)
{
    return jb_node_get(reference, "host") || jb_node_get(reference, "python");
}

static bool refuse_reference_keys(jb_reader *reader, const jb_node *reference, const char *kind,
                                  const char *const *keys, const char *hint)
{
    const jb_node *idle = select_pairs(reader->arena, reference, keys, true);
    JB_EACH (pair, idle->pairs)
        if (pair->value->kind != JB_NODE_NULL || strcmp(pair->key->text, "params") == 0)
            return JB_REFUSE(reader->error, pair->key->place, hint,
                             "a %sreference cannot have '%s'", kind, pair->key->text);
    return true;
}

// Keys that would do nothing there.
static bool check_reference_keys(jb_reader *reader, const jb_node *reference)
{
    static const char *const of_any[] = {"params", "where", "metrics", "measure", NULL};
    static const char *const of_host[] = {"kernel", "call", "steps", "launch", NULL};
    static const char *const of_python[] = {"kernel", "call", "steps", "launch",
                                            "host",   "pass", NULL};
    static const char untimed[] =
        "remove it: a reference runs untimed for each point's inputs, and "
        "'let' gives it values of its own";
    bool host = jb_node_get(reference, "host") != NULL;
    if (!refuse_reference_keys(reader, reference, host ? "host " : "", of_any, untimed))
        return false;
    if (jb_node_get(reference, "python"))
        return refuse_reference_keys(reader, reference, "Python ", of_python,
                                     "remove it: the function gets what its parameters name");
    return refuse_reference_keys(reader, reference, "compiled ", (const char *[]){"arrays", NULL},
                                 "it goes with 'python'") &&
           (!host || refuse_reference_keys(reader, reference, "host ", of_host, untimed));
}

// A reference takes the point's problem and data from the variant, and nothing of its method.
static bool read_reference(loading *load, const jb_node *variant_node, jb_variant *variant)
{
    jb_arena *arena = load->reader.arena;
    const jb_node *own = load->spec->reference_node;
    jb_variant *reference = JB_NEW(arena, jb_variant);
    reference->is_reference = true;
    reference->host = runs_on_cpu(own);
    // Python has no source of its own, and one is still needed for structs and for `init`.
    const char *const taken[] = {
        "params", "let",     "args",  jb_node_get(own, "python") ? "source" : NULL,
        "code",   "defines", "flags", "compiler",
        NULL};
    const jb_node *work = jb_table_merge(arena, &jb_work_table, load->inherited,
                                         select_pairs(arena, variant_node, taken, true));
    work = jb_table_merge(arena, &jb_work_table, work, own);
    work = select_pairs(arena, work,
                        (const char *[]){"where", "metrics", reference->host ? "kernel" : NULL,
                                         "call", "steps", "launch", NULL},
                        false);
    variant->reference = reference;
    if (!read_work(load, &jb_reference_table, work, reference))
        return false;
    reference->name = "reference";

    return true;
}

// A mistyped name would leave the variant the same as the others.
static void warn_of_idle_removals(const loading *load, const jb_node *variant)
{
    for (const char *const *key = (const char *[]){"params", "let", "defines", NULL}; *key; key++) {
        const jb_node *own = jb_node_get(variant, *key), *base = jb_node_get(load->inherited, *key);
        if (!own || own->kind != JB_NODE_MAP)
            continue;
        jb_arena scratch = {0};
        jb_map inherited = {0};
        jb_nodes listed =
            base && base->kind != JB_NODE_MAP ? jb_node_items(&scratch, base) : (jb_nodes){0};
        JB_EACH (name, listed)
            jb_map_put(&scratch, &inherited, jb_hash_of_string((*name)->text), (void *)*name);
        for (size_t i = 0; base && base->kind == JB_NODE_MAP && i < base->pairs.count; i++)
            jb_map_put(&scratch, &inherited, jb_hash_of_string(base->pairs.items[i].key->text),
                       (void *)base);
        JB_EACH (pair, own->pairs) {
            if (pair->value->kind == JB_NODE_NULL && *pair->value->text &&
                !jb_map_get(&inherited, jb_hash_of_string(pair->key->text))) {
                jb_warn_at(pair->key->place,
                           "null removes nothing: the top level's '%s' has no key '%s'", *key,
                           pair->key->text);
                break;
            }
        }
        jb_arena_free(&scratch);
    }
}

static bool read_variant(loading *load, const jb_node *node)
{
    jb_reader *reader = &load->reader;
    jb_spec *spec = load->spec;
    jb_variant variant = {.name = spec->variants_node ? NULL : "default"};
    if (!read_work(load, &jb_variant_table,
                   jb_table_merge(reader->arena, &jb_work_table, load->inherited, node),
                   &variant) ||
        (spec->reference_node && !variant.yardstick && !read_reference(load, node, &variant)))
        return false;
    if (!variant.name || !*variant.name)
        return JB_REFUSE(reader->error, node->place, "add 'name: NAME'",
                         "a variant needs a 'name'");
    JB_EACH (earlier, spec->variants)
        if (strcmp(earlier->name, variant.name) == 0)
            return JB_REFUSE(reader->error, node->place, "give each variant its own name",
                             "the variant '%s' is already on line %d", variant.name,
                             earlier->place.line);
    warn_of_idle_removals(load, node);
    JB_PUSH(reader->arena, spec->variants, variant);
    return true;
}

static bool read_variants(loading *load)
{
    const jb_node *list = load->spec->variants_node;
    if (!list)
        return read_variant(load,
                            jb_node_new(load->reader.arena, JB_NODE_MAP, load->inherited->place));
    if (list->items.count > MOST_VARIANTS)
        return JB_REFUSE(load->reader.error, list->place, "sweep a param instead",
                         "there are more than %d variants", MOST_VARIANTS);
    JB_EACH (item, list->items)
        if (!read_variant(load, *item))
            return false;
    return true;
}

static bool find_baseline(loading *load)
{
    jb_spec *spec = load->spec;
    const jb_node *wanted = spec->baseline_node;
    if (wanted && !jb_node_expect(wanted, JB_NODE_SCALAR, "baseline", load->reader.error))
        return false;
    jb_strings names = {0};
    JB_EACH (variant, spec->variants)
        JB_PUSH(load->reader.arena, names, variant->name);
    int found = wanted ? jb_strings_find(names, wanted->text) : 0;
    if (wanted && found < 0) {
        jb_error_set_at(load->reader.error, wanted->place, "the baseline '%s' is not a variant",
                        wanted->text);
        return jb_hint_nearest(load->reader.error, wanted->text, names);
    }
    spec->baseline = &spec->variants.items[found];
    return true;
}

bool jb_spec_parse(jb_arena *arena, const char *path, jb_bytes raw, jb_spec_overrides *overrides,
                   jb_spec **result, jb_error *error)
{
    const jb_node *root;
    if (!jb_yaml_parse(arena, path, raw, &root, error))
        return false;
    jb_spec *spec = *result = JB_NEW(arena, jb_spec);
    spec->document = root->place.document;
    // A spec that comes through a pipe has no folder of its own.
    spec->folder = jb_file_is_special(path) ? "." : jb_path_folder(arena, path);
    spec->name = jb_string_printable(arena, jb_path_stem(arena, path));
    spec->version = 1;
    JB_PUSH(arena, spec->archs, (jb_arch){0});

    jb_spec_overrides none = {0};
    loading load = {.reader = {.arena = arena, .error = error, .spec = spec, .top = &jb_spec_table},
                    .spec = spec,
                    .overrides = overrides ? overrides : &none};
    if (!read_top_level(&load, root) || !apply_overrides(&load) ||
        (spec->parity && !check_parity(spec->parity, error)) ||
        (spec->reference_node && !check_reference_keys(&load.reader, spec->reference_node)))
        return false;
    if (spec->flag_sets.count == 0)
        JB_PUSH(arena, spec->flag_sets, (jb_flag_set){0});
    return read_variants(&load) && find_baseline(&load) &&
           (!spec->overrides.revision || jb_variants_add_revision(&load.reader, spec));
}

bool jb_spec_load(jb_arena *arena, const char *path, jb_spec_overrides *overrides, jb_spec **spec,
                  jb_error *error)
{
    if (jb_string_ends(path, ".cu") || jb_string_ends(path, ".cuh")) {
        jb_error_set(error, JB_EXIT_USAGE, "%s is CUDA source, not a spec", path);
        return JB_HINT(error, "'jitbench init %s' prints a spec for it", path);
    }
    jb_arena scratch = {0};
    jb_bytes raw;
    bool ok = jb_file_read(&scratch, path, JB_YAML_MOST_BYTES, &raw, error) &&
              jb_spec_parse(arena, path, raw, overrides, spec, error);
    jb_arena_free(&scratch);
    return ok;
}
