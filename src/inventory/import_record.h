/* What a real import of a Python package did. The model of its process then guesses less. */
#pragma once

#include "base/list.h"
#include "tree/tree.h"

/* One dlopen. */
struct import_attempt {
    const char *name;  /* a path, or a name to search for */
    bool is_follow_up; /* made by us after the import, for a module that it leaves to its users */
    const char *last_name; /* of what it looked for: if a library was missing, this one */
};
DECLARE_LIST(import_attempt_list, struct import_attempt);

struct import_record {
    struct string_list stopped_by_driver; /* names that failed only for want of one */
    struct import_attempt_list attempts;  /* but for those that the want of a driver ended */
    struct file_list mapped;
    const char *error; /* the exceptions, with tabs between them; NULL if it succeeded */
};

/* These take NULL for a package that was not imported. */
/* The latest attempt to open the file, by any path or by its bare name; or NULL. */
const struct import_attempt *import_attempt_on(const struct import_record *record,
                                               struct tree *tree, const char *name);
/* The file that the process has under that soname, or NULL. */
struct file *import_mapped_as(const struct import_record *record, const char *soname);
bool import_mapped(const struct import_record *record, const struct file *file);
/* Whether the import's exception tells of that attempt. */
bool import_died_of(const struct import_record *record, const struct import_attempt *attempt);

/* A copy without the files that were mapped from outside the prefix. A search chose those, and may
 * choose others after a change. */
const struct import_record *import_record_within(const struct import_record *record,
                                                 struct tree *tree, const char *prefix);
/* Whether it opened that file by its path, and would have got it with a driver. */
bool import_lacked_driver_for(const struct import_record *record, struct tree *tree,
                              const char *path);
