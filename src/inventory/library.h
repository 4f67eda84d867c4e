/* CUDA libraries on disk, and the directories that hold them. */
#pragma once

#include "elf/elf.h"
#include "inventory/packages.h"

struct environment;

struct library_file {
    struct file *file; /* never a link */
    struct elf *elf;
    const struct library *library;
    struct package *package; /* or NULL */
    struct version version;
    const char *version_source;     /* symbol, getter, string, filename, package, header or live */
    const char *version_text;       /* NULL if unknown */
    struct version content_version; /* from the bytes alone */
    struct version content_cuda;    /* likewise */
    struct version name_version;    /* from the file's name alone */
    struct version cuda;            /* that it was built for; only the major is dependable */
    bool is_stub;
};
DECLARE_LIST(library_file_list, struct library_file);

struct library_directory {
    struct file *directory;
    struct file_list entries;        /* those named like a CUDA library */
    struct environment *environment; /* that it belongs to, or NULL */
    bool audited;                    /* not merely searched for what a consumer lacks */
};

struct installed_toolkit {
    struct file *home;
    struct version version;
    struct library_directory_list directories;
};

/* NULL unless the entry leads to a CUDA library: by its soname, or by name where it has none. */
struct library_file *library_file_of(struct inventory *inventory, struct file *entry);
/* Whether it is a sound library and no stub, for the machine of `like` if that is given. */
bool library_file_is_usable(const struct library_file *library, const struct elf *like);

/* NULL if it is no directory. */
struct library_directory *inventory_add_directory(struct inventory *inventory, const char *path,
                                                  bool audited);
/* NULL unless `path` is the home of a toolkit. */
struct installed_toolkit *inventory_add_toolkit(struct inventory *inventory, const char *path,
                                                bool audited);
/* Adds the toolkits and the library directories of the whole system, once. */
void inventory_survey(struct inventory *inventory, bool audited);
/* Also looks where people unpack things, as far as a budget allows, once. For a missing library. */
void inventory_search_widely(struct inventory *inventory);
bool directory_holds_stubs(const struct file *directory);
/* The directory of a forward-compatibility driver. */
bool directory_is_compat(const struct file *directory);
