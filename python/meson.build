install_subdir('jitbench',
  install_dir: import('python').find_installation().get_install_dir(pure: true),
  exclude_directories: ['__pycache__'],
)
