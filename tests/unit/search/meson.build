unit_tests += ['search/adaptive']

# For tools/bench-search.
executable('replay', '../../search/replay.c', dependencies: core)
