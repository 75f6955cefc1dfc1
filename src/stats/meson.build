sources += files(
  'ratio.c',
  'student.c',
  'summary.c',
)
