unit_tests += ['worker/cupti', 'worker/nvml', 'worker/rules']
