#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/process.h"
#include "cli/cli.h"
#include "compile/worker.h"

// Finished points are in the journal already, and other threads may hold locks, so it only leaves.
static void exit_for_lack_of_memory(void)
{
    fputs("jitbench: out of memory\n", stderr);
    _exit(JB_EXIT_MACHINE);
}

int main(int argc, char **argv)
{
    jb_memory_set_handler(exit_for_lack_of_memory);
    if (argc == 2 && strcmp(argv[1], JB_COMPILE_WORKER_ROLE) == 0)
        return jb_compile_worker_serve(JB_WORKER_DESCRIPTOR);
    if (argc == 2 && strcmp(argv[1], JB_GPU_WORKER_ROLE) == 0)
        return jb_gpu_worker_serve(JB_WORKER_DESCRIPTOR);
    return (int)jb_cli_run(argc, argv);
}
