sources += files(
  'coverage.c',
  'file.c',
  'groups.c',
  'journal.c',
  'merge.c',
  'parity.c',
  'print.c',
  'results.c',
  'shapes.c',
)
