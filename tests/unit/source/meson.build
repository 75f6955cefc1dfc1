executable('prepare_in_place', 'in_place.c', dependencies: core) # for cli/test_programs.py
