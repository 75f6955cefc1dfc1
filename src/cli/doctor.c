// `doctor` reports and does not judge: it exits with 0 whatever the machine lacks.
#include <stdio.h>
#include <stdlib.h>

#include "base/process.h"
#include "binary/ptx.h"
#include "cli/cli.h"
#include "compile/cache.h"

static void show(const char *part, const char *finding)
{
    printf("%-9s %s\n", part, finding);
}

// Only a real compilation shows that NVRTC and its builtins work.
static const char *try_nvrtc(jb_arena *arena, const jb_toolkit *toolkit)
{
    jb_error error;
    if (!jb_toolkit_require_nvrtc(toolkit, &error))
        return jb_string_copy(arena, error.message);
    jb_pool *pool =
        jb_pool_create(&(jb_pool_options){.toolkit = toolkit, .jobs = 1, .no_cache = true});
    jb_request request = jb_request_for_own_code("a trial", "__global__ void trial() {}",
                                                 jb_arch_make(80, 0, false));
    const jb_binary *binary = NULL;
    bool built = jb_pool_wait(pool, jb_pool_submit(pool, &request), &binary, &error) &&
                 binary->outcome == JB_BUILD_OK;
    const char *finding = built
                              ? jb_string_printf(arena, "%s, %s", binary->compiler, toolkit->nvrtc)
                              : jb_string_printf(arena, "%s does not work: %s", toolkit->nvrtc,
                                                 binary ? binary->message : error.message);
    jb_pool_destroy(pool);
    return finding;
}

static const char *try_nvcc(jb_arena *arena, const char *path)
{
    if (!path)
        return "not found in the toolkit or on PATH; only parity, 'compiler: nvcc' and host "
               "references need it";
    jb_error error;
    jb_program_result result;
    if (!jb_program_run(
            arena,
            &(jb_program){.arguments = jb_strings_of((const char *[]){path, "--version", NULL})},
            &result, &error))
        return jb_string_copy(arena, error.message);
    const char *version = jb_ptx_compiler_version(arena, result.output);
    return version ? jb_string_printf(arena, "%s, %s", version, path)
                   : jb_string_printf(arena, "%s gives no version: it %s", path, result.ending);
}

// `nvrtc` starts with its version, if it works.
static void check_versions(const char *nvrtc, int driver_version)
{
    char *rest;
    long major = strtol(nvrtc, &rest, 10), minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    if (major > driver_version / 1000)
        show("warning", "the driver is older than NVRTC and cannot load its code; update it, or "
                        "set CUDA_HOME to an older toolkit");
    else if (1000 * major + 10 * minor > driver_version)
        show("note", "the driver is a little older than NVRTC: sm_ archs work, and compute_ archs "
                     "are skipped");
}

static void show_gpus(jb_arena *arena, const jb_toolkit *toolkit, const char *nvrtc)
{
    const jb_gpu_survey *survey;
    jb_error error;
    bool usable = jb_gpu_survey_machine(arena, toolkit->cupti, &survey, &error);
    show("CUPTI", survey->cupti ? survey->cupti : "unknown");
    show("NVML", survey->nvml ? survey->nvml : "unknown");
    show("driver", usable ? jb_string_printf(arena, "%s, %s", survey->driver, survey->driver_path)
                          : error.message);
    if (usable)
        check_versions(nvrtc, survey->cuda_version);
    JB_EACH (gpu, survey->devices)
        show(jb_string_printf(arena, "GPU %td", gpu - survey->devices.items),
             jb_string_printf(arena, "%s, sm_%d, %d SMs, %.0f GiB, %d MiB of L2, %.0f GB/s peak",
                              gpu->name, gpu->capability, gpu->sm_count,
                              (double)gpu->memory_bytes / (1 << 30), gpu->l2_bytes >> 20,
                              jb_gpu_peak_gb_per_s(gpu)));
    if (survey->devices.count == 0)
        show("GPU", "none; 'check' and 'compile --arch sm_90' work without one");
}

bool jb_command_doctor(jb_invocation *invocation, bool *finding, jb_error *error)
{
    (void)error;
    jb_arena *arena = &invocation->arena;
    jb_toolkit toolkit = jb_toolkit_find(arena);
    const char *cache = jb_cache_folder(arena);
    show("jitbench", JB_VERSION);
    show("toolkit", toolkit.root ? toolkit.root : "not found");
    show("headers", toolkit.include.count
                        ? jb_strings_join(arena, toolkit.include, ", ")
                        : "not found; sources cannot include cuda_fp16.h and the like");
    const char *nvrtc = try_nvrtc(arena, &toolkit);
    show("NVRTC", nvrtc);
    show("nvcc", try_nvcc(arena, toolkit.nvcc));
    show("nvdisasm",
         toolkit.nvdisasm ? toolkit.nvdisasm : "not found; only --diff and --explain use it");
    show_gpus(arena, &toolkit, nvrtc);
    show("cache", cache ? cache : "none; set JITBENCH_CACHE");
    *finding = false;
    return true;
}
