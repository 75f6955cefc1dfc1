unit_tests += ['stats/ratio', 'stats/student', 'stats/summary']
