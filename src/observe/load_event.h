/* What a real process loaded, whether the probe, /proc or LD_AUDIT tells of it. */
#pragma once

#include "base/list.h"

struct load_event {
    const char *name;      /* as it was asked for; the path, where that is not known */
    const char *requester; /* a path, or NULL if that is not known */
    const char *path;      /* NULL if it was not found */
};
DECLARE_LIST(load_event_list, struct load_event);
