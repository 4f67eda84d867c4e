/* A process that is running: what /proc says of it, and an audit of what it has mapped. It is its
 * own witness, so no code is run for it. */
#pragma once

#include "checks/model.h"

struct mapping {
    const char *path; /* as seen from the process's root */
    bool deleted;
};
DECLARE_LIST(mapping_list, struct mapping);

struct running_process {
    unsigned pid;
    const char *root;      /* a path that leads to it, or NULL if it is ours */
    const char *directory; /* or NULL */
    const char *program;
    const char *command; /* argv[0] */
    struct variables variables;
    struct mapping_list mappings; /* its shared objects */
    int64_t started;              /* nanoseconds since the epoch, or 0 */
    bool confirms;                /* findings about what it has mapped */
};

/* Returns NULL and sets `*error` if the process is gone or may not be read. */
struct running_process *running_read(unsigned pid, const char **error);

/* Before the images are built: makes the loader choose what the process has. */
void running_pin(struct model *model, const struct running_process *running);
/* Adds the frameworks of its environment, or the program. Returns whether there was any. */
bool running_add_consumers(struct model *model, const struct running_process *running);
/* After them: keeps the consumers that it has imported, and gives them all that it has mapped. */
void running_narrow(struct model *model, const struct running_process *running);
/* After the checks. */
void running_judge(struct model *model, const struct running_process *running);
