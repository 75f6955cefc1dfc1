#include "spec/arch.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

jb_arch jb_arch_make(int capability, char suffix, bool ptx)
{
    jb_arch arch = {.capability = capability, .suffix = suffix, .ptx = ptx};
    snprintf(arch.name, sizeof arch.name, "%s_%d%.1s", ptx ? "compute" : "sm", capability % 1000,
             &suffix);
    return arch;
}

static bool skip(const char **at, const char *prefix)
{
    bool found = strncasecmp(*at, prefix, strlen(prefix)) == 0;
    *at += found ? strlen(prefix) : 0;
    return found;
}

bool jb_arch_parse(const char *text, jb_place place, jb_arch *arch, jb_error *error)
{
    *arch = (jb_arch){0};
    if (strcasecmp(text, "native") == 0)
        return true;
    const char *at = text;
    bool ptx = skip(&at, "compute");
    if (ptx || skip(&at, "sm"))
        at += *at == '_' || *at == '-';
    int capability = 0;
    for (; isdigit((unsigned char)*at) && capability < 100; at++)
        capability = 10 * capability + (*at - '0');
    if (at[0] == '.' && isdigit((unsigned char)at[1])) {
        capability = 10 * capability + (at[1] - '0');
        at += 2;
    }
    char suffix = (char)tolower((unsigned char)*at);
    if (capability >= 30 && capability < 1000 &&
        (!suffix || ((suffix == 'a' || suffix == 'f') && !at[1]))) {
        *arch = jb_arch_make(capability, suffix, ptx);
        return true;
    }
    jb_error_set_at(error, place, "'%s' is not an arch", text);
    if (strpbrk(text, ",; "))
        return JB_HINT(error, "list several as [sm_80, sm_90], or as --arch sm_80,sm_90");
    return JB_HINT(error, "write native, or one such as sm_90, sm_90a or compute_80");
}

const char *jb_arch_name(const jb_arch *arch)
{
    return arch->capability ? arch->name : "native";
}

bool jb_arch_runs_on(const jb_arch *arch, int capability)
{
    if (arch->suffix == 'a')
        return capability == arch->capability;
    bool same_family = capability / 10 == arch->capability / 10;
    return capability >= arch->capability && (same_family || (arch->ptx && !arch->suffix));
}
