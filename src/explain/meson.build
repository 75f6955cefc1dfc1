sources += files('causes.c', 'diff.c', 'explain.c', 'listing.c')
