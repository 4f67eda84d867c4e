/* Makes and takes back the changes of a journal. These return NULL, or "PATH: cause". */
#pragma once

#include "fix/journal.h"

/* Writes the journal, then makes each change. It stays "applying" until the caller has verified,
 * unless it could not be written, so that nothing was begun. */
const char *transaction_apply(const struct journal_dir *dir, struct journal *journal);
/* Takes back whatever was done. A name that someone else has changed is left alone, and the reason
 * is added to `left`. */
const char *transaction_revert(const struct journal_dir *dir, struct journal *journal,
                               struct string_list *left);
/* Each reason why a finished fix cannot be undone exactly. */
struct string_list transaction_conflicts(const struct journal_dir *dir,
                                         const struct journal *journal);
