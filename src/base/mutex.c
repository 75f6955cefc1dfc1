#include "base/mutex.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

static void insist(int result)
{
    if (result != 0 && result != ETIMEDOUT)
        abort();
}

void jb_mutex_lock(jb_mutex *mutex)
{
    insist(pthread_mutex_lock(mutex));
}

void jb_mutex_unlock(jb_mutex *mutex)
{
    insist(pthread_mutex_unlock(mutex));
}

void jb_condition_wait(jb_condition *condition, jb_mutex *mutex, double seconds)
{
    struct timespec until;
    insist(clock_gettime(CLOCK_REALTIME, &until));
    double whole, fraction = modf(seconds + 1e-9 * (double)until.tv_nsec, &whole);
    until.tv_sec += (time_t)whole;
    until.tv_nsec = (long)(fraction * 1e9);
    insist(pthread_cond_timedwait(condition, mutex, &until));
}

void jb_condition_signal(jb_condition *condition)
{
    insist(pthread_cond_signal(condition));
}

void jb_condition_broadcast(jb_condition *condition)
{
    insist(pthread_cond_broadcast(condition));
}

void jb_thread_join(pthread_t thread)
{
    insist(pthread_join(thread, NULL));
}
