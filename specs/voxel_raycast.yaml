description: Rays marched through a sparse grid, with structs for arguments.
source: ../kernels-cu/voxel_raycast.cu
sizes: {side: 500, n: 100_000}
args:
  # A ray that grazes an edge may meet another cell in float than in double.
  - {name: hits, type: Hit, count: n, role: out, outliers: 0.1%}
  - name: rays
    type: Ray
    count: n
    init: {origin: "uniform(0, side)", direction: "normal(0, 1)"} # drawn anew for each axis
  - {name: cells, type: u8, count: side * side * side, init: "uniform(0, 1) < 0.005"}
  - {name: grid, type: Grid, value: {cells: cells, side: side}}
pass: [hits, rays, grid, n]
launch: {threads: n, block: 128}
reference: {kernel: raycast_reference}
variants:
  - {name: stepwise, kernel: raycast<1>}
  - {name: look_ahead, kernel: raycast<$ahead>, params: {ahead: [4, 8]}}
metrics: {items: n}
