sources += files('gpu.c', 'job.c', 'oracle.c', 'protocol.c', 'support.c')
