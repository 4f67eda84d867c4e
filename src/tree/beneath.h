/* Descriptors of real directories, for whoever writes. A tree resolves the path first; here no
 * link is followed, so one that is swapped in afterwards leads nowhere. */
#pragma once

#include <stdbool.h>

/* `path` is absolute within `root`, which is NULL for the host's own. `create` makes what is
 * missing. Returns a descriptor, or -1 and sets errno. */
int beneath_open(const char *root, const char *path, bool create);

/* Closes a descriptor, if it is one, and keeps errno. */
void descriptor_close(const int *fd);
#define AUTO_CLOSE __attribute__((cleanup(descriptor_close)))
