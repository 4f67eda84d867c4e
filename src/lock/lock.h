/* A lock file, or another list of packages, and what it would install on the target platform. */
#pragma once

#include "base/document.h"
#include "inventory/markers.h"
#include "knowledge/knowledge.h"
#include "tree/overlay.h"

enum lock_format { LOCK_UV, LOCK_POETRY, LOCK_PYLOCK, LOCK_PIXI, LOCK_CONDA, LOCK_REQUIREMENTS };

struct lock_options {
    struct string_list extras; /* or groups, workspace members or pixi's environments */
    const char *python;        /* "3.12", or NULL */
    const char *arch;          /* "aarch64", or NULL for the machine's */
};

enum device { DEVICE_UNKNOWN, DEVICE_CUDA, DEVICE_CPU, DEVICE_OTHER_GPU };

struct lock_entry {
    enum manager manager;
    const char *name;
    const char *version; /* NULL if the file does not tell, as for a source tree */
    const char *build;   /* conda's build string, or NULL */
    const char *index;   /* or conda's channel; or NULL. It may hold a secret */
    const char *path;    /* of the file that lists it */
    unsigned line;
    struct string_list extras;   /* that it is asked with */
    struct string_list requires; /* names, where the format has them */

    /* Set by `lock_settle`. */
    const struct contents *contents; /* or NULL */
    enum device device;
    struct version cuda;
    bool cuda_is_of_wheels; /* the knowledge lacks its release */
    bool is_implied;        /* the file leaves it to the installer */
};
DECLARE_LIST(lock_entry_list, struct lock_entry);

/* One environment that can be made from a lock. */
struct lock_choice {
    struct lock *lock;
    struct string_list extras; /* none for the default */
    bool is_optional;          /* neither the default nor asked for */
    const char *python;
    struct lock_entry_list entries;

    struct string_list unjudged; /* names of packages that may use CUDA, and have no outline */
    const char *prefix;          /* where it is laid */
    struct map entry_by_path;    /* for each file and directory laid */
};
DECLARE_LIST(lock_choice_list, struct lock_choice);

struct lock {
    struct tree *tree;
    const struct knowledge *knowledge;
    const char *shown;     /* as the user named it */
    const char *path;      /* resolved; a stand-in for a pipe */
    const char *directory; /* NULL for a pipe */
    enum lock_format format;
    const char *text;
    const struct node *document; /* NULL unless it is TOML or YAML */
    const char *arch, *python;
    struct string_list extras, groups; /* that can be chosen */
    bool is_open;                      /* an installer adds what the listed packages require */
    struct string_list indexes;        /* of a requirements file */
    struct lock_entry_list unpinned;
    struct lock_choice_list choices;
    const char *error; /* the first, with its file and line */
};
DECLARE_LIST(lock_list, struct lock);

enum { LARGEST_LOCK = 64 << 20 };

bool lock_has_usual_name(const char *path);
/* Returns NULL if the target is something else, and otherwise a lock that may have an error. */
struct lock *lock_open(struct tree *tree, const char *target);
/* The same for text that came through a pipe. */
struct lock *lock_of_text(struct tree *tree, const char *shown, struct buffer *content);
/* Makes its choices, or sets its error. */
void lock_read(struct lock *lock, const struct knowledge *knowledge,
               const struct lock_options *options);
/* Keeps the entries that bear on CUDA, adds those that they imply, and tells each one's build. */
void lock_settle(struct lock_choice *choice);
/* Lays an outline of the environment over the tree, at `prefix`. */
void lock_outline(struct lock_choice *choice, struct overlay *overlay);
/* The command that pins a list of requirements. */
const char *lock_pin_command(const struct lock *lock);

/* For the readers of each format. One of the first kind fills `extras` and `groups`. */
void uv_offer(struct lock *lock);
void poetry_offer(struct lock *lock);
void pylock_offer(struct lock *lock);
void pixi_offer(struct lock *lock);
void uv_select(struct lock_choice *choice);
void poetry_select(struct lock_choice *choice);
void pylock_select(struct lock_choice *choice);
void pixi_select(struct lock_choice *choice);
void conda_select(struct lock_choice *choice);
void requirements_select(struct lock_choice *choice);
/* One line of a requirements file. */
void requirements_add_line(struct lock_choice *choice, const char *line, unsigned number);

/* A line of 0 is left out. */
void lock_fail(struct lock *lock, const char *path, unsigned line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Adds a copy, or fails if its name or version is none. */
struct lock_entry *lock_add(struct lock_choice *choice, struct lock_entry entry);
struct lock_entry *lock_find(const struct lock_choice *choice, const char *name);
/* Takes the name and version from the URL or path of a wheel or a source archive, if it has them.
 */
bool entry_name_by_file(struct lock_entry *entry, const char *url);
/* The values of the markers on the target, without extras. */
struct pair_list lock_marker_values(const struct lock_choice *choice);
/* A marker that cannot be decided counts as true, and so does NULL. */
bool marker_may_hold(const char *marker, const struct pair_list *values);
