sources += files('cubin.c', 'fatbin.c', 'holdings.c', 'identity.c', 'ptx.c', 'sass.c', 'symbols.c')
