unit_tests += ['binary/listings']
