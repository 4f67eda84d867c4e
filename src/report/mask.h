/* Takes home directories, user names and the host's name out of text that will be published. */
#pragma once

#include "inventory/inventory.h"

struct mask {
    struct list homes; /* paths */
    struct list users; /* names */
    struct list hosts; /* names */
    struct list seen;  /* the homes met so far: the first is "~", the next "~user2" */
};

struct mask mask_of(const struct inventory *inventory);
const char *mask_apply(struct mask *mask, const char *text);
