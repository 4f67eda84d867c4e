/* Independent items of work, shared among threads. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Each may hold an audit, so this bounds memory too. */
enum { MOST_WORKERS = 4 };

struct work {
    size_t count;
    /* Runs in an arena that is freed afterwards. After a false, no further item is begun. */
    bool (*do_item)(void *context, size_t index);
    void *context;
    bool is_serial; /* the items share something that only one thread may use */
};

/* Begins the items in order, and returns when all have ended. The caller does the first,
 * and inside an item it does them all. */
void workers_run(struct work work);
size_t processor_count(void);
/* How many a call would use at most. */
size_t workers_available(void);
/* Waits until all earlier items have ended, so that what follows happens in a stable order. */
void workers_await_turn(void);
/* Below MOST_WORKERS, and 0 for the program's first thread. */
size_t worker_number(void);
/* Calls `release` when the calling worker's thread ends; never for the first thread. */
void worker_on_end(void (*release)(void));

/* Holds the mutex until the end of the block. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOCKED(mutex)                                                                              \
    __attribute__((cleanup(mutex_release), unused)) pthread_mutex_t *held = mutex_take(mutex)
// NOLINTEND(bugprone-macro-parentheses)
pthread_mutex_t *mutex_take(pthread_mutex_t *mutex);
void mutex_release(pthread_mutex_t **mutex);
