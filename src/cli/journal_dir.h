/* The journals of the state directory, for the commands that read or write them. */
#pragma once

#include "cli/cli.h"
#include "fix/journal.h"

enum journal_dir_use {
    JOURNAL_DIR_READ,
    JOURNAL_DIR_LOCK,   /* if there is a state directory */
    JOURNAL_DIR_CREATE, /* and lock */
};

/* These return NULL, or the trouble. Even then the ledger holds the journals that could be read. */
const char *cli_open_journal_dir(const struct invocation *invocation, enum journal_dir_use use,
                                 struct journal_dir *dir);
/* Takes a fix back, and names on stderr what it had to leave. */
const char *cli_revert(const struct journal_dir *dir, struct journal *journal);
/* Takes back each fix or undo that was interrupted, and adds its journal to `recovered`. */
const char *cli_recover(const struct journal_dir *dir, struct journal_list *recovered);
/* A line on stderr that is no error. */
void cli_remark(const char *remark);
void cli_remark_interrupted(const struct journal_dir *dir);
