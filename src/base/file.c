#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

enum { READ_BLOCK = 1 << 16 };

static bool read_blocks(const char *path, size_t limit, jb_text *text, jb_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return JB_FAIL(error, JB_EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
    char block[READ_BLOCK];
    size_t total = 0, size;
    while (total <= limit && (size = fread(block, 1, sizeof block, file)) > 0) {
        jb_text_append(text, block, size);
        total += size;
    }
    int failure = ferror(file) ? errno : 0;
    if (fclose(file) != 0 && !failure)
        failure = errno;
    if (failure)
        return JB_FAIL(error, JB_EXIT_USAGE, "cannot read %s: %s", path, strerror(failure));
    if (total > limit)
        return JB_FAIL(error, JB_EXIT_USAGE, "%s is larger than the limit of %zu MiB", path,
                       limit >> 20);
    return true;
}

bool jb_file_read(jb_arena *arena, const char *path, size_t limit, jb_bytes *contents,
                  jb_error *error)
{
    jb_text text = {.arena = arena};
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size <= limit) {
        text.capacity = (size_t)status.st_size + 1;
        text.data = jb_arena_alloc(arena, text.capacity, 1);
    }
    if (!read_blocks(path, limit, &text, error))
        return false;
    *contents = (jb_bytes){jb_text_string(&text), text.length};
    return true;
}

void jb_file_add_release(jb_hash *hash, const char *path)
{
    char real[PATH_MAX];
    struct stat status;
    jb_hash_add_string(hash, path && realpath(path, real) ? real : path);
    if (path && stat(path, &status) == 0) {
        jb_hash_add_int(hash, status.st_size);
        jb_hash_add(hash, &status.st_mtim, sizeof status.st_mtim);
    }
}

bool jb_file_map(const char *path, jb_bytes *contents, jb_error *error)
{
    struct stat status;
    void *mapped = MAP_FAILED;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        mapped = status.st_size == 0
                     ? (void *)""
                     : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    int failure = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (mapped == MAP_FAILED)
        return JB_FAIL(error, JB_EXIT_USAGE, "cannot read %s: %s", path, strerror(failure));
    *contents = (jb_bytes){mapped, (size_t)status.st_size};
    return true;
}

void jb_file_unmap(jb_bytes contents)
{
    if (contents.size > 0)
        (void)munmap((void *)contents.data, contents.size); // it fails only for what was not mapped
}

void jb_file_add_identity(jb_hash *hash, const char *path)
{
    struct stat status;
    jb_file_add_release(hash, path);
    if (path && stat(path, &status) == 0)
        jb_hash_add(hash, &status.st_ctim, sizeof status.st_ctim);
}

bool jb_file_write_all(int descriptor, const void *data, size_t size)
{
    for (const char *at = data; size > 0;) {
        ssize_t written = write(descriptor, at, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        at += written;
        size -= (size_t)written;
    }
    return true;
}

static bool cannot_write(const char *path, int failure, jb_error *error)
{
    return JB_FAIL(error, JB_EXIT_MACHINE, "cannot write %s: %s",
                   strcmp(path, "-") == 0 ? "to stdout" : path, strerror(failure));
}

// A file with no name vanishes with a process that is killed. Not every file system has them.
static FILE *open_replacement(jb_output *output)
{
    static atomic_uint serial;
    struct stat old;
    bool replaces = stat(output->path, &old) == 0;
    if (replaces ? access(output->path, W_OK) != 0 : errno != ENOENT)
        return NULL;
    output->target = jb_path_real(&output->arena, output->path);
    const char *folder = jb_path_folder(&output->arena, output->target);
    output->temporary = jb_string_printf(&output->arena, "%s/.jitbench-%d-%u-%.0f.tmp", folder,
                                         getpid(), serial++, jb_clock_seconds() * 1e6);
    mode_t mode = replaces ? old.st_mode & 0777 : 0666;
    int descriptor =
        jb_folder_exists("/proc/self/fd") ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, mode) : -1;
    output->nameless = descriptor >= 0;
    if (descriptor < 0)
        descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return descriptor < 0 ? NULL : jb_memory_checked(fdopen(descriptor, "w"));
}

bool jb_output_open(jb_output *output, const char *path, jb_error *error)
{
    *output = (jb_output){.path = path};
    if (jb_file_is_stdout(path))
        output->stream = stdout;
    else if (jb_folder_exists(path) || jb_string_ends(path, "/"))
        errno = EISDIR;
    else
        output->stream = jb_file_is_special(path) ? fopen(path, "ae") : open_replacement(output);
    if (output->stream)
        return true;
    int failure = errno;
    jb_arena_free(&output->arena);
    return cannot_write(path, failure, error);
}

// A sandbox may let a nameless file be made and not linked; then it is copied.
static bool give_name(jb_output *output)
{
    int whole = fileno(output->stream);
    const char *open_file = jb_string_printf(&output->arena, "/proc/self/fd/%d", whole);
    output->nameless =
        linkat(AT_FDCWD, open_file, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0;
    int copy = output->nameless
                   ? open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                   : -1;
    if (copy < 0)
        return !output->nameless;
    output->nameless = false;
    char block[READ_BLOCK];
    ssize_t size;
    for (off_t at = 0; (size = pread(whole, block, sizeof block, at)) > 0 &&
                       jb_file_write_all(copy, block, (size_t)size);)
        at += size;
    return close(copy) == 0 && size == 0;
}

bool jb_output_commit(jb_output *output, bool durable, jb_error *error)
{
    int failure = 0;
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (durable && output->temporary && fsync(fileno(output->stream)) != 0) ||
        (output->nameless && !give_name(output)))
        failure = errno ? errno : EIO;
    if (output->stream != stdout && fclose(output->stream) != 0 && !failure)
        failure = errno;
    output->stream = NULL;
    if (!failure && output->temporary && rename(output->temporary, output->target) != 0)
        failure = errno;
    if (!failure)
        output->temporary = NULL;
    jb_output_discard(output);
    return !failure || cannot_write(output->path, failure, error);
}

void jb_output_discard(jb_output *output)
{
    if (output->stream && output->stream != stdout)
        (void)fclose(output->stream); // its contents are being thrown away
    if (output->temporary && !output->nameless && unlink(output->temporary) != 0)
        jb_warn("cannot remove %s: %s", output->temporary, strerror(errno));
    jb_arena_free(&output->arena);
}

bool jb_output_check(const char *path, jb_error *error)
{
    // Opening and closing a pipe would end its reader's input.
    if (jb_file_is_special(path))
        return strcmp(path, "-") == 0 || access(path, W_OK) == 0 ||
               cannot_write(path, errno, error);
    jb_output output;
    if (!jb_output_open(&output, path, error))
        return false;
    // An empty file fits on a full disk.
    bool ok = jb_file_write_all(fileno(output.stream), "\n", 1) || cannot_write(path, errno, error);
    jb_output_discard(&output);
    return ok;
}

bool jb_file_write(const char *path, jb_bytes contents, jb_error *error)
{
    jb_output output;
    if (!jb_output_open(&output, path, error))
        return false;
    if (contents.size > 0 &&
        fwrite(contents.data, 1, contents.size, output.stream) != contents.size) {
        int failure = errno;
        jb_output_discard(&output);
        return cannot_write(path, failure, error);
    }
    return jb_output_commit(&output, false, error);
}

bool jb_file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool jb_file_is_stdout(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool jb_file_is_special(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || jb_string_starts(path, "/dev/std") ||
           jb_string_starts(path, "/dev/fd/") || jb_string_starts(path, "/proc/self/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool same_inode(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool jb_file_same(const char *a, const char *b)
{
    jb_arena arena = {0};
    bool same =
        same_inode(a, b) || (strcmp(jb_path_name(a), jb_path_name(b)) == 0 &&
                             same_inode(jb_path_folder(&arena, a), jb_path_folder(&arena, b)));
    jb_arena_free(&arena);
    return same;
}

bool jb_folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool jb_folder_create(const char *path, jb_error *error)
{
    if (jb_folder_exists(path))
        return true;
    jb_arena arena = {0};
    const char *parent = jb_path_folder(&arena, path);
    bool ok = strcmp(parent, path) == 0 || jb_folder_create(parent, error);
    jb_arena_free(&arena);
    if (ok && mkdir(path, 0777) != 0) {
        int failure = errno;
        if (!jb_folder_exists(path))
            return JB_FAIL(error, JB_EXIT_MACHINE, "cannot create the folder %s: %s", path,
                           strerror(failure));
    }
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool jb_folder_remove(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

static int compare_versions(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

jb_strings jb_folder_match(jb_arena *arena, const char *folder, const char *pattern)
{
    jb_text escaped = {.arena = arena};
    for (const char *at = folder; *at; at++)
        jb_text_printf(&escaped, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    jb_text_printf(&escaped, "%s%s", jb_string_ends(folder, "/") ? "" : "/", pattern);

    jb_strings paths = {0};
    glob_t found;
    int result = glob(escaped.data, GLOB_NOSORT, NULL, &found);
    if (result == GLOB_NOSPACE)
        jb_memory_exhausted();
    if (result != 0)
        return paths;
    for (size_t i = 0; i < found.gl_pathc; i++)
        JB_PUSH(arena, paths, jb_string_copy(arena, found.gl_pathv[i]));
    globfree(&found);
    if (paths.items)
        qsort(paths.items, paths.count, sizeof *paths.items, compare_versions);
    return paths;
}

const char *jb_path_join(jb_arena *arena, const char *folder, const char *name)
{
    if (name[0] == '/' || strcmp(folder, ".") == 0)
        return jb_string_copy(arena, name);
    return jb_string_printf(arena, "%s%s%s", folder, jb_string_ends(folder, "/") ? "" : "/", name);
}

const char *jb_path_folder(jb_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash          ? "."
           : slash == path ? "/"
                           : jb_string_slice(arena, path, (size_t)(slash - path));
}

const char *jb_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *jb_path_stem(jb_arena *arena, const char *path)
{
    const char *name = jb_path_name(path), *dot = strrchr(name, '.');
    return jb_string_slice(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

const char *jb_path_real(jb_arena *arena, const char *path)
{
    char real[PATH_MAX];
    return jb_string_copy(arena, realpath(path, real) ? real : path);
}

const char *jb_path_find_program(jb_arena *arena, const char *name)
{
    const char *search = jb_environment_get("PATH");
    jb_strings folders = jb_string_split(arena, search ? search : "", ':');
    JB_EACH (folder, folders) {
        const char *path = jb_path_join(arena, *folder, name);
        if (**folder && jb_file_exists(path) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

const char *jb_environment_get(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

double jb_environment_number(const char *name, double fallback)
{
    const char *text = jb_environment_get(name);
    char *end;
    double number = text ? strtod(text, &end) : fallback;
    if (!text || (number > 0 && !*end))
        return number;
    jb_warn("%s must be a positive number, not '%s'; using %g", name, text, fallback);
    return fallback;
}
