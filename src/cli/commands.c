#include "cli/cli.h"

enum {
    BUILDS =
        JB_TAKES_OUTPUTS | JB_TAKES_POINTS | JB_TAKES_BUILDING | JB_TAKES_DEVICE | JB_TAKES_SEED
};

const jb_command jb_commands[] = {
    {"run", "SPEC...", "compile, verify, measure and rank every point", 1, SIZE_MAX, BUILDS,
     jb_command_run},
    {"check", "SPEC...", "validate specs and list their points; compiles nothing", 1, SIZE_MAX,
     BUILDS, jb_command_check},
    {"compile", "SPEC...", "build every point and show its resources; needs no GPU", 1, SIZE_MAX,
     BUILDS, jb_command_compile},
    {"parity", "SPEC...", "compare NVRTC's build of each kernel with nvcc's", 1, SIZE_MAX, BUILDS,
     jb_command_parity},
    {"init", "FILE.cu", "list a file's kernels, or print a spec for one", 1, 1, 0, jb_command_init},
    {"compare", "OLD.json NEW.json", "fail if a point has become slower or broken", 2, 2, 0,
     jb_command_compare},
    {"report", "RESULTS.json...", "merge results files and render them again", 1, SIZE_MAX,
     JB_TAKES_OUTPUTS, jb_command_report},
    {"probe", "", "measure the GPU's ceilings and latencies", 0, 0,
     JB_TAKES_OUTPUTS | JB_TAKES_BUILDING | JB_TAKES_DEVICE | JB_TAKES_SEED, jb_command_probe},
    {"list", "", "show the bundled specs, which run by name", 0, 0, 0, jb_command_list},
    {"schema", "", "print the JSON Schema of specs, for editors", 0, 0, 0, jb_command_schema},
    {"completion", "bash|zsh", "print a completion script for that shell", 1, 1, 0,
     jb_command_completion},
    {"doctor", "", "show the driver, compilers, CUPTI and GPUs that were found", 0, 0, 0,
     jb_command_doctor},
    {0},
};
