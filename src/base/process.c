#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/text.h"

enum { CANNOT_EXECUTE = 127, LARGEST_OUTPUT = 64 << 20, LONGEST_DEATH_SECONDS = 30 };

#define PATIENCE_VARIABLE "JITBENCH_WORKER_TIMEOUT"
#define KILLED "killed, perhaps for lack of memory"
#define OUT_OF_MEMORY "ran out of memory"

typedef struct spawn {
    const char *path;
    char *const *arguments, *const *environment;
    const char *folder;
    int output, errors; // become stdout and stderr
    int channel;        // becomes JB_WORKER_DESCRIPTOR unless negative
    pid_t group;        // the process group that it joins; 0 for a new one
} spawn;

// Keeps `from` open across exec under the number `to`.
static bool inherit(int from, int to)
{
    return from == to ? fcntl(to, F_SETFD, 0) == 0 : dup2(from, to) == to;
}

// When memory runs out, the system is to kill a child, which costs one point, not the main process.
static void volunteer_for_killing(void)
{
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0)
        (void)jb_file_write_all(score, "1000", 4); // a sandbox may refuse
}

// A scheduler signals every process of a job. A worker that died of that would be taken for a
// crash, so it waits for the main process to stop it.
static bool set_signals(bool is_worker)
{
    void (*stopping)(int) = is_worker ? SIG_IGN : SIG_DFL;
    return signal(SIGTTOU, SIG_IGN) != SIG_ERR && signal(SIGINT, stopping) != SIG_ERR &&
           signal(SIGTERM, stopping) != SIG_ERR && signal(SIGHUP, stopping) != SIG_ERR &&
           signal(SIGPIPE, stopping) != SIG_ERR;
}

// Runs between fork and exec in a process that had threads, so only system calls are safe.
static _Noreturn void become(const spawn *child, pid_t parent)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    volunteer_for_killing();
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        setpgid(0, child->group) == 0 && set_signals(child->channel >= 0) && nothing >= 0 &&
        inherit(nothing, STDIN_FILENO) && inherit(child->output, STDOUT_FILENO) &&
        inherit(child->errors, STDERR_FILENO) &&
        (child->channel < 0 || inherit(child->channel, JB_WORKER_DESCRIPTOR)) &&
        (!child->folder || chdir(child->folder) == 0))
        execve(child->path, child->arguments, child->environment);
    _exit(CANNOT_EXECUTE);
}

// The system kills only a dead parent's own children. This process leads a program's group, and
// kills all of it when the parent dies.
static _Noreturn void guard_group(pid_t parent)
{
    enum { USUAL_DESCRIPTORS = 1024 };
    sigset_t all, orphaned;
    if (sigfillset(&all) != 0 || sigemptyset(&orphaned) != 0 ||
        sigaddset(&orphaned, SIGUSR1) != 0 || sigprocmask(SIG_SETMASK, &all, NULL) != 0 ||
        setpgid(0, 0) != 0 || prctl(PR_SET_PDEATHSIG, SIGUSR1) != 0)
        _exit(CANNOT_EXECUTE);
    for (int descriptor = 0; descriptor < USUAL_DESCRIPTORS; descriptor++)
        close(descriptor);
    while (getppid() == parent && sigwaitinfo(&orphaned, NULL) < 0 && errno == EINTR) {
    }
    _exit(kill(0, SIGKILL));
}

// Gives the new group, or 0 if the program will have to do without a guard.
static pid_t start_guard(void)
{
    pid_t parent = getpid(), guard = fork();
    if (guard == 0)
        guard_group(parent);
    if (guard > 0)
        (void)setpgid(guard, guard); // it does the same, but perhaps too late for the program
    return guard > 0 ? guard : 0;
}

// Starts the child and closes `its_end`; on failure closes `our_end` too.
static bool start(const spawn *child, int our_end, int its_end, pid_t *pid, jb_error *error)
{
    pid_t parent = getpid();
    *pid = fork();
    if (*pid == 0)
        become(child, parent);
    int failure = errno;
    close(its_end);
    if (*pid > 0)
        return true;
    close(our_end);
    *pid = 0;
    return JB_FAIL(error, JB_EXIT_MACHINE, "cannot start %s: %s", child->arguments[0],
                   strerror(failure));
}

// The group holds what the child started; it does not exist yet if the child is very young.
static bool kill_group(pid_t pid)
{
    return kill(-pid, SIGKILL) == 0 || kill(pid, SIGKILL) == 0 || errno == ESRCH;
}

// Returns the wait status, or -1.
static int kill_and_reap(pid_t pid)
{
    if (!kill_group(pid))
        return -1;
    // A process that is stuck inside a driver never dies, and must not hold up the results.
    double start = jb_clock_seconds(), waited;
    while ((waited = jb_clock_seconds() - start) < LONGEST_DEATH_SECONDS) {
        int status;
        pid_t reaped = waitpid(pid, &status, WNOHANG);
        if (reaped != 0)
            return reaped == pid ? status : -1;
        (void)usleep(100 + (useconds_t)(waited * 1e4)); // a signal only makes it look sooner
    }
    return -1;
}

static const char *describe_ending(int status)
{
    static _Thread_local char text[96];
    if (status != -1 && WIFEXITED(status) && WEXITSTATUS(status) == JB_WORKER_OUT_OF_MEMORY)
        snprintf(text, sizeof text, OUT_OF_MEMORY);
    else if (status != -1 && WIFEXITED(status))
        snprintf(text, sizeof text, "exited with %d", WEXITSTATUS(status));
    else if (status != -1 && WIFSIGNALED(status))
        snprintf(text, sizeof text, "was ended by signal %d (%s)", WTERMSIG(status),
                 WTERMSIG(status) == SIGKILL ? KILLED : strsignal(WTERMSIG(status)));
    else
        snprintf(text, sizeof text, "was lost");
    return text;
}

// Waits, without reaping, until the child has ended or the deadline passes.
static bool await_ending(pid_t pid, double deadline)
{
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
            return true;
        if (jb_clock_seconds() > deadline || jb_interrupt_pending() || usleep(500) != 0)
            return false;
    }
}

static char **terminated(jb_arena *arena, jb_strings strings)
{
    char **array = JB_NEW_ARRAY(arena, char *, strings.count + 1);
    for (size_t i = 0; i < strings.count; i++)
        array[i] = (char *)strings.items[i];
    return array;
}

static char **environment_with(jb_arena *arena, jb_strings changes)
{
    jb_strings all = {0};
    JB_EACH (change, changes)
        JB_PUSH(arena, all, *change);
    for (char **variable = environ; *variable; variable++) {
        bool replaced = false;
        JB_EACH (change, changes)
            replaced |= strncmp(*change, *variable, strcspn(*change, "=") + 1) == 0;
        if (!replaced)
            JB_PUSH(arena, all, *variable);
    }
    return terminated(arena, all);
}

bool jb_worker_start(jb_worker *worker, const char *role, jb_strings environment, jb_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return JB_FAIL(error, JB_EXIT_MACHINE, "cannot connect a worker: %s", strerror(errno));
    char *arguments[] = {"jitbench", (char *)role, NULL};
    jb_arena arena = {0};
    spawn child = {"/proc/self/exe",
                   arguments,
                   environment_with(&arena, environment),
                   NULL,
                   STDERR_FILENO,
                   STDERR_FILENO,
                   ends[1],
                   0};
    worker->channel = ends[0];
    bool ok = start(&child, ends[0], ends[1], &worker->pid, error);
    jb_arena_free(&arena);
    return ok;
}

const char *jb_worker_stop(jb_worker *worker)
{
    if (!worker->pid)
        return "was not running";
    int status = kill_and_reap(worker->pid);
    close(worker->channel);
    *worker = (jb_worker){0};
    return describe_ending(status);
}

void jb_worker_kill(const jb_worker *worker)
{
    if (worker->pid)
        (void)kill_group(worker->pid); // stopping it tries again
}

bool jb_worker_loss_may_pass(const char *message)
{
    return message && (strstr(message, KILLED) || strstr(message, OUT_OF_MEMORY) ||
                       strstr(message, PATIENCE_VARIABLE));
}

void jb_worker_dismiss(jb_worker *worker, double seconds)
{
    if (worker->pid && shutdown(worker->channel, SHUT_WR) == 0)
        await_ending(worker->pid, jb_clock_seconds() + seconds);
    jb_worker_stop(worker);
}

static double patience;

static void read_patience(void)
{
    patience = jb_environment_number(PATIENCE_VARIABLE, 300);
}

double jb_worker_patience(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, read_patience); // it has no errors
    return patience;
}

bool jb_program_run(jb_arena *arena, const jb_program *program, jb_program_result *result,
                    jb_error *error)
{
    const char *path = program->arguments.items[0];
    int ends[2];
    if (access(path, X_OK) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return JB_FAIL(error, JB_EXIT_MACHINE, "cannot run %s: %s", path, strerror(errno));
    spawn child = {path,
                   terminated(arena, program->arguments),
                   environment_with(arena, program->environment),
                   program->folder,
                   ends[1],
                   ends[1],
                   -1,
                   start_guard()};
    pid_t pid;
    if (!start(&child, ends[0], ends[1], &pid, error)) {
        if (child.group)
            kill_and_reap(child.group);
        return false;
    }

    double seconds = program->seconds > 0 ? program->seconds : jb_worker_patience();
    double deadline = jb_clock_seconds() + seconds;
    jb_text output = {.arena = arena};
    // A program that prints without end is never waited for, so that too needs the deadline.
    while (jb_channel_await(ends[0], deadline) == JB_CHANNEL_OK &&
           (output.length < LARGEST_OUTPUT || jb_clock_seconds() < deadline)) {
        char block[1 << 14];
        ssize_t size = read(ends[0], block, sizeof block);
        if (size == 0 || (size < 0 && errno != EINTR))
            break;
        if (size > 0 && output.length < LARGEST_OUTPUT)
            jb_text_append(&output, block, (size_t)size);
    }
    bool ended = await_ending(pid, deadline);
    close(ends[0]);
    int status = kill_and_reap(pid);
    if (child.group)
        kill_and_reap(child.group);
    *result = (jb_program_result){
        .succeeded = ended && status == 0,
        .ending = ended ? jb_string_copy(arena, describe_ending(status))
                        : jb_string_printf(arena, "did not finish in %g s", seconds),
        .output = jb_text_string(&output),
    };
    return jb_interrupt_check(error);
}

static int spawn_in_view(char **arguments, char **environment, const sigset_t *mask, pid_t *pid)
{
    posix_spawnattr_t attributes;
    sigset_t ignored_here;
    if (sigemptyset(&ignored_here) != 0 || sigaddset(&ignored_here, SIGPIPE) != 0 ||
        sigaddset(&ignored_here, SIGXFSZ) != 0 || posix_spawnattr_init(&attributes) != 0)
        return EINVAL;
    int failure = EINVAL;
    if (posix_spawnattr_setsigdefault(&attributes, &ignored_here) == 0 &&
        posix_spawnattr_setsigmask(&attributes, mask) == 0 &&
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK) == 0)
        failure = posix_spawnp(pid, arguments[0], NULL, &attributes, arguments, environment);
    (void)posix_spawnattr_destroy(&attributes); // it holds nothing
    return failure;
}

// What a terminal sends has reached the program already.
static int relay_signals(pid_t pid, const sigset_t *awaited, int *ending)
{
    pid_t reaped;
    while ((reaped = waitpid(pid, ending, WNOHANG)) == 0) {
        siginfo_t signalled;
        if (sigwaitinfo(awaited, &signalled) > 0 && signalled.si_signo != SIGCHLD &&
            signalled.si_code <= 0)
            (void)kill(pid, signalled.si_signo); // it may just have ended
    }
    return reaped == pid ? 0 : errno;
}

bool jb_program_attend(jb_strings arguments, jb_strings environment, int *status, jb_error *error)
{
    enum { SIGNALLED = 128 };
    static const int numbers[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t awaited, before;
    bool ready = sigemptyset(&awaited) == 0;
    for (size_t i = 0; i < JB_COUNT(numbers); i++)
        ready = ready && sigaddset(&awaited, numbers[i]) == 0;
    if (!ready || pthread_sigmask(SIG_BLOCK, &awaited, &before) != 0)
        return JB_FAIL(error, JB_EXIT_MACHINE, "cannot set up signals");
    jb_arena arena = {0};
    pid_t pid;
    int ending = 0, failure = spawn_in_view(terminated(&arena, arguments),
                                            environment_with(&arena, environment), &before, &pid);
    failure = failure ? failure : relay_signals(pid, &awaited, &ending);
    while (sigtimedwait(&awaited, NULL, &(struct timespec){0}) > 0) { // they were meant for it
    }
    jb_arena_free(&arena);
    *status = WIFSIGNALED(ending) ? SIGNALLED + WTERMSIG(ending) : WEXITSTATUS(ending);
    if (pthread_sigmask(SIG_SETMASK, &before, NULL) != 0)
        return JB_FAIL(error, JB_EXIT_MACHINE, "cannot set up signals");
    return !failure || JB_FAIL(error, JB_EXIT_USAGE, "cannot run %s: %s", arguments.items[0],
                               strerror(failure));
}

// cgroup v2 has "QUOTA PERIOD", or "max PERIOD" for no limit.
static double processor_quota(void)
{
    jb_arena arena = {0};
    jb_bytes text;
    jb_error absent;
    double quota = 0, period = 0;
    if (jb_file_read(&arena, "/sys/fs/cgroup/cpu.max", 256, &text, &absent)) {
        char *rest;
        quota = strtod(text.data, &rest);
        period = strtod(rest, NULL);
    }
    jb_arena_free(&arena);
    return quota > 0 && period > 0 ? ceil(quota / period) : INFINITY;
}

int jb_processor_count(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)fmin((double)count, processor_quota()) : 1;
}

int jb_stderr_mute(void)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return -1;
    int saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (saved >= 0)
        (void)dup2(nowhere, STDERR_FILENO); // restoring is harmless if this fails
    (void)close(nowhere);
    return saved;
}

void jb_stderr_restore(int saved)
{
    if (saved < 0)
        return;
    (void)dup2(saved, STDERR_FILENO); // there would be nowhere to report a failure
    (void)close(saved);
}
