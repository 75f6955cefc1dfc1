#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

// Made only after the lock is taken, so a folder that has it and is unlocked has lost its owner.
// It names the host, since locks need not reach across the machines that share a folder.
static const char *mark_name(jb_arena *arena)
{
    struct utsname host;
    return jb_string_printf(arena, "made-by-jitbench-on-%s",
                            uname(&host) == 0 ? host.nodename : "");
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_abandoned(jb_arena *arena, const char *parent)
{
    jb_strings paths = jb_folder_match(arena, parent, "jitbench-??????");
    JB_EACH (path, paths) {
        struct stat status;
        int folder = open_folder(*path);
        if (folder < 0)
            continue;
        if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
            faccessat(folder, mark_name(arena), F_OK, 0) == 0 &&
            flock(folder, LOCK_EX | LOCK_NB) == 0)
            (void)jb_folder_remove(*path); // what is left costs only space
        close(folder);
    }
}

bool jb_scratch_create(jb_arena *arena, jb_scratch *scratch, jb_error *error)
{
    const char *parent = jb_environment_get("TMPDIR");
    parent = jb_path_real(arena, parent ? parent : "/tmp");
    remove_abandoned(arena, parent);
    const char *path = mkdtemp(jb_string_printf(arena, "%s/jitbench-XXXXXX", parent));
    if (!path)
        return JB_FAIL(error, JB_EXIT_MACHINE, "cannot create a folder in %s: %s; set TMPDIR",
                       parent, strerror(errno));
    *scratch = (jb_scratch){path, open_folder(path)};
    // With no lock or no mark it still serves, and no other run will take it for abandoned.
    if (scratch->lock >= 0 && flock(scratch->lock, LOCK_EX | LOCK_NB) == 0)
        (void)mkdirat(scratch->lock, mark_name(arena), 0700);
    return true;
}

void jb_scratch_remove(jb_scratch *scratch)
{
    if (!scratch->path)
        return;
    if (!jb_folder_remove(scratch->path) && errno != ENOENT)
        jb_warn("cannot remove %s: %s", scratch->path, strerror(errno));
    if (scratch->lock >= 0)
        close(scratch->lock);
    *scratch = (jb_scratch){0};
}
