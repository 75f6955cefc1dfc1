# jitbench as other Meson options, or a machine without nvcc, would have built it.
foreach name, options : {'no-fma': ['--flags=-fmad=false'], 'no-nvcc': ['--nvcc=']}
  binaries = custom_target('prebuilt-' + name,
    output: name + '.c',
    depfile: name + '.d',
    command: [prebuild, '--archs=sm_90', options, specs_folder / 'parity.yaml'],
  )
  executable('jitbench-' + name, '../../src/main.c', binaries, dependencies: core)
endforeach
