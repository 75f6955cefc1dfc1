sources += files(
  'contest.c',
  'heat.c',
  'race.c',
)
