sources += files(
  'model.c',
  'repair.c',
  'search.c',
  'space.c',
)
