sources += files(
  'coverage.c',
  'explain.c',
  'file.c',
  'findings.c',
  'groups.c',
  'journal.c',
  'keep.c',
  'merge.c',
  'results.c',
  'selftest.c',
  'shapes.c',
)
