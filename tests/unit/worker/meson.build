unit_tests += ['worker/cupti', 'worker/nvml', 'worker/profiler', 'worker/rules', 'worker/shortcut']
