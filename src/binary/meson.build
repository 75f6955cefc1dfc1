sources += files(
  'cubin.c',
  'fatbin.c',
  'footprint.c',
  'holdings.c',
  'identity.c',
  'instructions.c',
  'lines.c',
  'ptx.c',
  'sass.c',
  'sections.c',
  'symbols.c',
  'variables.c',
)
