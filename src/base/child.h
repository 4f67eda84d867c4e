/* Child processes with a time limit, several at a time. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

#include <stdint.h>
#include <sys/types.h>

/* The child writes its answer to the first; its inputs follow. */
enum { CHILD_ANSWER_FD = 3, CHILD_FIRST_INPUT_FD = 4, CHILD_MOST_INPUTS = 4 };

struct child {
    const char *label; /* for the progress line */
    const char *program;
    struct string_list arguments;   /* from argv[0] on */
    struct string_list environment; /* NAME=VALUE; nothing else is inherited */
    const char *directory;          /* NULL keeps ours */
    /* Called just before the start, so that waiting children hold no descriptors. It fills
     * `inputs`, which are closed once the child runs. Returns 0 or an errno value. */
    int (*prepare)(struct child *child);
    void *context;
    int inputs[CHILD_MOST_INPUTS];
    size_t input_count;
    bool switch_user;
    uid_t uid;
    gid_t gid;
    int time_limit_ms;

    int start_error; /* an errno value */
    bool timed_out;
    int wait_status;
    const char *answer;
    const char *output; /* stdout and stderr */
};
DECLARE_LIST(child_list, struct child);

/* Each child gets a session of its own and no terminal. Whatever it leaves running is killed. */
void children_run(const struct child_list *children, size_t at_once);
void child_run(struct child *child);
bool child_succeeded(const struct child *child);
