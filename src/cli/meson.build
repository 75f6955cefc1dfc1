sources += files(
  'bundled.c',
  'capture.c',
  'check.c',
  'cli.c',
  'commands.c',
  'compare.c',
  'compile.c',
  'completion.c',
  'doctor.c',
  'help.c',
  'init.c',
  'list.c',
  'options.c',
  'outputs.c',
  'parity.c',
  'probe.c',
  'report.c',
  'run.c',
  'schema.c',
  'selftest.c',
  'shard.c',
  'source.c',
)
embedded += files('completion.bash', 'completion.zsh')

# The binary finds the bundled specs by a relative path, so that an installed tree can be moved.
data_folder = share_folder / 'jitbench'
data_from_binary = run_command(python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
  get_option('prefix') / data_folder, get_option('prefix') / get_option('bindir'),
  check: true,
).stdout().strip()
configure_file(output: 'layout.h',
  configuration: {'JB_DATA_FROM_BINARY': '"@0@"'.format(data_from_binary)},
)
