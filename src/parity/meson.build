sources += files(
  'cause.c',
  'diff.c',
  'duel.c',
  'explain.c',
  'inspect.c',
  'parity.c',
  'prebuilt.c',
  'settings.c',
  'side.c',
)
