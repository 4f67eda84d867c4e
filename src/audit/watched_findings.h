/* The checks' findings against what the watched processes did. */
#pragma once

#include "audit/watched.h"

/* One consumer's view of a watched process. */
struct watched_view {
    const struct watched_process *watched;
    const struct consumer *original; /* of which the process has a copy */
    struct process *process;
    struct request *fatal; /* the failure that it did not get over, or NULL */
};
DECLARE_LIST(watched_view_list, struct watched_view);

/* Marks what was seen as observed, and drops or softens what is only predicted. */
void watched_reconcile(struct model *model, const struct watched_command *command,
                       const struct watched_view_list *views);
