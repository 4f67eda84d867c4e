/* Files that exist only in memory, alone or laid over another tree. */
#pragma once

#include "tree/tree.h"

struct overlay_entry {
    struct file_status status; /* device and inode are filled in if both are 0 */
    const char *target;        /* of a link */
    /* Of a regular file: returns a new descriptor at offset 0, or -1 and sets errno. */
    int (*open)(void *context);
    void *context;
};

struct overlay;

/* `base` may be NULL. */
struct overlay *overlay_new(struct tree *base);
/* Adds or replaces an entry, and makes its missing parents. Links among the parents are followed
 * inside the overlay, as an installer would. Returns 0 or an errno value. */
int overlay_put(struct overlay *overlay, const char *path, const struct overlay_entry *entry);
int overlay_put_link(struct overlay *overlay, const char *path, const char *target);
int overlay_put_bytes(struct overlay *overlay, const char *path, const void *bytes, size_t size);
int overlay_put_executable(struct overlay *overlay, const char *path, const struct buffer *bytes);
int overlay_put_placeholder(struct overlay *overlay, const char *path,
                            const struct buffer *library);
void overlay_remove(struct overlay *overlay, const char *path);
/* What a path leads to at this moment, or NULL. */
const struct file *overlay_find(struct overlay *overlay, const char *path);

/* A tree of the overlay as it is now. It must not be used after the next change. */
struct tree *overlay_tree(struct overlay *overlay);
/* The same over another tree of the base's files, such as another thread's. */
struct tree *overlay_tree_over(const struct overlay *overlay, struct tree *base);
