sources += files(
  'arguments.c',
  'constants.c',
  'counts.c',
  'draft.c',
  'expressions.c',
  'init.c',
  'launch.c',
  'templates.c',
  'types.c',
  'uses.c',
  'write.c',
)
