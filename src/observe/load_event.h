/* What a real process loaded, whether the probe, /proc or LD_AUDIT tells of it. */
#pragma once

#include "base/list.h"

struct load_event {
    const char *name;        /* as it was asked for; the path, where that is not known */
    const char *requester;   /* a path, or NULL if that is not known */
    const char *path;        /* NULL if it was not found */
    bool unloads;            /* the file leaves the process: by dlclose, or as its dlopen fails */
    bool deleted;            /* the path no longer leads to the file that was loaded */
    unsigned long long time; /* monotonic, in nanoseconds; 0 if that is not known */
};
DECLARE_LIST(load_event_list, struct load_event);
