sources += files(
  'command.c',
  'glue.c',
  'nvcc.c',
  'symbols.c',
)
embedded += files('glue.cuh')
