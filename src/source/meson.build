sources += files(
  'conditions.c',
  'constants.c',
  'emit.c',
  'explain.c',
  'files.c',
  'flatten.c',
  'head.c',
  'host.c',
  'kernels.c',
  'libraries.c',
  'macros.c',
  'prepare.c',
  'select.c',
  'split.c',
  'standard.c',
  'tokens.c',
)
embedded += files('standard_functions.cuh', 'standard_names.cuh')
