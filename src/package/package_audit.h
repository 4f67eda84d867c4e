/* The audit of a set of packages: the engine's, and the checks that only a package has. */
#pragma once

#include "archive/install.h"
#include "audit/audit.h"

/* What installing the packages does to one consumer. A side where it does not exist is NULL. */
struct verdict_change {
    const struct consumer *before, *after;
    enum verdict verdict_before, verdict_after;
};
DECLARE_LIST(verdict_change_list, struct verdict_change);

struct package_audit {
    struct package_archive_list archives;
    const struct knowledge *knowledge;
    struct audit_options options;
    struct tree *tree;
    struct model *model;

    struct map shipped; /* alone: the file names and sonames that the set provides */

    const struct model *before; /* with --installed; else NULL */
    struct verdict_change_list changes;
    struct finding_list preexisting; /* taken out of the model */
};

/* These return NULL, or why the audit cannot be made. */
const char *package_audit_alone(struct package_audit *audit);
/* `into`, which may be NULL, is the environment for wheels and conda packages. */
const char *package_audit_installed(struct package_audit *audit, struct tree *system,
                                    const char *into);
/* "breaks", "heals", "worsens", "improves", "added", "removed" or "none" */
const char *verdict_change_name(const struct verdict_change *change);

/* For the files of src/package. */

/* As `package_audit_alone`, for packages that can all be installed together. */
const char *package_audit_one_set(struct package_audit *audit);
/* Lists each package's binaries in the review's tree. */
void package_audit_find_binaries(struct package_audit *audit);
/* Models what the engine's discovery left out of the packages, and judges the whole. */
void package_audit_judge(struct package_audit *audit);
struct finding *package_audit_finding(struct package_audit *audit,
                                      const struct package_archive *archive, const char *id,
                                      enum severity severity, const char *message);
/* Whether a finding of that id names the path. */
struct finding *package_audit_reported(const struct package_audit *audit, const char *id,
                                       const char *path);

/* Takes out the links whose targets a dependency brings. */
void needs_drop_outward_links(struct package_audit *audit, struct overlay *overlay);
/* Tells the engine to take as present what the set does not ship; `check_needs` judges that. */
void needs_assume(struct package_audit *audit);
void check_needs(struct package_audit *audit, const struct package_archive *archive);
void check_contents(struct package_audit *audit, const struct package_archive *archive);
void check_labels(struct package_audit *audit, const struct package_archive *archive);
void check_coverage(struct package_audit *audit, struct package_archive *archive);
void check_headers(struct package_audit *audit, const struct package_archive *archive);
void check_owners(struct package_audit *audit);
