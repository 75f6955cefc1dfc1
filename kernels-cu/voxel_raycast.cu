// Finds the first solid cell that each ray enters. Rays start inside a cube of unit cells.

struct Grid {
    const unsigned char *cells; // 0 is empty
    int side;

    // The cell's index, or -1 outside the grid.
    __device__ int find(int x, int y, int z) const
    {
        bool inside = x >= 0 && x < side && y >= 0 && y < side && z >= 0 && z < side;
        return inside ? (z * side + y) * side + x : -1;
    }
};

struct Ray {
    float origin[3], direction[3];
};

// The ray enters `cell` at origin + t * direction. A cell of -1 is where it leaves the grid.
struct Hit {
    int cell;
    float t;
};

// A ray's progress along one axis.
struct Axis {
    int cell, step;
    float t_next, t_per_cell;

    __device__ Axis(float origin, float direction)
        : cell((int)origin), step(direction < 0 ? -1 : 1), t_per_cell(1 / fabsf(direction))
    {
        t_next = (direction < 0 ? origin - cell : cell + 1 - origin) * t_per_cell;
    }

    __device__ void advance()
    {
        cell += step;
        t_next += t_per_cell;
    }
};

// The DDA always crosses the nearest of the three next walls. With Ahead = 1 each step waits for
// its cell's load; taking several steps before looking lets their loads overlap.
template <int Ahead> __global__ void raycast(Hit *hits, const Ray *rays, Grid grid, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    Ray ray = rays[i];
    Axis x(ray.origin[0], ray.direction[0]), y(ray.origin[1], ray.direction[1]),
        z(ray.origin[2], ray.direction[2]);
    for (;;) {
        Hit path[Ahead];
        unsigned char stops[Ahead];
#pragma unroll
        for (int k = 0; k < Ahead; k++) {
            float t = fminf(x.t_next, fminf(y.t_next, z.t_next));
            if (t == x.t_next)
                x.advance();
            else if (t == y.t_next)
                y.advance();
            else
                z.advance();
            path[k] = {grid.find(x.cell, y.cell, z.cell), t};
            stops[k] = path[k].cell < 0 ? 1 : grid.cells[path[k].cell];
        }
#pragma unroll
        for (int k = 0; k < Ahead; k++) {
            if (stops[k]) {
                hits[i] = path[k];
                return;
            }
        }
    }
}

// The reference does not march: it tries every wall in the grid, in double precision.
__global__ void raycast_reference(Hit *hits, const Ray *rays, Grid grid, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    Ray ray = rays[i];
    double nearest = 1e30;
    for (int axis = 0; axis < 3; axis++) {
        for (int wall = 0; wall <= grid.side; wall++) {
            double t = (wall - (double)ray.origin[axis]) / ray.direction[axis];
            bool backward = ray.direction[axis] < 0;
            if (backward != (wall <= ray.origin[axis]) || !(t < nearest))
                continue;
            int at[3];
            for (int k = 0; k < 3; k++)
                at[k] =
                    k == axis ? wall - backward : (int)floor(ray.origin[k] + t * ray.direction[k]);
            int cell = grid.find(at[0], at[1], at[2]);
            if (cell < 0 || grid.cells[cell]) {
                nearest = t;
                hits[i] = {cell, (float)t};
            }
        }
    }
}
