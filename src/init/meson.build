sources += files(
  'arguments.c',
  'constants.c',
  'flatten.c',
  'init.c',
  'kernels.c',
  'launch.c',
  'templates.c',
  'types.c',
)
