sources += files(
  'columns.c',
  'grid.c',
  'progress.c',
  'table.c',
  'words.c',
)

subdir('parity')
