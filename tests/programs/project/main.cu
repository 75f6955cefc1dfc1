// The kernel is in a header, among host helpers.
#include "include/project/stencil.cuh"
#include "include/project/support.h"

int main()
{
    project::Log log("stencil.log");
    project::smooth_all(nullptr, nullptr, 64, 64);
    log.say("done");
}
