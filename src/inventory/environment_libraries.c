/* The shared objects of a whole environment, any of which a package's Python code may open. */
#include "inventory/environment.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

static void index_library(struct environment *environment, const struct recorded_file *record)
{
    const char *name = path_name(record->path);
    list_add(&environment->libraries, record->path);
    if (!map_get(&environment->library_paths, name))
        map_put(&environment->library_paths, name, record->path);
}

const struct string_list *environment_libraries(struct inventory *inventory,
                                                struct environment *environment)
{
    if (environment->libraries_indexed)
        return &environment->libraries;
    environment->libraries_indexed = true;
    LIST_EACH(const struct site, site, &environment->sites)
        LIST_EACH(struct package, package, &site->distributions)
            LIST_EACH(const struct recorded_file, record, package_files(inventory, package))
                if (!strstr(record->path, "/stubs/"))
                    index_library(environment, record);
    return &environment->libraries;
}

/* Wheels hold no links, so a library often lies under its fuller version alone. */
static const char *library_with_soname(struct inventory *inventory,
                                       const struct environment *environment, const char *soname)
{
    const char *stem = soname_stem(soname);
    LIST_EACH(const char, path, &environment->libraries) {
        struct file *file =
            text_starts(path_name(path), stem) ? tree_find(inventory->tree, path) : NULL;
        if (file && text_equal(elf_of(file)->soname, soname))
            return path;
    }
    return NULL;
}

const char *environment_library(struct inventory *inventory, struct environment *environment,
                                const char *name)
{
    LIST_EACH(const struct library_directory, directory, &environment->directories)
        if (!directory_holds_stubs(directory->directory) && file_find(directory->directory, name))
            return path_join(directory->directory->path, name);
    environment_libraries(inventory, environment);
    const char *path = map_get(&environment->library_paths, name);
    return path ? path : library_with_soname(inventory, environment, name);
}
