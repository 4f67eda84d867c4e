/* The places that a probe is expected to touch. Being a prediction, this may have gaps. */
#pragma once

#include "loader/process.h"

struct reach {
    struct string_list needed;   /* files that it loads, and directories of modules */
    struct string_list searched; /* directories in which the loader may look */
    struct string_list optional; /* what else may hold code, but is not missed if it is closed */
    const char *unreadable;      /* a place whose content could not be followed, or NULL */
    int error;                   /* why not */
    struct map seen;
};

void reach_add_process(struct reach *reach, struct process *process);
/* Every module that the consumer's Python may import. It walks all of site-packages. */
void reach_add_python(struct reach *reach, struct process *process);
