sources += files(
  'nvrtc.c',
  'precompiled.c',
)
