/* Work that goes on while its caller does something else. */
#ifndef HARNESS_BASE_BACKGROUND_H
#define HARNESS_BASE_BACKGROUND_H

#include <pthread.h>
#include <stdbool.h>

/* A thread of its own, since OpenMP loops that are nested in a section get only one core. */
typedef struct {
    pthread_t thread;
    bool is_running;
} background;

/* Where no thread can be had, the work is done at once. */
static inline background background_start(void *(*work)(void *), void *context) {
    background b;
    if (!(b.is_running = pthread_create(&b.thread, NULL, work, context) == 0))
        work(context);
    return b;
}

/* `b` may also be zeros, or have been waited for. */
static inline void background_wait(background *b) {
    if (b->is_running)
        pthread_join(b->thread, NULL);
    b->is_running = false;
}

#endif
