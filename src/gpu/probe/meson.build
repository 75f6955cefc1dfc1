sources += files('order.c', 'serve.c')
embedded += files('kernels.cu')
