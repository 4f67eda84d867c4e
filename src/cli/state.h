/* The state directory: journals and the last report. The default lies inside --root, and no link
 * leads it out; one given by --state-dir is a path of the host, as those of --knowledge are. */
#pragma once

#include "cli/cli.h"

/* Its path on the host, for messages; NULL if the user has no home. It may not exist yet. */
const char *state_directory(const struct invocation *invocation);
/* Returns a descriptor of it, or -1 and sets errno: ENOENT if it is missing and not `create`. */
int state_open(const struct invocation *invocation, bool create);
