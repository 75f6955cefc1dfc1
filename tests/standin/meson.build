# For tests only: it is never installed.
shared_library('standin', 'driver.c', 'monitors.c',
  include_directories: source_root,
  dependencies: [cuda_headers, declare_dependency(link_args: '-lm')],
  override_options: ['b_sanitize=none'],
)
