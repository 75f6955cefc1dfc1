unit_tests += ['gpu/cupti', 'gpu/nvml']
