sources += files('baseline.c', 'conditions.c', 'problem.c', 'record.c', 'stopwatch.c')
