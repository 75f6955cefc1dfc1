sources += files(
  'baseline.c',
  'bind.c',
  'builds.c',
  'conditions.c',
  'encode.c',
  'explore.c',
  'generator.c',
  'inputs.c',
  'problem.c',
  'record.c',
  'resume.c',
  'run.c',
  'share.c',
  'stopwatch.c',
  'sweep.c',
)
embedded += files('fields.cuh', 'generator.cuh')
