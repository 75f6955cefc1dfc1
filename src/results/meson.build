sources += files(
  'file.c',
  'groups.c',
  'journal.c',
  'parity.c',
  'results.c',
  'shapes.c',
)
