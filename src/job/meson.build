sources += files('gpu.c', 'job.c', 'order.c', 'protocol.c')
