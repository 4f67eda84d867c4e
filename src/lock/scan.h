/* Lock files as targets of a scan. Each becomes an outline of its environment in an overlay, which
 * is audited like any other. */
#pragma once

#include "audit/audit.h"
#include "lock/lock.h"

struct lock_scan {
    struct tree *tree; /* with the outlines, if there are any */
    bool is_on_host;
    struct lock_choice_list choices;
};

/* Puts the outlines in the place of the lock files among the audit's targets, and sets its amender.
 * Returns NULL, or why one cannot be read. */
const char *locks_lay_over(struct lock_scan *scan, const struct knowledge *knowledge,
                           const struct lock_options *options, struct audit_options *audit);
/* Adds one lock that is already read to the audit's targets. */
const char *lock_lay_over(struct lock_scan *scan, struct lock *lock, struct overlay *overlay,
                          struct audit_options *audit);
/* Names the lock files of each directory among the targets in which nothing uses CUDA. */
void locks_note_unscanned(struct inventory *inventory, const struct audit_options *audit);

/* For the files of src/lock. */
/* Adds what only a lock file can get wrong, and weighs its alternatives. */
void locks_judge(const void *lock_scan, struct model *model);
const struct lock_choice *choice_at(const struct lock_scan *scan, const char *location);
/* The entry that lays the file or directory, or NULL. */
const struct lock_entry *entry_at(const struct lock_choice *choice, const char *path);
/* Where the lock's tool will make the environment, or NULL if that is not known. */
const char *place_of_install(const struct lock_choice *choice);
/* The text with that, or else the word ENVIRONMENT, for the outline's directory. */
const char *text_after_install(const struct lock_choice *choice, const char *text);
void reword_remedies(const struct lock_choice *choice, struct model *model,
                     struct finding *finding);
