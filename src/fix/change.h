/* One name that goes from one state to another, atomically, and can be taken back. */
#pragma once

#include "tree/tree.h"

/* What a name holds. */
struct node {
    struct file_status status; /* of kind FILE_UNKNOWN if there is nothing */
    const char *target;        /* of a link */
    const char *content;       /* of a file that we write */
};

struct change {
    const char *path; /* resolved, as seen from inside the root */
    struct node before, after;
    bool is_cache;      /* ldconfig writes the content */
    const char *soname; /* of the library that a new link leads to, or NULL */
};

/* Where the changes of one fix are made. */
struct worksite {
    const char *root; /* or NULL */
    const char *tag;  /* makes its hidden names unique */
};

struct node node_of(const struct file *entry);
bool node_exists(const struct node *node);
/* Whether what was found is what was expected. */
bool node_matches(const struct node *expected, const struct node *found);

/* These return NULL, or "PATH: cause". */
const char *change_apply(const struct worksite *site, struct change *change);
/* Why reverting would destroy what someone else has done. */
const char *change_conflict(const struct worksite *site, const struct change *change);
/* Takes back as much as was done, and may be repeated. It leaves a name in conflict alone. */
const char *change_revert(const struct worksite *site, const struct change *change);
/* For a cache that someone has rewritten since: writes it anew from the files as they are now. */
const char *change_refresh(const struct worksite *site, const struct change *change);
