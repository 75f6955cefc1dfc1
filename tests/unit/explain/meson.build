unit_tests += ['explain/slowdown']
