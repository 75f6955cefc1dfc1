#include "cli/cli.h"

enum {
    BUILDS =
        JB_TAKES_OUTPUTS | JB_TAKES_POINTS | JB_TAKES_BUILDING | JB_TAKES_DEVICE | JB_TAKES_SEED
};

const jb_command jb_commands[] = {
    {"run", "SPEC...", "compile, verify, measure and rank every point", 1, SIZE_MAX, BUILDS,
     jb_command_run, "relu --set n=16Mi --html relu.html"},
    {"check", "SPEC...", "validate specs and list their points; compiles nothing", 1, SIZE_MAX,
     BUILDS, jb_command_check, "kernel.yaml"},
    {"compile", "SPEC...", "build every point and show its resources; needs no GPU", 1, SIZE_MAX,
     BUILDS, jb_command_compile, "relu --arch sm_80,sm_90 --keep out"},
    {"parity", "SPEC...", "compare NVRTC's build of each kernel with nvcc's", 1, SIZE_MAX, BUILDS,
     jb_command_parity, "kernel.yaml --against libkernels.so"},
    {"init", "FILE.cu", "list a file's kernels, or print a spec for one", 1, 1, 0, jb_command_init,
     "kernel.cu --kernel softmax > kernel.yaml"},
    {"capture", "-- PROGRAM...", "list a program's kernels, or save a launch as a spec", 1,
     SIZE_MAX, JB_TAKES_DEVICE, jb_command_capture,
     "--kernel blur --source blur.cu --out blur -- ./app photo.png"},
    {"compare", "OLD.json NEW.json", "fail if a point has become slower or broken", 2, 2, 0,
     jb_command_compare, "main.json branch.json --threshold 3%"},
    {"report", "RESULTS.json...", "merge results files and render them again", 1, SIZE_MAX,
     JB_TAKES_OUTPUTS, jb_command_report, "shard-*.json --json all.json --html all.html"},
    {"probe", "", "measure the GPU's ceilings and latencies", 0, 0,
     JB_TAKES_OUTPUTS | JB_TAKES_BUILDING | JB_TAKES_DEVICE | JB_TAKES_SEED, jb_command_probe,
     "--json gpu.json"},
    {"selftest", "", "prove the checks and the verdicts on this GPU, with planted cases", 0, 0,
     JB_TAKES_OUTPUTS | JB_TAKES_BUILDING | JB_TAKES_DEVICE | JB_TAKES_SEED, jb_command_selftest,
     "--seed 7 --json selftest.json"},
    {"list", "", "show the bundled specs, which run by name", 0, 0, 0, jb_command_list},
    {"schema", "", "print the JSON Schema of specs, for editors", 0, 0, 0, jb_command_schema,
     "> spec.schema.json"},
    {"completion", "bash|zsh", "print a completion script for that shell", 1, 1, 0,
     jb_command_completion, "bash > ~/.local/share/bash-completion/completions/jitbench"},
    {"doctor", "", "show the driver, compilers, CUPTI and GPUs that were found", 0, 0, 0,
     jb_command_doctor},
    {0},
};
