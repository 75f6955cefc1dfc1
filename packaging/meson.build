# Whole folders, so that a new spec or kernel needs no entry here.
foreach folder : ['specs', 'kernels-cu']
  install_subdir(meson.project_source_root() / folder,
    install_dir: data_folder,
    exclude_files: ['meson.build'],
    exclude_directories: ['examples/__pycache__'],
  )
endforeach
install_subdir(meson.project_source_root() / 'docs',
  install_dir: get_option('datadir') / 'doc/jitbench',
  strip_directory: true,
)

# Lets a binary in a build folder outside the checkout find the bundled specs.
run_command('ln', '-sfn', meson.project_source_root() / 'specs', meson.current_build_dir() / 'specs',
  check: true,
)

# These come from the binary's own tables.
printed = [
  ['spec.schema.json', data_folder, [jitbench, 'schema']],
  ['jitbench', get_option('datadir') / 'bash-completion/completions', [jitbench, 'completion', 'bash']],
  ['_jitbench', get_option('datadir') / 'zsh/site-functions', [jitbench, 'completion', 'zsh']],
  ['jitbench.1', get_option('mandir') / 'man1',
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
