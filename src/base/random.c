#include "base/random.h"

uint64_t jb_random_next(jb_random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint64_t jb_random_below(jb_random *random, uint64_t bound)
{
    return (uint64_t)(__extension__(unsigned __int128) jb_random_next(random) * bound >> 64);
}

double jb_random_unit(jb_random *random)
{
    return (double)(jb_random_next(random) >> 11) * 0x1p-53;
}

void jb_random_shuffle(jb_random *random, size_t *items, size_t count)
{
    for (; count > 1; count--) {
        size_t pick = jb_random_below(random, count), item = items[pick];
        items[pick] = items[count - 1];
        items[count - 1] = item;
    }
}
