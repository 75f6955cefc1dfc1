unit_tests += ['plan/npy', 'plan/work']
