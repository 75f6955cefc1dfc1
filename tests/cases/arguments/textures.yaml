description: Textures of one to three dimensions, passed alone and in a struct, on two streams.
code: |
  struct Held { int unused; cudaTextureObject_t texture; };
  #define I threadIdx.x
  __global__ void fetch(float *out, cudaTextureObject_t t) { out[I] = tex1Dfetch<float>(t, I); }
  __global__ void line(float *out, cudaTextureObject_t t) { out[I] = tex1D<float>(t, 1 + (I + .5f) / 105); }
  __global__ void cube(float *out, Held h) { out[I] = tex3D<float>(h.texture, I % 7, I / 7 % 5, I / 35); }
kernel: fetch
args:
  - {name: x, type: float, count: 105}
  - {name: t, texture: {of: x}}
  - {name: out, type: float, count: 105, role: out, expect: "x[i]"}
pass: [out, t]
launch: {grid: 1, block: 105}
measure: {streams: 2, max_time: 0.05s}
variants:
  - {name: fetch-ok}
  - {name: wrap-ok, kernel: line, args: [{name: t, texture: {address: wrap, normalized: true}}]}
  - {name: clamp-wrong, kernel: line, args: [{name: t, texture: {normalized: true}}]}
  - name: cube-ok
    kernel: cube
    args: [{name: t, texture: {dims: [7, 5, 3]}}, {name: h, type: Held, value: {texture: t}}]
    pass: [out, h]
  - {name: long-bad_arguments, args: [{name: t, texture: {dims: [7, 16]}}]}
