sources += files('logbook.c', 'record.c', 'restore.c', 'stopwatch.c', 'trial.c')
