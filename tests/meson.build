subdir('prebuilt')
subdir('standin')

cmocka = dependency('cmocka', required: false, static: false, disabler: true)
subdir('unit')
subdir('fuzz')
