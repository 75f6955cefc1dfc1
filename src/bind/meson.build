sources += files(
  'args/args.c',
  'args/buffer.c',
  'args/tensor_map.c',
  'args/value.c',
  'bind.c',
  'binding.c',
  'fillings.c',
  'generator.c',
  'steps.c',
)
embedded += files('fields.cuh', 'generator.cuh')
