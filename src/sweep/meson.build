sources += files(
  'builds.c',
  'explore.c',
  'inputs.c',
  'resume.c',
  'run.c',
  'share.c',
  'sweep.c',
)
