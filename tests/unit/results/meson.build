unit_tests += ['results/print', 'results/released']
