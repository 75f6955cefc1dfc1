sources += files(
  'features.c',
  'model.c',
  'repair.c',
  'search.c',
  'space.c',
)
