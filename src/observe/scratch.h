/* A temporary home for a child. */
#pragma once

#include "base/child.h"

struct scratch {
    const char *path; /* which only the child's user may enter */
    int holder;       /* the directory around it, which stays ours */
};

/* Call it once the child's user is set. It also makes the directory the child's HOME and TMPDIR.
 * Returns 0 or an errno value. After a success, a signal that would end the program ends only the
 * children, until `scratch_remove`. */
int scratch_make(struct scratch *scratch, struct child *child);
/* Follows no link. It does nothing if `scratch_make` failed. */
void scratch_remove(struct scratch *scratch);
