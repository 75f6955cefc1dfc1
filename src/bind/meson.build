sources += files(
  'args/args.c',
  'args/buffer.c',
  'args/symbol.c',
  'args/tensor_map.c',
  'args/texture.c',
  'args/value.c',
  'args/words.c',
  'bind.c',
  'binding.c',
  'fillings.c',
  'generator.c',
  'maker.c',
  'steps.c',
)
embedded += files('defaults.cuh', 'fields.cuh', 'generator.cuh', 'maker.cuh')
