#include "base/interrupt.h"

#include "base/memory.h"

#include <signal.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

/* Each thread has its own signal mask, and a worker's blocks these anyway. */
static _Thread_local unsigned holds;
static _Thread_local sigset_t held;

/* A signal that the caller ignores or blocks, as nohup does, must not interrupt anything. */
void interrupts_hold(void)
{
    if (holds++)
        return;
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction action;
        sigaction(SIGNALS[i], NULL, &action);
        if (action.sa_handler != SIG_IGN && !sigismember(&blocked, SIGNALS[i]))
            sigaddset(&held, SIGNALS[i]);
    }
    sigprocmask(SIG_BLOCK, &held, NULL);
}

void interrupts_release(void)
{
    if (--holds == 0)
        sigprocmask(SIG_UNBLOCK, &held, NULL);
}

void interrupts_release_all(void)
{
    if (holds)
        sigprocmask(SIG_UNBLOCK, &held, NULL);
    holds = 0;
}

bool interrupt_is_pending(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; holds && i < COUNT_OF(SIGNALS); i++)
        if (sigismember(&held, SIGNALS[i]) && sigismember(&pending, SIGNALS[i]))
            return true;
    return false;
}
