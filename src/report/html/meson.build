sources += files('data.c', 'page.c')
embedded += files(
  'elements.js',
  'heat.js',
  'main.js',
  'parity.js',
  'plot.js',
  'rates.js',
  'rows.js',
  'style.css',
  'table.js',
)
