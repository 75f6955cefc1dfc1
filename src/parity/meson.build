sources += files(
  'cause.c',
  'diff.c',
  'duel.c',
  'explain.c',
  'fatbin.c',
  'holdings.c',
  'identity.c',
  'inspect.c',
  'parity.c',
  'prebuilt.c',
  'ptx.c',
  'settings.c',
)
