#include "base/progress.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MS = 500, TERMINAL_INTERVAL_MS = 100, LOG_INTERVAL_MS = 5000, SUBJECT_WIDTH = 50 };

/* Only the thread that started it shows progress. */
static _Thread_local int64_t next_due; /* 0 until started */
static _Thread_local bool line_is_open;

int64_t clock_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress_start(void)
{
    next_due = clock_milliseconds() + (isatty(STDERR_FILENO) ? QUIET_MS : LOG_INTERVAL_MS);
}

void progress_stop(void)
{
    next_due = 0;
}

void progress_show(const char *activity, const char *subject)
{
    if (!next_due || clock_milliseconds() < next_due)
        return;
    size_t length = strlen(subject);
    if (length > SUBJECT_WIDTH)
        subject = text_format("...%s", subject + length - SUBJECT_WIDTH);
    line_is_open = isatty(STDERR_FILENO);
    fprintf(stderr, "%scudaudit: %s %s%s", line_is_open ? "\r\033[K" : "", activity,
            text_printable(subject), line_is_open ? "" : "\n");
    next_due = clock_milliseconds() + (line_is_open ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS);
}

void progress_clear(void)
{
    if (line_is_open)
        fputs("\r\033[K", stderr);
    line_is_open = false;
}
