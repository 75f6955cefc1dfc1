// Literals and comments that look like code, around a C interface.
#include <cstdio>
#include <cstring>

static const char *usage = R"help(
#include <no/such/header.h>
__global__ void not_a_kernel(float *x) { )" }
usage: strings "text" // }
)help";
static char brace = '}', quote = '"', tick = '\'';
// __global__ void commented_out(int *x) { \
   still the comment {
/* __device__ int also_not = { */

#ifdef __cplusplus
extern "C" {
#endif

__constant__ char vowels[8] = "aeiou}";
int count_on_host(const char *text);

__global__ void mark_vowels(unsigned char *marks, const char *text, long length)
{
    long at = blockIdx.x * 1'024L + threadIdx.x;
    const char *closers = R"(})]")";
    if (at >= length) return;
    bool found = text[at] == '{' || text[at] == closers[at % 4];
    for (int k = 0; k < 6; k++) found |= text[at] == vowels[k];
    asm volatile("{ .reg .b32 t; mov.b32 t, 0; }");
    marks[at] = found;
}

int count_on_host(const char *text) { return (int)strcspn(text, "}\"{\\"); }

#ifdef __cplusplus
}
#endif

extern "C" int print_usage() { return printf("%s%c%c%c", usage, brace, quote, tick); }

int main() { return print_usage() + count_on_host("/*") < 0; }
