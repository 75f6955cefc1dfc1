// Locks and threads whose calls can fail only through a bug, and then abort.
#pragma once

#include <pthread.h>

typedef pthread_mutex_t jb_mutex;
typedef pthread_cond_t jb_condition;

#define JB_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define JB_CONDITION_INIT PTHREAD_COND_INITIALIZER

void jb_mutex_lock(jb_mutex *mutex);
void jb_mutex_unlock(jb_mutex *mutex);

// Returns when woken, or after `seconds`.
void jb_condition_wait(jb_condition *condition, jb_mutex *mutex, double seconds);
void jb_condition_signal(jb_condition *condition);
void jb_condition_broadcast(jb_condition *condition);

void jb_thread_join(pthread_t thread);
