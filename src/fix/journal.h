/* The record of each fix: one JSON file, written before anything is changed. */
#pragma once

#include "checks/host/own_links.h"
#include "fix/file_change.h"

enum journal_state {
    JOURNAL_APPLYING, /* if read from disk, the run was interrupted */
    JOURNAL_APPLIED,
    JOURNAL_UNDOING, /* likewise */
    JOURNAL_UNDONE,
    JOURNAL_ROLLED_BACK,
};
extern const char *const journal_state_names[];

struct journal {
    unsigned id;
    enum journal_state state;
    const char *time;
    struct fix_root root;
    struct string_list targets;
    struct file_change_list changes; /* in the order in which they are made */
};
DECLARE_LIST(journal_list, struct journal);

/* The journals of one root. */
struct journal_dir {
    int directory;                /* -1 if there is none yet */
    const char *path;             /* of the directory, on the host */
    const char *root;             /* or NULL */
    struct journal_list journals; /* oldest first */
    unsigned last_id;
};

/* These return NULL, or "PATH: cause". */
const char *journal_dir_read(struct journal_dir *dir);
/* Keeps other runs away until the program ends. */
const char *journal_dir_lock(const struct journal_dir *dir);
const char *journal_write(const struct journal_dir *dir, struct journal *journal,
                          enum journal_state state);

/* The next journal, not yet written. */
struct journal *journal_new(struct journal_dir *dir, struct string_list targets,
                            struct file_change_list changes);
bool journal_is_interrupted(const struct journal *journal);

/* The links to libraries of the fixes that are in effect. */
struct own_link_list journals_own_links(const struct journal_list *journals);
