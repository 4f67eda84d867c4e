/* Whether a package's declared dependencies bring a library. */
#pragma once

#include "archive/archive.h"
#include "knowledge/knowledge.h"

/* Worst first. */
enum supply {
    SUPPLY_NONE,
    SUPPLY_WRONG, /* only in a version that cannot serve */
    SUPPLY_LOOSE, /* in this major, or in another */
    SUPPLY_HOLDS,
};

struct offer {
    enum supply supply;
    const struct relation *relation; /* NULL for SUPPLY_NONE */
};

/* The dependencies that no package of the set meets. One that is met, by name and version, is
 * replaced by that package's own dependencies. */
struct relation_list supply_dependencies(const struct package_archive_list *archives,
                                         const struct package_archive *archive);
/* The best of them for a CUDA library. `cuda`, if known, is that of the file that needs it. */
struct offer supply_offer(const struct knowledge *knowledge,
                          const struct relation_list *dependencies, const char *soname,
                          struct version cuda);

/* Unknown unless the name has the soname's number: 9 for "libcudnn9-cuda-12". */
struct version soname_major_in_name(const char *name, const struct library *library);
