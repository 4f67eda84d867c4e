/* Whose code may run. Loading a library runs its code, so the question is who could have put a
 * file into any place that the loader may look at. */
#pragma once

#include "loader/process.h"

struct permission {
    const char *refusal; /* why nothing may run, or NULL */
    bool switch_user;
    uid_t uid;
    gid_t gid;
};

/* Root runs as the one other user who controls such a place, and not at all if there are more.
 * Anyone else runs another user's files only if that user controls a target that was named. */
struct permission trust_judge(struct process *process);
/* The same for a run of the consumer's Python, which also judges every module that it may import.
 */
struct permission trust_judge_python(struct process *process);
