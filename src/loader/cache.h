/* ld.so.cache, and the ld.so.conf that ldconfig makes it from. */
#pragma once

#include "base/bytes.h"
#include "elf/elf.h"
#include "inventory/inventory.h"

struct cache_entry {
    const char *name;
    const char *path;
    uint32_t flags;
    bool needs_hardware; /* it lies in a subdirectory for some processors only */
};
DECLARE_LIST(cache_entry_list, struct cache_entry);

/* Adds the entries, which point into `content`, in the file's order. Reads the old format, the
 * new one and both together. Returns NULL, or what is wrong with the file. */
const char *cache_parse(struct bytes content, struct cache_entry_list *entries);
/* The flags of an entry for such a file. */
uint32_t cache_flags_for(const struct elf *elf);

struct configured_directory {
    const char *path;
    const char *origin; /* FILE:LINE */
};
DECLARE_LIST(configured_directory_list, struct configured_directory);

/* The directories of /etc/ld.so.conf and of the files it includes. */
struct configured_directory_list configuration_read(struct inventory *inventory);
