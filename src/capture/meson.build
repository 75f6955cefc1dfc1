subdir('recorder')

sources += files(
  'advice.c',
  'buffers.c',
  'capture.c',
  'launch.c',
  'layout.c',
  'listing.c',
  'marks.c',
  'recording.c',
  'replay.c',
  'spec.c',
  'trials.c',
  'values.c',
  'watch.c',
)
