/* CUDA_VISIBLE_DEVICES, read as driver 580 was measured to read it. */
#pragma once

#include "base/list.h"

enum device_entry_kind { DEVICE_BY_INDEX, DEVICE_BY_UUID, DEVICE_BY_MIG };

struct device_entry {
    enum device_entry_kind kind;
    unsigned index;
    const char *digits; /* of a UUID or its start, without dashes; for MIG, the whole entry */
};
DECLARE_LIST(device_entry_list, struct device_entry);

/* The entries before the first that has no valid form. `value` may be NULL. */
struct device_entry_list visible_devices_parse(const char *value);
/* Whether the entry is this UUID, which is written "GPU-...", or its start. */
bool device_entry_names(const struct device_entry *entry, const char *uuid);
