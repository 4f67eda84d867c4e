/* Who, besides root and the effective user, could change what a path leads to. */
#pragma once

#include "tree/tree.h"

#define SEVERAL_USERS ((uid_t)-1)

struct writer {
    uid_t uid;
    const char *reason; /* "user 1000 can change /opt" */
};
DECLARE_LIST(writer_list, struct writer);

struct writers {
    struct tree *tree;
    struct writer_list found; /* one for each user */
    struct map seen;
};

/* Counts each directory and link on the way, and for a path that does not exist, who could make
 * it. Returns the file, or NULL. */
struct file *writers_add_path(struct writers *writers, const char *path);
/* What cannot be read could hide anyone. */
void writers_add_unreadable(struct writers *writers, const char *path, int error);
/* The user's primary group, or `fallback` if that is unknown or root's. */
gid_t primary_group(struct tree *tree, uid_t uid, gid_t fallback);
