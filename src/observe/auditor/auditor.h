/* The LD_AUDIT module of `cudaudit run`. It uses no C library: a second copy would be looked for on
 * the command's own search path, and would have to fit whichever loader each child has. */
#pragma once

#include "observe/watch_protocol.h"

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

/* Returns a negative number on failure. */
long kernel_call(long number, long first, long second, long third, long fourth);

size_t length_of(const char *text);
/* What follows `prefix`, or NULL. */
const char *after(const char *text, const char *prefix);
/* These two return the new end, and add no NUL. */
char *put_text(char *end, const char *text);
char *put_number(char *end, unsigned long number, unsigned base);

/* How the program was started. */
struct start {
    char program[4096];
    char **arguments;
    char **environment;
};

/* For each library of the start. If its static TLS will not fit, starts the program anew with a
 * larger reserve. None of the program's code has run by then. */
void make_room_for_tls(const struct start *start, const struct link_map *library);
