/* An atomic, reversible change to one directory entry. */
#pragma once

#include "finding/action.h"
#include "tree/tree.h"

/* What a name holds. */
struct entry_state {
    struct file_status status; /* of kind FILE_UNKNOWN if there is nothing */
    const char *target;        /* of a link */
    const char *content;       /* of a file that we write */
};

struct file_change {
    const char *path; /* resolved, as seen from inside the root */
    struct entry_state before, after;
    bool is_cache;      /* ldconfig writes the content */
    const char *soname; /* of the library that a new link leads to, or NULL */
};
DECLARE_LIST(file_change_list, struct file_change);

/* Where the changes of one fix are made. */
struct fix_root {
    const char *path; /* NULL for the host's own root */
    const char *tag;  /* makes its hidden names unique */
};

struct entry_state entry_state_of(const struct file *entry);
bool entry_state_exists(const struct entry_state *node);
/* Whether what was found is what was expected. */
bool entry_state_matches(const struct entry_state *expected, const struct entry_state *found);

/* With all its strings, into the current arena. */
struct file_change *change_copy(const struct file_change *change);
/* One change for each path, and the cache last, since it is made from the rest. */
struct file_change_list changes_net(const struct file_change_list *changes);
/* What they do, for a simulation. */
struct action_list changes_as_actions(const struct file_change_list *changes);

/* These return NULL, or "PATH: cause". */
const char *change_apply(const struct fix_root *root, struct file_change *change);
/* Why reverting would destroy what someone else has done. */
const char *change_conflict(const struct fix_root *root, const struct file_change *change);
/* Takes back as much as was done, and may be repeated. It leaves a name in conflict alone. */
const char *change_revert(const struct fix_root *root, const struct file_change *change);
/* For a cache that someone has rewritten since: writes it anew from the files as they are now. */
const char *change_refresh(const struct fix_root *root, const struct file_change *change);
