unit_tests += ['worker/cupti', 'worker/nvml']
