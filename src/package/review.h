/* The audit of a set of packages: the engine's, and the checks that only a package has. */
#pragma once

#include "audit/audit.h"
#include "package/layout.h"

/* What installing the packages does to one consumer. A side where it does not exist is NULL. */
struct change {
    const struct consumer *before, *after;
    enum verdict verdict_before, verdict_after;
};

struct review {
    struct list parcels;
    const struct knowledge *knowledge;
    struct audit_options options;
    struct tree *tree;
    struct model *model;

    struct map shipped; /* alone: the file names and sonames that the set provides */

    const struct model *before; /* with --installed; else NULL */
    struct list changes;        /* struct change */
    struct list preexisting;    /* struct finding: taken out of the model */
};

/* These return NULL, or why the audit cannot be made. */
const char *review_alone(struct review *review);
/* `into`, which may be NULL, is the environment for wheels and conda packages. */
const char *review_installed(struct review *review, struct tree *system, const char *into);
/* "breaks", "heals", "worsens", "improves", "added", "removed" or "none" */
const char *change_name(const struct change *change);

/* For the files of src/package. */

/* As `review_alone`, for packages that can all be installed together. */
const char *review_one_set(struct review *review);
/* Lists each package's binaries in the review's tree. */
void review_find_binaries(struct review *review);
/* Models what the engine's discovery left out of the packages, and judges the whole. */
void review_judge(struct review *review);
struct finding *review_finding(struct review *review, const struct parcel *parcel, const char *id,
                               enum severity severity, const char *message);
/* Whether a finding of that id names the path. */
struct finding *review_told(const struct review *review, const char *id, const char *path);

/* Takes out the links whose targets a dependency brings. */
void needs_drop_outward_links(struct review *review, struct overlay *overlay);
/* Tells the engine to take as present what the set does not ship; `check_needs` judges that. */
void needs_assume(struct review *review);
void check_needs(struct review *review, const struct parcel *parcel);
void check_contents(struct review *review, const struct parcel *parcel);
void check_labels(struct review *review, const struct parcel *parcel);
void check_coverage(struct review *review, struct parcel *parcel);
void check_headers(struct review *review, const struct parcel *parcel);
void check_owners(struct review *review);
