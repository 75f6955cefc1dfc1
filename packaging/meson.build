# Whole folders, so that a new spec or kernel needs no entry here.
foreach folder : ['specs', 'kernels-cu']
  install_subdir(meson.project_source_root() / folder,
    install_dir: data_folder,
    exclude_files: ['meson.build'],
    exclude_directories: ['examples/__pycache__'],
  )
endforeach
install_subdir(meson.project_source_root() / 'docs',
  install_dir: share_folder / 'doc/jitbench',
  strip_directory: true,
)

# Lets a binary in a build folder outside the checkout find the bundled specs.
run_command('ln', '-sfn', meson.project_source_root() / 'specs', meson.current_build_dir() / 'specs',
  check: true,
)

# The licences of the libraries that are linked in.
foreach library : ['libelf', 'libjansson', 'liblz4', 'libxxhash', 'libyaml', 'libzstd', 'zlib1g']
  notice = '/usr/share/doc/@0@-dev/copyright'.format(library)
  if get_option('static') and import('fs').is_file(notice)
    install_data(configure_file(input: notice, output: library, copy: true),
      install_dir: share_folder / 'doc/jitbench/licences',
    )
  endif
endforeach

# A wheel has a place for the data folder, but none for Meson's mandir.
man_folder = get_option('wheel') ? share_folder / 'man' : get_option('mandir')

# These come from the binary's own tables.
printed = [
  ['spec.schema.json', data_folder, [jitbench, 'schema']],
  ['jitbench', share_folder / 'bash-completion/completions', [jitbench, 'completion', 'bash']],
  ['_jitbench', share_folder / 'zsh/site-functions', [jitbench, 'completion', 'zsh']],
  ['jitbench.1', man_folder / 'man1',
    [python, files('manual.py'), 'man', jitbench, files('../docs/commands.md')]],
]
foreach file : printed
  custom_target('print_' + file[0],
    output: file[0],
    command: file[2],
    capture: true,
    install: true,
    install_dir: file[1],
  )
endforeach
