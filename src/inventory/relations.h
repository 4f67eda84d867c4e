/* What packages declare about other packages. */
#pragma once

#include "base/list.h"

enum package_format {
    FORMAT_TAR,
    FORMAT_ZIP,
    FORMAT_DIRECTORY,
    /* The rest declare dependencies. */
    FORMAT_DEB,
    FORMAT_RPM,
    FORMAT_PACMAN,
    FORMAT_CONDA,
    FORMAT_WHEEL,
};

enum dependency_kind {
    DEPENDENCY_REQUIRED,
    DEPENDENCY_OPTIONAL,   /* an extra, a recommendation */
    DEPENDENCY_CONSTRAINT, /* limits the version of a package, and does not install it */
};

struct relation {
    const char *text; /* as declared */
    const char *name; /* in lower case, unless it is a soname */
    enum dependency_kind kind;
    const char *range;  /* for package_range_admits; NULL admits any version */
    const char *exact;  /* the version that it is pinned to, as declared, or NULL */
    const char *extras; /* of a wheel: "" or "cublas,cudart". NULL in other formats */
};
DECLARE_LIST(relation_list, struct relation);

/* Adds what a declaration such as "cuda>=12" or "libfoo (<< 2) | libbar" says. */
void relations_add(struct relation_list *relations, enum package_format format, const char *text,
                   enum dependency_kind kind);
/* Takes an upstream version. An unknown one is admitted only where there is no range. */
bool relation_admits(const struct relation *relation, const char *version);
/* Whether one of them names that package and admits its version. */
bool relations_cover(const struct relation_list *relations, const char *name, const char *version);
