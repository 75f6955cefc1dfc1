sources += files(
  'builds.c',
  'catalogue.c',
  'causes.c',
  'diff.c',
  'listing.c',
  'profile.c',
  'race.c',
  'slowdown.c',
)
