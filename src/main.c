#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/process.h"
#include "cli/cli.h"
#include "compile/worker.h"
#include "worker/worker.h"

// Finished points are in the journal already, and other threads may hold locks, so it only leaves.
static void exit_for_lack_of_memory(void)
{
    fputs("jitbench: out of memory\n", stderr);
    _exit(JB_EXIT_MACHINE);
}

static void end_worker_for_lack_of_memory(void)
{
    _exit(JB_WORKER_OUT_OF_MEMORY);
}

// A closed stdout would give its number to the next file opened, and the table would land there.
// An ignored SIGCHLD would hide how workers end.
static bool mend_inheritance(void)
{
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != descriptor)
            return false;
    return signal(SIGCHLD, SIG_DFL) != SIG_ERR;
}

int main(int argc, char **argv)
{
    jb_memory_set_handler(end_worker_for_lack_of_memory);
    if (argc == 2 && strcmp(argv[1], JB_COMPILE_WORKER_ROLE) == 0)
        return jb_compile_worker_serve(JB_WORKER_DESCRIPTOR);
    if (argc == 2 && strcmp(argv[1], JB_GPU_WORKER_ROLE) == 0)
        return jb_gpu_worker_serve(JB_WORKER_DESCRIPTOR);
    jb_memory_set_handler(exit_for_lack_of_memory);
    return mend_inheritance() ? jb_cli_run(argc, argv) : JB_EXIT_MACHINE;
}
