unit_tests += ['results/print', 'results/released', 'results/round_trip']
