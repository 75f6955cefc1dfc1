// Names are matched without regard to scope, so a name counts as the host's only if every
// declaration of it is.
#include "source/standard.h"
#include "source/steps.h"

static bool is_member(const jb_token *token)
{
    return jb_token_among(token - 1, ". ->") ||
           (jb_token_is(token - 1, "::") && token->symbol->is_sought_member &&
            !jb_token_follows_std(token));
}

// It takes its qualifier from the declaration that it defines or specialises.
static bool inherits_device(const jb_declaration *function)
{
    const jb_head *head = &function->head;
    bool found = false;
    if (!head->name || !head->name->symbol || !(head->qualifier || head->specialises))
        return false;
    JB_EACH (each, head->name->symbol->declarations) {
        const jb_declaration *other = *each;
        const jb_token *owner = other->parent ? other->parent->head.name : NULL;
        if (other->head.kind != JB_DECLARES_FUNCTION || other->head.qualifier ||
            other->head.specialises || (owner ? owner->symbol : NULL) != head->qualifier)
            continue;
        if (!jb_declaration_is_device(other))
            return false;
        found = true;
    }
    return found;
}

// A trait that asks whether a class has a member must get the answer that nvcc gives.
static void note_members(jb_token *opening)
{
    enum { LONGEST_QUESTION = 128 };
    int depth = 0;
    for (jb_token *token = opening; token->length && token < opening + LONGEST_QUESTION; token++) {
        depth += jb_token_nesting(token);
        if (depth == 0 && !jb_token_is(token + 1, "{"))
            return;
        if (jb_token_is_name(token) && jb_token_among(token - 1, ". -> ::"))
            token->symbol->is_sought_member = true;
    }
}

static void note_questions(const jb_declaration *declaration)
{
    JB_EACH (each, declaration->tokens) {
        if (jb_token_among(*each, "decltype sizeof requires noexcept") &&
            jb_token_among(*each + 1, "( {"))
            note_members(*each + 1);
        if (!jb_token_among(*each, "decltype sizeof") || !jb_token_is(*each + 1, "("))
            continue;
        const jb_token *name = *each + 2;
        while (jb_token_is_name(name) && jb_token_is(name + 1, "::"))
            name += 2;
        if (jb_token_is_name(name) && jb_token_among(name + 1, "( <"))
            name->symbol->is_asked_about = true;
    }
}

static bool is_host(const jb_prepare_input *input, const jb_declaration *declaration)
{
    const jb_head *head = &declaration->head;
    if (jb_declaration_is_device(declaration) || input->default_device)
        return false;
    if (head->kind == JB_DECLARES_FUNCTION)
        return !(head->traits & JB_WORD_CONSTEXPR) && !head->defaulted &&
               !jb_declaration_is_for_traits(declaration);
    return head->kind == JB_DECLARES_VARIABLE &&
           !(head->traits & (JB_WORD_CONST | JB_WORD_CONSTEXPR)) &&
           (!declaration->parent || head->traits & JB_WORD_STATIC);
}

static bool only_host_declares(const jb_symbol *symbol)
{
    bool found = false;
    JB_EACH (each, symbol->declarations) {
        const jb_head *head = &(*each)->head;
        bool only_repeats =
            (head->kind == JB_DECLARES_ALIAS && head->qualifier && !head->assigned) ||
            (head->kind == JB_DECLARES_TYPE && !head->has_body) || head->is_friend ||
            jb_declaration_is_constructor(*each) || head->is_destructor;
        if (!only_repeats && !(*each)->host && !(*each)->needs_host && !head->specialises)
            return false;
        found |= !only_repeats && !head->specialises;
    }
    return found;
}

static bool is_host_library_name(const jb_code_base *code, const jb_token *token)
{
    const char *name = token->symbol->name;
    if (token->symbol->declarations.count > 0 || jb_token_is(token - 1, "::"))
        return false;
    if (jb_token_is(token + 1, "::"))
        return !token->symbol->is_namespace &&
               (jb_token_among(token, "chrono boost cv torch at c10 Eigen") ||
                (jb_token_is(token, "thrust") &&
                 jb_patterns_match("*_vector *_ptr",
                                   token[2].symbol ? token[2].symbol->name : "")));
    if (jb_token_is(token + 1, "("))
        return jb_patterns_match("cudaMalloc* cudaFree* cudaMem* cudaDevice* cudaGet* cudaEvent* "
                                 "cudaStream* cudaLaunch* fopen fprintf exit abort rand srand atoi "
                                 "atof getenv time strlen",
                                 name);
    return jb_token_among(token, "FILE stderr stdout timeval timespec pthread_t") ||
           (code->opens_std &&
            (jb_token_is(token + 1, "<")
                 ? jb_token_among(token, "vector map unordered_map set list deque function "
                                         "unique_ptr shared_ptr")
                 : jb_token_among(token, "string cout cerr ostream ofstream ifstream mt19937")));
}

// A name that stands right after a type is being declared, not used.
static bool is_declared_here(const jb_token *token)
{
    return jb_token_traits(token - 1) & (JB_WORD_TYPE | JB_WORD_CLASS) ||
           (jb_token_is_name(token - 1) && jb_token_among(token + 1, ", ) = > ;"));
}

static bool is_local(const jb_declaration *declaration, const jb_symbol *symbol)
{
    for (; declaration; declaration = declaration->parent)
        JB_EACH (token, declaration->tokens)
            if ((*token)->symbol == symbol && is_declared_here(*token))
                return true;
    return false;
}

static bool names_host(const jb_code_base *code, const jb_declaration *in, const jb_token *token)
{
    if (jb_token_is(token, "<<<"))
        return !jb_token_is(token - 1, "operator");
    if (!jb_token_is_name(token) || is_member(token))
        return false;
    if (jb_token_follows_std(token) || (token == in->head.name && jb_declaration_is_in_std(in)))
        return !jb_standard_has(token->symbol->name);
    return (is_host_library_name(code, token) || only_host_declares(token->symbol)) &&
           !is_local(in, token->symbol);
}

static const jb_token *find_need(const jb_code_base *code, const jb_declaration *declaration)
{
    JB_EACH (token, declaration->tokens)
        if (names_host(code, declaration, *token))
            return *token;
    JB_EACH (each, declaration->members) {
        const jb_head *head = &(*each)->head;
        bool takes_room = head->kind == JB_DECLARES_VARIABLE || head->instance;
        if (takes_room && !(head->traits & (JB_WORD_STATIC | JB_WORD_ALIAS)) && (*each)->needs_host)
            return (*each)->needs_host;
    }
    return NULL;
}

static bool opens_std(const jb_declaration *declaration)
{
    JB_EACH (token, declaration->tokens)
        if (jb_token_is(*token, "std") && jb_token_is(*token - 1, "namespace"))
            return declaration->head.kind == JB_DECLARES_USING_NAMESPACE;
    return false;
}

void jb_code_base_find_host(jb_code_base *code, const jb_prepare_input *input)
{
    enum { MOST_ROUNDS = 8 }; // a declaration mostly follows what it uses
    JB_EACH (each, code->declarations)
        note_questions(*each);
    JB_EACH (each, code->declarations) {
        jb_declaration *declaration = *each;
        if (declaration->head.kind == JB_DECLARES_FUNCTION && inherits_device(declaration))
            declaration->head.traits |= JB_WORD_DEVICE;
        declaration->host = is_host(input, declaration);
        code->opens_std |= opens_std(declaration);
    }
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        JB_EACH (each, code->declarations) {
            jb_declaration *declaration = *each;
            if (declaration->needs_host || jb_declaration_is_device(declaration) ||
                (declaration->host && !declaration->parent))
                continue;
            declaration->needs_host = find_need(code, declaration);
            changed |= declaration->needs_host != NULL;
        }
    }
}
