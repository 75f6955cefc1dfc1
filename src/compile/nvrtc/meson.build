sources += files(
  'expand.c',
  'library.c',
  'nvrtc.c',
  'precompiled.c',
)
