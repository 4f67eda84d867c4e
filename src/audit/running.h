/* A real process, as /proc or the auditor of `run` tells of it, and an audit of what it loaded. It
 * is its own witness, so no code is run for it. */
#pragma once

#include "checks/model.h"
#include "observe/load_event.h"

struct running_process {
    unsigned pid;
    const char *root;      /* a path that leads to it, or NULL if it is ours */
    const char *directory; /* or NULL */
    const char *program;
    const char *command; /* argv[0] */
    struct variables variables;
    struct load_event_list loads; /* with paths as seen from its root */
    int64_t started;              /* nanoseconds since the epoch, or 0 */
    bool confirms;                /* findings about what it has loaded */
};

/* From /proc. Returns NULL and sets `*error` if the process is gone or may not be read. */
struct running_process *running_read(unsigned pid, const char **error);

/* Adds the frameworks of its environment, or the program. Returns whether there was any. */
bool running_add_consumers(struct model *model, const struct running_process *running);
/* Once their processes are built: keeps those that it has imported, and gives them all that it has
 * loaded. */
void running_narrow(struct model *model, const struct running_process *running);
/* After the checks. */
void running_judge(struct model *model, const struct running_process *running);

/* The environment whose interpreter it is, or NULL. */
struct file *running_prefix(struct inventory *inventory, const struct running_process *running);
/* The site-packages directories from which it asked for files. */
struct string_list running_sites(const struct running_process *running);
/* A consumer that stands for the program itself. */
struct consumer *running_program(struct inventory *inventory,
                                 const struct running_process *running);
/* Whether it loaded, or looked for, any CUDA library. */
bool running_asks_for_cuda(const struct knowledge *knowledge,
                           const struct running_process *running);
