sources += files(
  'arguments.c',
  'draft.c',
  'init.c',
  'launch.c',
  'templates.c',
  'types.c',
)
