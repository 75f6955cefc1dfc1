// The GPU worker: a process that answers the requests of job/protocol.h.
#pragma once

// Serves until the channel closes; returns the exit code.
int jb_gpu_worker_serve(int channel);
