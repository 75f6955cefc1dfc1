unit_tests += ['results/print']
