sources += files(
  'binary.c',
  'builder.c',
  'cache.c',
  'choice.c',
  'commands.c',
  'flags.c',
  'link.c',
  'pool.c',
  'prebuilt.c',
  'request.c',
  'scan.c',
  'signature.c',
  'toolchain.c',
  'toolkit.c',
  'unfold.c',
  'unit.c',
  'worker.c',
)
embedded += files('scalar_traits.cuh', 'signature.cuh')

subdir('nvcc')
subdir('nvrtc')
