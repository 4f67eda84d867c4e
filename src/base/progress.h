/* Progress on stderr, silent for the first half second. On a terminal it is one line that is
 * rewritten in place; elsewhere it is a plain line every few seconds. */
#pragma once

#include <stdint.h>

void progress_start(void);
void progress_stop(void);
void progress_show(const char *activity, const char *subject);
/* Call before printing anything else. */
void progress_clear(void);

/* Milliseconds since some fixed moment. */
int64_t clock_milliseconds(void);
