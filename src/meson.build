sources = []
embedded = [] # device code that travels inside the binary as text
source_root = include_directories('.')
source_folder = meson.current_source_dir()
embed = files('../tools/embed.py')

# In the order of their layers: each includes only from those above it.
subdir('base')
subdir('stats')
subdir('spec')
subdir('binary')
subdir('source')
subdir('compile')
subdir('plan')
subdir('results')
subdir('report')
subdir('job')
subdir('worker')
subdir('measure')
subdir('trial')
subdir('bind')
subdir('search')
subdir('sweep')
subdir('explain')
subdir('parity')
subdir('probe')
subdir('selftest')
subdir('init')
subdir('capture')
subdir('cli')

sources += custom_target('embedded_files',
  input: embedded,
  output: 'embedded_files.c',
  command: [python, embed, '@OUTPUT@', source_folder, '@INPUT@'],
)

core = declare_dependency(
  link_with: static_library('jitbench', sources, dependencies: dependencies),
  include_directories: source_root,
  dependencies: dependencies,
)
