unit_tests += ['capture/callbacks', 'capture/names']
