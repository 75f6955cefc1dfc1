sources += files(
  'conditions.c',
  'emit.c',
  'explain.c',
  'files.c',
  'head.c',
  'host.c',
  'libraries.c',
  'macros.c',
  'prepare.c',
  'select.c',
  'split.c',
  'standard.c',
  'tokens.c',
)
embedded += files('standard_functions.cuh', 'standard_names.cuh')
