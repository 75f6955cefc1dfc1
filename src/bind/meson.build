sources += files('bind.c', 'encode.c', 'generator.c')
embedded += files('fields.cuh', 'generator.cuh')
