sources += files('serve.c')
