unit_tests += ['parity/listings', 'parity/settings']
