# For tests only: it is never installed.
shared_library('standin', 'computed.c', 'driver.c', 'monitors.c', 'profiler.c', 'program.c',
  include_directories: source_root,
  dependencies: [cuda_headers, declare_dependency(link_args: ['-lm', '-ldl', '-pthread'])],
  c_args: '-fno-sanitize=all', # Python loads it too
  override_options: ['b_sanitize=none'],
)
