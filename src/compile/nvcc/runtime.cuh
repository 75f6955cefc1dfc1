// What the GPU worker asks of the CUDA runtime that is linked into a library; see worker/library.c.

// A CPU reference has no use for the runtime's errors, so they are dropped.
JITBENCH_EXPORT void jitbench_export_start()
{
    cudaFree(0);
    cudaGetLastError();
}

// Any kernel leads to the module that holds them all.
JITBENCH_EXPORT cudaFunction_t jitbench_export_kernel()
{
    cudaFunction_t jb_function = 0;
    cudaGetFuncBySymbol(&jb_function, (const void *)jitbench_name<-1, void>);
    return jb_function;
}

JITBENCH_EXPORT int jitbench_export_error(const char **jb_name, const char **jb_meaning)
{
    cudaError_t jb_error = cudaGetLastError();
    *jb_name = cudaGetErrorName(jb_error);
    *jb_meaning = cudaGetErrorString(jb_error);
    return jb_error;
}
