/* Installs and removes packages in an overlay, as their package managers would on disk. */
#pragma once

#include "archive/archive.h"
#include "inventory/inventory.h"
#include "tree/overlay.h"

/* The environment for wheels and conda packages. */
struct destination {
    const char *prefix;
    const char *site; /* NULL if it has no Python */
};

/* Gives each member its path. */
void layout_place(struct package_archive *archive, const struct destination *destination);
void layout_files(struct overlay *overlay, const struct package_archive *archive);
/* Adds what the package manager would record. `base` may be NULL. */
void layout_records(struct overlay *overlay, struct tree *base,
                    const struct package_archive_list *archives,
                    const struct destination *destination);
/* The member's entry in the tree; NULL if it has none, or another package overwrote it. */
struct file *layout_entry(struct tree *tree, const struct member *member);

/* Takes away the installed versions of the package, and the packages that it replaces.
 * `installed` is of the overlay's base. */
void layout_remove_replaced(struct overlay *overlay, struct inventory *installed,
                            const struct package_archive *archive,
                            const struct destination *destination);
