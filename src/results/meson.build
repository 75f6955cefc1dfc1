sources += files(
  'coverage.c',
  'file.c',
  'groups.c',
  'journal.c',
  'keep.c',
  'merge.c',
  'parity.c',
  'results.c',
  'shapes.c',
)
