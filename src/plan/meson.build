sources += files(
  'build_axes.c',
  'baseline.c',
  'evaluator.c',
  'filter.c',
  'inputs.c',
  'npy.c',
  'plan.c',
  'wanted.c',
  'work.c',
  'work_args.c',
)
