sources += files('catalogue.c', 'probe.c')
embedded += files('fma_peak.yaml', 'timer_floor.yaml')
