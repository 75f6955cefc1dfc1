# A library for the user's program, which travels inside the binary. It shows only its way in, and
# needs only the C library.
recorder_script = custom_target('recorder_script',
  input: 'tensors.py',
  output: 'recorder_script.c',
  command: [python, embed, '@OUTPUT@', source_folder, '@INPUT@'],
)
recorder_sources = files('driver.c', 'memory.c', 'modules.c', 'objects.c', 'ranges.c', 'recorder.c',
  'take.c', 'tally.c', '../recording.c', '../../binary/symbols.c', '../../worker/timers/cupti.c')
foreach name : ['arena', 'clock', 'embedded', 'error', 'file', 'hash', 'library', 'mutex', 'shape',
  'text', 'value', 'wire']
  recorder_sources += files('../../base' / name + '.c')
endforeach

recorder = shared_module('recorder', recorder_sources, recorder_script,
  include_directories: source_root,
  c_args: ['-DXXH_INLINE_ALL', '-fno-sanitize=all'],
  link_args: ['-s', '-Wl,-z,defs', '-Wl,--exclude-libs,ALL'],
  gnu_symbol_visibility: 'hidden',
  dependencies: [system_libraries, cuda_headers,
    dependency('libxxhash').partial_dependency(compile_args: true)],
  override_options: ['b_sanitize=none'],
)
sources += custom_target('recorder_file',
  input: recorder,
  output: 'recorder_file.c',
  command: [python, embed, '@OUTPUT@', '@OUTDIR@', '@INPUT@', '--table', 'jb_recorder_files'],
)
