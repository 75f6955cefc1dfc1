sources += files(
  'calls.c',
  'checks.c',
  'columns.c',
  'compare/changes.c',
  'compare/render.c',
  'csv.c',
  'explain.c',
  'grid.c',
  'header.c',
  'identical.c',
  'junit.c',
  'markdown.c',
  'messages.c',
  'plain.c',
  'progress.c',
  'section.c',
  'selftest.c',
  'selftest_table.c',
  't4.c',
  'table.c',
  'verdict.c',
  'words.c',
  'xml.c',
)

subdir('html')
subdir('parity')
