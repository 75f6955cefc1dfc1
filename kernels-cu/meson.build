# nvcc compiles the kernels that the bundled specs use, for `jitbench parity --against build`.
nvcc = find_program(cuda_root / 'bin/nvcc', 'nvcc', required: false)
list_builds = executable('list_builds', '../src/parity/list_builds.c', dependencies: core)
prebuild = [python, files('../tools/prebuild.py'), '--lister', list_builds,
  '--nvcc=' + (nvcc.found() ? nvcc.full_path() : ''),
  '--output=@OUTPUT@', '--depfile=@DEPFILE@', '--folder=@PRIVATE_DIR@',
]
specs_folder = meson.project_source_root() / 'specs'

prebuilt = custom_target('prebuilt',
  output: 'prebuilt.c',
  depfile: 'prebuilt.d',
  command: [prebuild, '--archs=' + ','.join(get_option('nvcc_archs')),
    '--flags=' + get_option('nvcc_flags'), specs_folder],
)
