/* Package records. Names and versions come from the records' file names; a record is opened only
 * when something depends on it, and only its shared objects are kept. */
#pragma once

#include "inventory/inventory.h"

DECLARE_LIST(recorded_file_list, struct recorded_file);

struct package {
    enum manager manager;
    const char *name; /* of a Python distribution: lower case, with hyphens */
    const char *version;
    const char *record;              /* the .dist-info directory, the JSON file, the list */
    struct file *base;               /* what recorded paths are relative to */
    struct recorded_file_list files; /* once read */
    struct string_list
        top_names; /* of a Python distribution: what it puts into its site directory */
    bool files_read;
    bool unreadable;
};

struct recorded_file {
    struct package *package;
    const char *path;
    int64_t size;                     /* -1 if not recorded */
    const char *digest;               /* or NULL */
    struct recorded_file *next_claim; /* another package's record of the same path */
};

/* A directory on Python's module path. */
struct site {
    struct file *directory;
    struct package_list distributions;
};
DECLARE_LIST(site_list, struct site);

struct site *site_of(struct inventory *inventory, struct file *directory);
const struct package_list *conda_packages(struct inventory *inventory, struct file *prefix);
/* A superset of its shared objects, found without parsing a record that may have megabytes. */
struct string_list conda_mentioned_libraries(struct inventory *inventory,
                                             const struct package *package);
/* The packages of dpkg, pacman and rpm that hold CUDA libraries. */
const struct package_list *system_packages(struct inventory *inventory);

const struct recorded_file_list *package_files(struct inventory *inventory,
                                               struct package *package);
/* The records of a directory entry. The first is the one that fits the file best. */
struct recorded_file_list package_claims(struct inventory *inventory, struct file *entry);
/* A record of that name in the directory, whether or not the file exists, or NULL. */
const struct recorded_file *package_record_in(struct inventory *inventory, struct file *directory,
                                              const char *name);
/* The owner of the entry, or of the file that it leads to, or NULL. */
struct package *package_owning(struct inventory *inventory, struct file *entry);
/* Who installed a Python distribution: "pip", "uv", "conda", or "" if it does not say. */
const char *distribution_installer(struct inventory *inventory, const struct package *package);
/* The system's own package manager. False if there is none that is known. */
bool system_manager(struct inventory *inventory, enum manager *manager);
/* As the Python packaging standards compare them. */
const char *distribution_name(const char *name);

/* For the readers of each kind of record. */
struct record_content {
    struct recorded_file_list files; /* with paths as they are written, and no package */
    struct string_list top_names;
    const char *fault; /* or NULL */
};
/* Takes what `parse` makes of the record at `path`. Returns 0 or an errno value. */
int package_read_record(struct inventory *inventory, struct package *package, const char *path,
                        void *(*parse)(struct file *record));
void package_add_file(struct inventory *inventory, struct package *package, const char *path,
                      int64_t size, const char *digest);
void read_pip_record(struct inventory *inventory, struct package *package);
void read_conda_record(struct inventory *inventory, struct package *package);
void read_conda_owners(struct inventory *inventory, struct file *prefix, const struct file *entry);
void read_system_owners(struct inventory *inventory, const struct file *entry);
bool name_is_shared_object(const char *name);
/* Splits "name-version-build" at its last two hyphens. NULL if it has fewer. */
struct package *package_from_label(enum manager manager, const char *label);
enum { LARGEST_RECORD = 64 << 20 };
