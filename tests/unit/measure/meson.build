unit_tests += ['measure/contest', 'measure/false_verdicts']
