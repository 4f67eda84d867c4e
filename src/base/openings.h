/* Makes a process and its descendants wait for an answer before they open or execute a file. It
 * uses seccomp's notifications, which need no privilege and so work in a container.
 *
 * This is no sandbox. It keeps code that is trusted from taking in code that is not. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum opening_kind {
    OPENING_READ,
    OPENING_EXECUTE,
    OPENING_OTHER, /* to write, create or list, which is never how code is loaded */
};

struct opening {
    uint64_t id;
    enum opening_kind kind;
    const char *path; /* by which we reach the same file, or NULL if it could not be read */
};

bool openings_can_be_watched(void);
/* In the child: starts the watch, and sends its descriptor over a socket. Sets errno on failure. */
bool openings_watch(int socket);
/* In the parent: that descriptor, or -1 if something else comes first, which is left unread. */
int openings_accept(int socket);
/* When the descriptor is readable. False if the caller has stopped waiting. */
bool openings_next(int watch, struct opening *opening);
/* 0 lets the call go ahead. An errno value fails it. */
void openings_answer(int watch, const struct opening *opening, int error);
