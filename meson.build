project('jitbench', 'c',
  version: '0.1.0',
  meson_version: '>=0.61.0',
  default_options: ['c_std=c17', 'warning_level=3', 'optimization=2', 'debug=true'],
)

cc = meson.get_compiler('c')
python = find_program('python3')

add_project_arguments('-D_GNU_SOURCE', '-DJB_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wvla', '-Wformat=2', '-Wstrict-prototypes',
    '-Wmissing-prototypes', '-Wno-missing-field-initializers'),
  language: 'c',
)

# Only the toolkit's headers are used here: its libraries are loaded at run time.
found_cuda = run_command(python, 'tools/find_cuda.py', check: false)
if found_cuda.returncode() != 0
  error(found_cuda.stderr().strip())
endif
cuda_root = ''
cuda_arguments = []
foreach line : found_cuda.stdout().strip().split('\n')
  if cuda_root == ''
    cuda_root = line
  elif line != '/usr/include'
    cuda_arguments += '-isystem' + line
  endif
endforeach
cuda_headers = declare_dependency(compile_args: cuda_arguments)

# The C library stays shared even under -Dstatic=true, for dlopen.
linking = get_option('static') ? {'static': true} : {}
dependencies = []
foreach library : ['yaml-0.1', 'jansson', 'libxxhash', 'libelf', 'libzstd', 'liblz4']
  dependencies += dependency(library, kwargs: linking)
endforeach
system_libraries = [
  dependency('threads'),
  declare_dependency(link_args: '-l:libsupc++.a'), # only for its demangler, which is plain C
  declare_dependency(link_args: ['-ldl', '-lm']),
]
dependencies += system_libraries + cuda_headers

# meson-python puts datadir at the top of the environment, so there share/ must be spelled out.
share_folder = get_option('wheel') ? get_option('datadir') / 'share' : get_option('datadir')

subdir('src')
subdir('kernels-cu')

jitbench = executable('jitbench', 'src/main.c', prebuilt, dependencies: core, install: true)

subdir('packaging')
subdir(get_option('wheel') ? 'python' : 'tests')

summary({
  'CUDA toolkit': cuda_root,
  'Build-time binaries': nvcc.found(),
})
