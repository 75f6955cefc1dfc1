sources += files(
  'binary.c',
  'cache.c',
  'flags.c',
  'headers.c',
  'pool.c',
  'request.c',
  'signature.c',
  'toolchain.c',
  'toolkit.c',
  'unit.c',
  'worker.c',
)
embedded += files('scalar_traits.cuh', 'signature.cuh')

subdir('nvcc')
subdir('nvrtc')
