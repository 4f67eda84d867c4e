/* What is installed in a tree. It is filled as far as a command needs it. */
#pragma once

#include "inventory/variables.h"
#include "knowledge/knowledge.h"
#include "tree/tree.h"

/* Something that could not be read or judged, and is no finding. */
struct note {
    const char *path;
    const char *message;
};
DECLARE_LIST(note_list, struct note);

struct account {
    const char *name;
    const char *home; /* with its links unresolved */
    uid_t uid;
    const char *shell; /* or NULL */
};
DECLARE_LIST(account_list, struct account);

DECLARE_LIST(environment_list, struct environment);
DECLARE_LIST(installed_toolkit_list, struct installed_toolkit);
DECLARE_LIST(library_directory_list, struct library_directory);
DECLARE_LIST(consumer_list, struct consumer);
DECLARE_LIST(package_list, struct package);

/* How consumers are taken to be started, beside the caller's variables. */
struct launch_options {
    const char *user;             /* whose login stands in for the caller's, or NULL */
    bool as_owners;               /* each environment is judged with its owner's login */
    bool is_other_root;           /* so the variables are not the caller's, but everyone's */
    struct string_list edits;     /* "NAME=VALUE", or "NAME" to unset */
    const char *module_script;    /* what the module command printed, or NULL */
    struct variables module_base; /* what it was given */
    struct string_list unloaded;  /* modules, in a simulation */
};

struct inventory {
    struct tree *tree;
    const struct knowledge *knowledge;
    struct variables variables;
    struct launch_options launch;
    struct account_list accounts; /* none unless every home is admitted */
    struct string_list homes;     /* the caller's, and those that the targets have to do with */
    unsigned home_depth;          /* how far below them environments are looked for */
    struct string_list system_directories; /* paths that the loader is configured with */

    struct string_list targets; /* absolute paths, as they were named */
    struct environment_list environments;
    struct installed_toolkit_list toolkits;
    struct library_directory_list directories;
    struct consumer_list consumers;
    struct note_list notes;
    bool takes_prefixes_alone; /* without the environments that lie in them */
    size_t most_environments;
    struct string_list deferred; /* the prefixes that were found past that limit, and not read */

    /* For the files of src/inventory alone. Maps are by resolved path. */
    struct map directory_by_path, library_by_path, site_by_path, prefix_by_path, conda_by_path;
    struct map records_by_path, libraries_by_stem, user_by_home, user_by_uid;
    struct map login_by_user, modules_by_directory;
    struct account_list listed_accounts;
    struct map deferred_by_path;
    struct package_list system_records, system_packages;
    struct file_list searched_prefixes;
    bool surveyed, searched_widely, system_packages_read;
};

/* `every_home` admits the homes of all users in /etc/passwd, beside the caller's own. */
struct inventory *inventory_new(struct tree *tree, const struct knowledge *knowledge,
                                const struct variables *variables, bool every_home);

void inventory_note(struct inventory *inventory, const char *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* These two note whatever exists and cannot be read. */
const struct directory_entry_list *inventory_list(struct inventory *inventory,
                                                  struct file *directory);
const char *inventory_text(struct inventory *inventory, const char *path);
const char *inventory_text_as(struct inventory *inventory, const char *path, enum text_kind kind);

/* The existing paths that match the globs of a list in the knowledge. */
struct string_list inventory_places(struct inventory *inventory, enum list_name list_name);
/* The same for a list of "VARIABLE" and "VARIABLE/glob". */
struct string_list inventory_variable_places(struct inventory *inventory, enum list_name list_name);
/* `user` is NULL for the caller. */
void inventory_add_home(struct inventory *inventory, const char *path, const char *user);
/* All of /etc/passwd. */
const struct account_list *inventory_listed_accounts(struct inventory *inventory);
/* This touches no home. */
void inventory_read_accounts(struct inventory *inventory);
void inventory_add_all_homes(struct inventory *inventory);
/* The name of the user who owns the file, else their number; NULL if there is no such file. */
const char *inventory_owner_of(struct inventory *inventory, const char *path);
/* The paths of the environments that lie in a home, down to `home_depth`. */
struct string_list inventory_search_home(struct inventory *inventory, const char *home);
/* Those that hold a target, lie in it, or are its owner's. `path` is absolute, and leads to `file`.
 */
void inventory_add_homes_of(struct inventory *inventory, const char *path, const struct file *file);
/* `base` with HOME, and the name of that home's user. */
struct variables inventory_variables_of(const struct inventory *inventory,
                                        const struct variables *base, const char *home);
/* The home that holds `path`, else the caller's, which may be NULL. */
const char *inventory_home_of(const struct inventory *inventory, const char *path);
/* The first file of that name on PATH, with its links unresolved, or NULL. */
const char *inventory_which(struct inventory *inventory, const struct variables *variables,
                            const char *program);
/* "FILE:LINE" of the script that puts `entry` into the variable, "--setenv", or NULL. */
const char *inventory_origin(struct inventory *inventory, const struct variables *variables,
                             const char *name, const char *entry);
