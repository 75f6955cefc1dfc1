unit_tests += ['compile/flags']
