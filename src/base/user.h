/* Lets root look at files as another user would, so that the kernel itself says what is open to
 * that user, whatever access lists and file systems are in the way. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct own_identity {
    gid_t gid;
    gid_t *groups;
    int group_count;
};

/* Takes on the effective ids, with no supplementary groups. The real ids stay, so that user cannot
 * signal us. If it fails, as in a namespace with one user, nothing has changed. */
bool user_borrow(uid_t uid, gid_t gid, struct own_identity *own);
void user_return(const struct own_identity *own);
