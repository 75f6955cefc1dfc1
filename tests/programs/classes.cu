// Classes that both sides use, whose host members decide their layout.
#include <iostream>
#include <map>
#include <string>
#include <vector>

struct Vec {
    float x, y, z;
    Vec() = default;
    __host__ __device__ Vec(float x, float y, float z) : x{x}, y{y}, z(z) {}
    explicit Vec(const std::vector<float> &v) : x{v[0]}, y{v[1]}, z{v[2]} {}
    __device__ Vec operator+(const Vec &o) const { return {x + o.x, y + o.y, z + o.z}; }
    __device__ float dot(const Vec &o) const;
    std::string text() const;
    friend std::ostream &operator<<(std::ostream &to, const Vec &v) { return to << v.text(); }
    static int made;
    static constexpr int dimensions = 3;
};
int Vec::made = 0;
__device__ float Vec::dot(const Vec &o) const { return x * o.x + y * o.y + z * o.z; }
std::string Vec::text() const { return std::to_string(x); }
__device__ Vec operator*(float k, const Vec &v) { return {k * v.x, k * v.y, k * v.z}; }
bool operator<(const Vec &a, const Vec &b) { return a.x < b.x; }

// Its virtual function puts a pointer before `id`.
class Named {
  public:
    virtual void print() const { std::cout << id; }
    virtual ~Named() {}
    int id;
};

// Its constructor lets `Body::kind` move into its padding.
struct Mass {
    Mass() : kilograms(1), fixed(false) {}
    double kilograms;
    bool fixed;
};
struct Body : Mass {
    enum class Kind : char { rock, gas } kind;
    union { float radius; int bits; };
    unsigned visible : 1, layer : 3;
    Vec at;
};

struct Settings { float step; int rounds; Vec pull; const float *drag; } defaults = {0.1f, 2};

class Scene {
    std::map<std::string, Body> bodies;
  public:
    void advance(Body *on_gpu);
};

__global__ void advance(Body *bodies, const Named *names, Settings settings, unsigned count)
{
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= count) return;
    Body &body = bodies[at];
    if (body.fixed || body.kind == Body::Kind::gas) return;
    for (int k = 0; k < settings.rounds * Vec::dimensions; k++)
        body.at = body.at + settings.step * settings.drag[at] * settings.pull;
    body.radius = body.at.dot(body.at);
    body.layer = names[at].id;
}

void Scene::advance(Body *on_gpu) { ::advance<<<1, 32>>>(on_gpu, nullptr, defaults, bodies.size()); }

int main()
{
    Scene().advance(nullptr);
    std::cout << Vec(std::vector<float>(3)) << '\n';
}
