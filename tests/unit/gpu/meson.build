unit_tests += ['gpu/cupti']
