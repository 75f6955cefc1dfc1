sources += files('grids.c', 'table.c')
