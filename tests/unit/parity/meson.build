unit_tests += ['parity/settings']
