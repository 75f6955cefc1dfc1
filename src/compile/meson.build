sources += files(
  'binary.c',
  'cache.c',
  'flags.c',
  'headers.c',
  'nvrtc.c',
  'pool.c',
  'precompiled.c',
  'probe.c',
  'request.c',
  'toolkit.c',
  'unit.c',
  'worker.c',
)
embedded += files('probe.cuh', 'scalar_traits.cuh')

subdir('nvcc')
