description: A million atomic additions at random cells of a grid.
source: ../kernels-cu/voxel_update.cu
sizes: {side: 500, n: 1_000_000}
args:
  - {name: cells, type: int, count: side * side * side, role: inout, init: "randint(0, 100)"}
  - name: updates
    type: Update
    count: n
    init:
      x: randint(0, side)
      y: randint(0, side)
      z: randint(0, side)
      amount: randint(1, 10)
pass: [cells, updates, side, n]
launch: {threads: n, block: 256}
reference: {kernel: update_reference, launch: {threads: 1Ki, block: 32}}
variants:
  - {name: compare_and_swap, kernel: update_swap}
  - {name: atomic_add, kernel: update_add}
metrics: {items: n}
