unit_tests += ['base/shelf']
