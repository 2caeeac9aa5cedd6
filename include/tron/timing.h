// The threads of an adapter for UPPAAL TRON. In real time these functions are POSIX's. In virtual
// time, the clock moves only while every active thread waits in one of them.
//
// Old adapters are built as C++98, so this header keeps to that.
#pragma once

#include <pthread.h>
#include <time.h>

enum TKMode_t { TKHostClock, TKLogClock, TKExtClock };

extern "C" {

/// Which clock is in use. Only the four functions below and `-Q` change it.
extern TKMode_t TKMode;

// For a program that links the tester, before it makes any thread, mutex or condition. They give
// 0, or log why not. A caller that registers counts as an active thread.
int setHostClock();
int setLogicalClock(bool registers_caller = true);
int setLogicalClockService(bool registers_caller = true, int port = 6521);
int setSocketClock(const char* host, int port = 6521, bool registers_caller = true);

/// What the deadline of tron_cond_timedwait is measured against.
extern void (*tron_gettime)(struct timespec*);

extern int (*tron_thread_create)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
extern int (*tron_thread_join)(pthread_t, void**);
/// Between these two, the caller holds no virtual time back, so it may block on anything.
extern void (*tron_thread_deactivate)();
extern void (*tron_thread_activate)();

extern int (*tron_mutex_init)(pthread_mutex_t*, const pthread_mutexattr_t*);
extern int (*tron_mutex_destroy)(pthread_mutex_t*);
extern int (*tron_mutex_lock)(pthread_mutex_t*);
extern int (*tron_mutex_unlock)(pthread_mutex_t*);

extern int (*tron_cond_init)(pthread_cond_t*, const pthread_condattr_t*);
extern int (*tron_cond_destroy)(pthread_cond_t*);
extern int (*tron_cond_wait)(pthread_cond_t*, pthread_mutex_t*);
extern int (*tron_cond_timedwait)(pthread_cond_t*, pthread_mutex_t*, const struct timespec*);
extern void (*tron_cond_signal)(pthread_cond_t*);
extern void (*tron_cond_broadcast)(pthread_cond_t*);

// The id by which other processes on the same virtual clock know an object, and the reverse. In
// real time there are none: the id is -1, and the object null.
extern int (*tron_mutex_publish)(pthread_mutex_t*);
extern pthread_mutex_t* (*tron_mutex_get)(int id);
extern int (*tron_cond_publish)(pthread_cond_t*);
extern pthread_cond_t* (*tron_cond_get)(int id);
}
