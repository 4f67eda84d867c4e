#include "base/workers.h"

#include "base/memory.h"

#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>

/* As much as the first thread usually has. */
enum { STACK_SIZE = 8 << 20 };
static const size_t IDLE = SIZE_MAX;

struct crew {
    struct work work;
    pthread_mutex_t lock;
    pthread_cond_t item_ended;
    size_t next;
    size_t item_of[MOST_WORKERS];
};

struct worker {
    struct crew *crew;
    size_t number;
    pthread_t thread;
};

static _Thread_local struct worker self;
static _Thread_local void (*at_end)(void);

pthread_mutex_t *mutex_take(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return mutex;
}

void mutex_release(pthread_mutex_t **mutex)
{
    pthread_mutex_unlock(*mutex);
}

static size_t take_item(struct crew *crew, bool goes_on)
{
    LOCKED(&crew->lock);
    if (!goes_on)
        crew->next = crew->work.count;
    pthread_cond_broadcast(&crew->item_ended);
    return crew->item_of[self.number] = crew->next < crew->work.count ? crew->next++ : IDLE;
}

static void do_items(struct crew *crew, size_t index)
{
    struct crew *outer = self.crew;
    self.crew = crew;
    while (index != IDLE) {
        SCRATCH_ARENA(scratch);
        IN_ARENA(scratch);
        index = take_item(crew, crew->work.do_item(crew->work.context, index));
    }
    self.crew = outer;
}

static void *run_thread(void *context)
{
    const struct worker *worker = context;
    self.number = worker->number;
    do_items(worker->crew, take_item(worker->crew, true));
    if (at_end)
        at_end();
    return NULL;
}

size_t processor_count(void)
{
    cpu_set_t cores;
    /* The call fails only if there are more than the set holds. */
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                            : CPU_SETSIZE;
}

size_t workers_available(void)
{
    struct rlimit address_space;
    /* Each thread's heap reserves much of the address space that a cluster allows. */
    if (self.crew || getrlimit(RLIMIT_AS, &address_space) != 0 ||
        address_space.rlim_cur != RLIM_INFINITY)
        return 1;
    return MIN_OF(processor_count(), (size_t)MOST_WORKERS);
}

/* Signals from outside go to the first thread, which may be holding them back. */
static bool start(struct worker *worker)
{
    static const int faults[] = {SIGBUS, SIGSEGV, SIGFPE, SIGILL, SIGABRT, SIGPIPE};
    sigset_t outside, former;
    sigfillset(&outside);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&outside, faults[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_BLOCK, &outside, &former);
    bool has_started = pthread_create(&worker->thread, &attributes, run_thread, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void workers_run(struct work work)
{
    struct crew crew = {work, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    struct worker workers[MOST_WORKERS];
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        crew.item_of[i] = IDLE;
        workers[i] = (struct worker){&crew, i};
    }
    size_t first = take_item(&crew, true);
    size_t started = 1, wanted = work.is_serial ? 1 : MIN_OF(workers_available(), work.count);
    while (started < wanted && start(&workers[started]))
        started++;
    do_items(&crew, first);
    while (--started)
        pthread_join(workers[started].thread, NULL);
}

void workers_await_turn(void)
{
    struct crew *crew = self.crew;
    LOCKED(&crew->lock);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        while (crew->item_of[i] < crew->item_of[self.number])
            pthread_cond_wait(&crew->item_ended, &crew->lock);
}

size_t worker_number(void)
{
    return self.number;
}

void worker_on_end(void (*release)(void))
{
    at_end = release;
}
