unit_tests += ['spec/arch', 'spec/expr', 'spec/number', 'spec/type']
