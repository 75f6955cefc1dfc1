sources += files(
  'builds.c',
  'explore.c',
  'inputs.c',
  'planning.c',
  'problem.c',
  'revision.c',
  'run.c',
  'share.c',
  'stations.c',
  'steer.c',
  'sweep.c',
  'tasks.c',
)
