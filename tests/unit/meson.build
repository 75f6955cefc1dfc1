# A folder for each part of src/. Each adds its files, one program each, to unit_tests.
unit_tests = []
subdir('base')
subdir('stats')
subdir('spec')
subdir('binary')
subdir('compile')
subdir('plan')
subdir('search')
subdir('results')
subdir('worker')
subdir('measure')
subdir('parity')
subdir('explain')
subdir('capture')

foreach source : unit_tests
  name = 'test_' + source.underscorify()
  program = executable(name, source + '.c', include_directories: ['.', 'stubs'],
    dependencies: [core, cmocka])
  test(source, program, protocol: 'tap', env: ['CMOCKA_MESSAGE_OUTPUT=TAP'], timeout: 600,
    workdir: meson.project_source_root())
endforeach
