// POSIX threads, mutexes and conditions on the chosen virtual clock. A mutex or condition holds
// nothing but its id at the clock, which it gets on first use if it was initialised statically.
#pragma once

#include <pthread.h>

namespace horolog::tron::virtual_threads {

void get_time(timespec* time);
int create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*), void* data);
int join(pthread_t thread, void** result);
void deactivate();
void activate();

int mutex_init(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes);
int mutex_destroy(pthread_mutex_t* mutex);
int mutex_lock(pthread_mutex_t* mutex);
int mutex_unlock(pthread_mutex_t* mutex);
int mutex_publish(pthread_mutex_t* mutex);
pthread_mutex_t* mutex_get(int id);

int condition_init(pthread_cond_t* condition, const pthread_condattr_t* attributes);
int condition_destroy(pthread_cond_t* condition);
int wait(pthread_cond_t* condition, pthread_mutex_t* mutex);
int timed_wait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline);
void signal(pthread_cond_t* condition);
void broadcast(pthread_cond_t* condition);
int condition_publish(pthread_cond_t* condition);
pthread_cond_t* condition_get(int id);

}  // namespace horolog::tron::virtual_threads
