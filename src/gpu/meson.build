sources += files(
  'audit.c',
  'compare.c',
  'contents.c',
  'cupti.c',
  'driver.c',
  'energy.c',
  'execute.c',
  'gpu.c',
  'host.c',
  'job.c',
  'kernel.c',
  'nvml.c',
  'parameters.c',
  'protocol.c',
  'session.c',
  'stage.c',
  'startup.c',
  'store.c',
  'timing.c',
  'values.c',
  'verify.c',
  'worker.c',
)
embedded += files('support.cu', 'support_types.h')

subdir('probe')
