/* Child processes with a time limit, several at a time. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"
#include "base/openings.h"

#include <stdint.h>
#include <sys/types.h>

/* The child writes its answer to the first; its inputs follow. */
enum { CHILD_ANSWER_FD = 3, CHILD_FIRST_INPUT_FD = 4, CHILD_MOST_INPUTS = 4 };

/* Zeroed, it lets the file be opened. */
struct vetting {
    int error;           /* the call fails with this errno value */
    const char *refusal; /* the child is stopped, for this reason */
};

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
    /* If set, it is asked about each file that the child or a descendant opens. It runs as the
     * child's user, in an arena of its own. */
    struct vetting (*vet)(const struct opening *opening, void *vet_context);
    void *vet_context;
    int time_limit_ms;

    int start_error; /* an errno value */
    /* Why `vet` stopped it. It then counts as never started: `start_error` is EACCES, and the
     * answer and the output are empty. */
    const char *refusal;
    bool timed_out;
    int wait_status;
    const char *answer;
    const char *output; /* stdout and stderr */
};
DECLARE_LIST(child_list, struct child);

/* Puts NAME=VALUE in place of whatever the child has of that name. */
void child_set_variable(struct child *child, const char *setting);

/* Each child gets a session of its own and no terminal. Its process group is killed when it ends,
 * and before a signal ends us. If the caller holds that signal, `start_error` is EINTR. */
void children_run(const struct child_list *children, size_t at_once);
void child_run(struct child *child);
bool child_succeeded(const struct child *child);
/* Words for `start_error`. */
const char *child_obstacle(const struct child *child);
