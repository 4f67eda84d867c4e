#include "base/user.h"

#include "base/memory.h"

#include <grp.h>
#include <stdlib.h>
#include <unistd.h>

bool user_borrow(uid_t uid, gid_t gid, struct own_identity *own)
{
    int count = getgroups(0, NULL);
    if (count < 0 || geteuid() != 0)
        return false;
    own->gid = getegid();
    own->groups = memory_alloc(((size_t)count + 1) * sizeof(gid_t));
    own->group_count = getgroups(count, own->groups);
    if (own->group_count < 0 || setgroups(0, NULL) != 0)
        return false;
    if (setegid(gid) == 0 && seteuid(uid) == 0)
        return true;
    user_return(own);
    return false;
}

void user_return(const struct own_identity *own)
{
    /* To go on as someone else would make every later judgement wrong. */
    if (seteuid(0) != 0 || setegid(own->gid) != 0)
        abort();
    /* A group with no number in this namespace cannot be had back, which only costs access. */
    setgroups((size_t)own->group_count, own->groups);
}
