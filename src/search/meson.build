sources += files(
  'adaptive.c',
  'draw.c',
  'features.c',
  'model.c',
  'quantities.c',
  'repair.c',
  'search.c',
  'space.c',
)
