# Each target, and how many inputs its seeded pass tries.
fuzz_targets = {
  'spec': 10000,
  'expression': 30000,
  'flags': 10000,
  'source': 3000,
  'cubin': 10000,
  'fatbin': 3000,
  'npy': 20000,
  'results': 3000,
  'journal': 3000,
}

# libFuzzer needs the whole product instrumented. Other builds only compile the targets.
foreach name, runs : fuzz_targets
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    program = executable('fuzz_' + name, name + '.c', dependencies: core,
      link_args: '-fsanitize=fuzzer')
    test('fuzz/' + name, files('../../tools/fuzz'), depends: program, timeout: 600,
      args: ['--built', meson.project_build_root(), '--runs', runs.to_string(), name])
  else
    static_library('fuzz_' + name, name + '.c', dependencies: core)
  endif
endforeach
