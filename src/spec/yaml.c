// The tree is built from libyaml's events, since its own loader has no limits and allows cycles.
#include "spec/yaml.h"

#include <string.h>
#include <yaml.h>

#include "base/hash.h"
#include "base/text.h"
#include "spec/characters.h"
#include "spec/commas.h"
#include "spec/syntax.h"

// A node, and what it amounts to with its aliases written out.
typedef struct subtree {
    const jb_node *node; // NULL for the end of a list or mapping
    size_t nodes, bytes;
    int height;
    size_t start, end;        // in characters
    const jb_node *lookalike; // the first scalar that was let off only for standing under an x- key
} subtree;

typedef struct loader {
    jb_arena *arena, scratch;
    const jb_document *document;
    const char *cursor; // the start of line `cursor_line`
    int cursor_line;
    const jb_node *open_bracket; // the innermost { } or [ ]
    yaml_parser_t parser;
    jb_map anchors;
    size_t nodes, bytes;
    const jb_node *bare_code; // the key, while the last value is `code:` without a |
    jb_error *error;
} loader;

// Where a node stands.
typedef struct position {
    int depth;
    bool in_flow;
    bool free_text; // prose, code or a path: any character may be meant
    bool ignored;   // under an x- key, from where an alias may still bring it in
    bool code;      // `init` or `expect`, whose | blocks may have comments
} position;

static jb_place place_of(const loader *in, yaml_mark_t mark)
{
    return (jb_place){in->document, (int)mark.line + 1, (int)mark.column + 1};
}

// Lines are mostly asked for in order, so the search goes on from the last one.
static const char *find_line(loader *in, int line)
{
    if (line < in->cursor_line || !in->cursor) {
        in->cursor = in->document->text;
        in->cursor_line = 1;
    }
    for (const char *end; in->cursor_line < line && (end = strchr(in->cursor, '\n'));
         in->cursor_line++)
        in->cursor = end + 1;
    return in->cursor;
}

static const char *line_at(loader *in, int line)
{
    const char *text = find_line(in, line);
    return jb_string_slice(&in->scratch, text, strcspn(text, "\n"));
}

static bool refuse_syntax(loader *in)
{
    const yaml_parser_t *parser = &in->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        jb_memory_exhausted();
    const char *problem = parser->problem ? parser->problem : "a syntax error";
    const char *context = parser->context ? parser->context : "";
    // These are noticed only later, often at the end of the file.
    bool unclosed =
        strstr(context, "simple key") || strstr(problem, "end of stream") ||
        (strstr(context, "flow") && parser->problem_mark.line > parser->context_mark.line &&
         !strpbrk(line_at(in, (int)parser->problem_mark.line + 1), "[?"));
    jb_place place = place_of(in, unclosed ? parser->context_mark : parser->problem_mark);
    if (!*find_line(in, place.line) || in->cursor_line < place.line)
        place = in->open_bracket ? in->open_bracket->place : place;
    const char *line = line_at(in, place.line);

    size_t offset;
    const jb_lookalike *lookalike = jb_lookalike_find(line, strlen(line), &offset);
    if (lookalike) {
        jb_node whole = {.text = line, .place = {in->document, place.line, 1}};
        return jb_lookalike_refuse(lookalike, jb_node_place_within(&whole, offset), in->error);
    }
    jb_error_set_at(in->error, place, "this is not valid YAML: %s%s%s", problem,
                    *context ? " " : "", context);
    return JB_HINT(in->error, "%s", jb_syntax_hint(line, problem, context, in->bare_code != NULL));
}

static bool check_tag(loader *in, const yaml_char_t *tag, jb_place place)
{
    static const char prefix[] = "tag:yaml.org,2002:";
    static const char *const harmless[] = {
        "str", "int",   "float",        "bool",        "null",           "seq",
        "map", "merge", "python/tuple", "python/list", "python/unicode", NULL};
    const char *name = (const char *)tag;
    if (!name || (jb_string_starts(name, prefix) &&
                  jb_strings_find(jb_strings_of(harmless), name + strlen(prefix)) >= 0))
        return true;
    if (jb_string_starts(name, prefix))
        return JB_REFUSE(in->error, place,
                         "write plain numbers, text, lists and mappings, as yaml.safe_dump does",
                         "a spec cannot hold the YAML tag '!!%s'", name + strlen(prefix));
    jb_error_set_at(in->error, place, "YAML reads '%s' as a tag, so the negation would be lost",
                    name);
    return JB_HINT(in->error, "put the expression in quotes, or write 'not' in place of '!'");
}

static bool count(loader *in, const subtree *tree, position at, jb_place place)
{
    in->nodes += tree->nodes;
    in->bytes += tree->bytes;
    if (at.depth + tree->height > JB_YAML_MOST_DEPTH)
        return JB_REFUSE(in->error, place, "check for brackets that are not closed",
                         "the spec is nested more than %d levels deep", JB_YAML_MOST_DEPTH);
    if (in->nodes > JB_YAML_MOST_NODES)
        return JB_REFUSE(in->error, place, "write a long axis as a range, {from, to, step}",
                         "the spec has more than %d nodes once aliases are written out",
                         JB_YAML_MOST_NODES);
    if (in->bytes > JB_YAML_MOST_BYTES)
        return JB_REFUSE(in->error, place,
                         "move long code to a 'source' file, and data to {file: x.npy}",
                         "the spec is larger than %d MiB once aliases are written out",
                         JB_YAML_MOST_BYTES >> 20);
    return true;
}

static bool refuse_lookalike(loader *in, const jb_node *scalar)
{
    size_t offset;
    const jb_lookalike *found = jb_lookalike_find(scalar->text, strlen(scalar->text), &offset);
    return jb_lookalike_refuse(found, jb_node_place_within(scalar, offset), in->error);
}

// The file itself has none by now, but an escape can make one, as in "data\file.npy".
static bool check_escapes(loader *in, const jb_node *scalar, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)scalar->text[i];
        if ((c < ' ' && c != '\n' && c != '\t' && c != '\r') || c == 0x7f)
            return JB_REFUSE(
                in->error, scalar->place,
                "a backslash starts an escape inside \"...\"; use '...', and / in paths",
                "an escape here makes the control character U+%04X", c);
    }
    return true;
}

static bool build_scalar(loader *in, const yaml_event_t *event, position at, subtree *tree)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    size_t length = event->data.scalar.length, offset;
    jb_node *node = jb_node_new_scalar(
        in->arena, jb_string_slice(in->arena, (const char *)event->data.scalar.value, length),
        place_of(in, event->start_mark));
    tree->node = node;
    tree->bytes = length;
    switch (event->data.scalar.style) {
    case YAML_LITERAL_SCALAR_STYLE:
        node->style = JB_STYLE_LITERAL;
        node->indent = (int)strspn(find_line(in, node->place.line + 1), " ");
        break;
    case YAML_FOLDED_SCALAR_STYLE: node->style = JB_STYLE_FOLDED; break;
    case YAML_PLAIN_SCALAR_STYLE:
        node->style =
            event->end_mark.line > event->start_mark.line ? JB_STYLE_FOLDED : JB_STYLE_PLAIN;
        if (jb_strings_find(jb_strings_of(nulls), node->text) >= 0)
            node->kind = JB_NODE_NULL;
        break;
    default: node->style = JB_STYLE_QUOTED;
    }
    if (!check_tag(in, event->data.scalar.tag, node->place) || !count(in, tree, at, node->place))
        return false;
    if (node->style == JB_STYLE_QUOTED && !check_escapes(in, node, length))
        return false;
    bool is_free = at.free_text || (at.code && node->style == JB_STYLE_LITERAL);
    if (!is_free && jb_lookalike_find(node->text, length, &offset)) {
        if (!at.ignored)
            return refuse_lookalike(in, node);
        tree->lookalike = node;
    }
    return !at.in_flow || jb_commas_check_scalar(node, in->error);
}

static bool build_next(loader *in, position at, subtree *tree);

static void add_child(subtree *tree, const subtree *child)
{
    tree->height = child->height >= tree->height ? child->height + 1 : tree->height;
    tree->lookalike = tree->lookalike ? tree->lookalike : child->lookalike;
}

static bool build_list(loader *in, jb_node *list, position at, subtree *tree)
{
    for (subtree item; build_next(in, at, &item);) {
        if (!item.node)
            return !at.in_flow || jb_commas_check_list(list, in->error);
        JB_PUSH(in->arena, list->items, item.node);
        add_child(tree, &item);
    }
    return false;
}

static bool merge_into(loader *in, jb_node *map, jb_map *seen, const jb_node *merged)
{
    jb_nodes sources = jb_node_items(&in->scratch, merged);
    JB_EACH (source, sources) {
        if (!jb_node_expect(*source, JB_NODE_MAP, "<<", in->error))
            return false;
        JB_EACH (pair, (*source)->pairs) {
            jb_hash key = jb_hash_of_string(pair->key->text);
            if (!jb_map_get(seen, key)) {
                jb_map_put(&in->scratch, seen, key, (void *)pair->key);
                JB_PUSH(in->arena, map->pairs, *pair);
            }
        }
    }
    return true;
}

static bool check_key(loader *in, const jb_node *key, jb_map *seen)
{
    if (key->kind == JB_NODE_LIST || key->kind == JB_NODE_MAP) {
        jb_error_set_at(in->error, key->place, "a key must be a name");
        return JB_HINT(in->error, "for axes that move together, write \"m, n\": [[64, 128], ...]");
    }
    if (key->style == JB_STYLE_PLAIN && strchr(key->text, '?'))
        return JB_REFUSE(in->error, key->place, jb_syntax_ternary_hint, "'%s' is read as a key",
                         key->text);
    const jb_node *first = jb_map_get(seen, jb_hash_of_string(key->text));
    if (first) {
        jb_error_set_at(in->error, key->place, "the key '%s' is repeated", key->text);
        return JB_HINT(in->error, "it first stands on line %d; join the two%s", first->place.line,
                       strcmp(key->text, "<<") == 0 ? " as <<: [*a, *b]" : "");
    }
    jb_map_put(&in->scratch, seen, jb_hash_of_string(key->text), (void *)key);
    return true;
}

static position position_under(position map, const char *key)
{
    static const char *const free_keys[] = {"description", "code",    "source", "include",
                                            "file",        "against", NULL};
    map.free_text = jb_strings_find(jb_strings_of(free_keys), key) >= 0;
    map.ignored |= map.depth == 1 && jb_string_starts(key, "x-");
    map.code |= strcmp(key, "init") == 0 || strcmp(key, "expect") == 0;
    return map;
}

static bool may_have_lost_lines(loader *in, const jb_node *key, const jb_node *code)
{
    if (code->style == JB_STYLE_FOLDED || code->place.line > key->place.line)
        return true;
    const char *next = find_line(in, key->place.line + 1);
    size_t indent = strspn(next, " ");
    return code->place.line == key->place.line && next[indent] == '#' &&
           (int)indent >= key->place.column;
}

// Reads the value of `key`.
static bool build_value(loader *in, position map, const jb_node *key, subtree *value)
{
    in->bare_code = strcmp(key->text, "code") == 0 && !map.in_flow ? key : NULL;
    if (!build_next(in, position_under(map, key->text), value))
        return false;
    if (!value->node)
        return refuse_syntax(in);
    if (value->node->style != JB_STYLE_PLAIN && value->node->style != JB_STYLE_FOLDED)
        in->bare_code = NULL;
    else if (in->bare_code && value->node->kind == JB_NODE_SCALAR &&
             may_have_lost_lines(in, key, value->node))
        jb_warn_at(value->node->place, "YAML joins the lines of this code, and may drop those that "
                                       "start with '#'; write 'code: |'");
    return true;
}

static bool build_map(loader *in, jb_node *map, position at, subtree *tree)
{
    jb_map seen = {0};
    const jb_node *merged = NULL, *previous = NULL;
    for (;;) {
        subtree key, value;
        if (!build_next(in, at, &key))
            return false;
        if (!key.node)
            return !merged || merge_into(in, map, &seen, merged);
        if (!check_key(in, key.node, &seen) || !build_value(in, at, key.node, &value))
            return false;
        bool lone_key = at.in_flow && value.start == value.end && value.start <= key.end;
        if (lone_key && previous && previous->kind == JB_NODE_SCALAR &&
            !strchr(key.node->text, ':'))
            return jb_commas_refuse(previous, in->error);
        if (key.node->style == JB_STYLE_PLAIN && strcmp(key.node->text, "<<") == 0)
            merged = value.node;
        else
            JB_PUSH(in->arena, map->pairs, (jb_pair){key.node, value.node});
        add_child(tree, &value);
        previous = value.node;
    }
}

static bool build_collection(loader *in, const yaml_event_t *event, position at, subtree *tree)
{
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    jb_node *node = jb_node_new(in->arena, is_list ? JB_NODE_LIST : JB_NODE_MAP,
                                place_of(in, event->start_mark));
    size_t nodes_before = in->nodes, bytes_before = in->bytes;
    tree->node = node;
    tree->height = 1;
    if (!check_tag(in, is_list ? event->data.sequence_start.tag : event->data.mapping_start.tag,
                   node->place) ||
        !count(in, tree, at, node->place))
        return false;
    at.depth++;
    at.in_flow = is_list ? event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                         : event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    const jb_node *outer = in->open_bracket;
    in->open_bracket = at.in_flow ? node : NULL;
    bool ok = is_list ? build_list(in, node, at, tree) : build_map(in, node, at, tree);
    in->open_bracket = outer;
    tree->nodes = in->nodes - nodes_before;
    tree->bytes = in->bytes - bytes_before;
    return ok;
}

static bool follow_alias(loader *in, const yaml_event_t *event, position at, subtree *tree)
{
    const char *name = (const char *)event->data.alias.anchor;
    const subtree *target = jb_map_get(&in->anchors, jb_hash_of_string(name));
    jb_place place = place_of(in, event->start_mark);
    if (!target) {
        jb_error_set_at(in->error, place, "the alias '*%s' has no finished anchor above it", name);
        return JB_HINT(in->error, "define '&%s' earlier, outside the value that uses it", name);
    }
    if (target->lookalike && !at.free_text && !at.code && !at.ignored)
        return refuse_lookalike(in, target->lookalike);
    *tree = (subtree){target->node, target->nodes, target->bytes,    target->height,
                      tree->start,  tree->end,     target->lookalike};
    return count(in, tree, at, place);
}

static bool build_next(loader *in, position at, subtree *tree)
{
    yaml_event_t event;
    *tree = (subtree){0};
    if (!yaml_parser_parse(&in->parser, &event))
        return refuse_syntax(in);
    *tree = (subtree){.nodes = 1, .start = event.start_mark.index, .end = event.end_mark.index};
    const yaml_char_t *anchor = NULL;
    bool ok = true;
    if (event.type == YAML_ALIAS_EVENT) {
        ok = follow_alias(in, &event, at, tree);
    } else if (event.type == YAML_SCALAR_EVENT) {
        anchor = event.data.scalar.anchor;
        ok = build_scalar(in, &event, at, tree);
    } else if (event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT) {
        anchor = event.type == YAML_SEQUENCE_START_EVENT ? event.data.sequence_start.anchor
                                                         : event.data.mapping_start.anchor;
        ok = build_collection(in, &event, at, tree);
    }
    if (ok && anchor)
        jb_map_put(&in->scratch, &in->anchors, jb_hash_of_string((const char *)anchor),
                   JB_CLONE(&in->scratch, tree));
    yaml_event_delete(&event);
    return ok;
}

static bool build_stream(loader *in, const jb_node **root)
{
    // Between documents come only events that build no node.
    while (!in->parser.stream_end_produced || in->parser.state != YAML_PARSE_END_STATE) {
        subtree tree;
        if (!build_next(in, (position){0}, &tree))
            return false;
        if (!tree.node || tree.node->kind == JB_NODE_NULL)
            continue;
        if (*root) {
            jb_error_set_at(in->error, tree.node->place, "a second YAML document starts here");
            return JB_HINT(in->error, "a file holds one spec; remove the '---' or split the file");
        }
        *root = tree.node;
    }
    if (!*root) {
        jb_error_set_at(in->error, (jb_place){in->document, 1, 1}, "the spec is empty");
        return JB_HINT(in->error, "'jitbench init FILE.cu' prints one to start from");
    }
    return true;
}

// libyaml takes time in the square of their number, before it gives any event.
static bool check_directives(const jb_document *document, jb_error *error)
{
    int line = 1;
    for (const char *at = document->text; *at; line++) {
        if (jb_string_starts(at, "%TAG"))
            return JB_REFUSE(error, ((jb_place){document, line, 1}), "remove the line",
                             "a spec cannot declare tags");
        at = strchrnul(at, '\n');
        at += *at == '\n';
    }
    return true;
}

bool jb_yaml_parse(jb_arena *arena, const char *path, jb_bytes raw, const jb_node **root,
                   jb_error *error)
{
    jb_bytes text = jb_characters_decode(arena, raw);
    jb_document *document = JB_NEW(arena, jb_document);
    *document = (jb_document){jb_string_copy(arena, path), text.data};
    if (!jb_characters_check(document, text.size, error) || !check_directives(document, error))
        return false;

    loader in = {.arena = arena, .document = document, .error = error};
    if (!yaml_parser_initialize(&in.parser))
        jb_memory_exhausted();
    yaml_parser_set_input_string(&in.parser, text.data, text.size);
    *root = NULL;
    bool ok = build_stream(&in, root);
    yaml_parser_delete(&in.parser);
    jb_arena_free(&in.scratch);
    return ok;
}
