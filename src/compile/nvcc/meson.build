sources += files(
  'command.c',
  'glue.c',
  'nvcc.c',
)
embedded += files('glue.cuh', 'runtime.cuh')
