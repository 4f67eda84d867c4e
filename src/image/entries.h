/* What the readers of layers and of squashfs give, and the tree that is made of it. */
#pragma once

#include "archive/spool.h"
#include "image/image.h"

#include <stdatomic.h>

/* docs/trust.md states these. */
enum {
    MOST_IMAGE_ENTRIES = 4000000,
    MOST_IMAGE_GIB = 256,
    MOST_NAME_MIB = 512,
    MOST_LAYERS = 1024,
    MOST_VARIABLES = 10000,
    LARGEST_DOCUMENT = 16 << 20,
};

/* One member of a layer. There may be millions, so neighbours share their directory's name. */
struct image_entry {
    struct image_entry *next;
    const char *directory;       /* relative, with no ".." */
    const char *target;          /* of a symbolic or a hard link */
    struct payload *payload;     /* what was kept of a regular file, or NULL */
    const struct packed *packed; /* where a file lies in a squashfs, or NULL */
    uint64_t size;
    int64_t modified; /* seconds */
    uint32_t uid, gid;
    uint16_t mode;
    uint8_t kind; /* enum file_kind */
    bool is_hard_link;
    char name[];
};

struct entry_chain {
    struct image_entry *first, *last;
};

/* Shared by all that read one image, on whichever thread. */
struct image_reading {
    const struct knowledge *knowledge;
    const char *source;
    struct map version_symbols; /* those whose bytes tell a library's version */
    _Atomic uint64_t entries, name_bytes, declared, unpacked;
    atomic_bool is_over_limit, is_abandoned;
};

/* Returns NULL, or the limit that is exceeded. */
const char *reading_count(struct image_reading *reading, uint64_t entries, uint64_t name_bytes,
                          uint64_t size);
/* `directory` must last. */
struct image_entry *entry_append(struct entry_chain *chain, const char *directory, const char *name,
                                 size_t name_length);

void image_begin_files(struct image *image);
/* Lays entries over those of the lower layers. Returns NULL, or what is wrong with them. */
const char *image_apply(struct image *image, struct image_reading *reading,
                        const struct entry_chain *chain, unsigned layer);
/* Makes `image->tree`. */
void image_finish_files(struct image *image);
