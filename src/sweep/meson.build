sources += files(
  'baseline.c',
  'bind.c',
  'builds.c',
  'conditions.c',
  'encode.c',
  'generator.c',
  'problem.c',
  'record.c',
  'resume.c',
  'run.c',
  'stopwatch.c',
  'sweep.c',
)
embedded += files('fields.cuh', 'generator.cuh')
