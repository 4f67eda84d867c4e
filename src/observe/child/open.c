/* dlopen searches as its caller. To open a name for another object, the probe takes the loader's
 * own search list for that object. The list leaves out the cache, so from there on the probe's own
 * dlopen takes over; its RUNPATH keeps the program's RPATH out of that. */
#include "observe/child/child.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_REMEMBERED = 32 };

struct names {
    const char *items[MOST_REMEMBERED];
    unsigned count;
};

static struct names default_directories, subdirectories;

void remember_directory(const struct operation *operation)
{
    struct names *names =
        operation->kind == DO_SUBDIRECTORY ? &subdirectories : &default_directories;
    if (names->count < MOST_REMEMBERED)
        names->items[names->count++] = operation->name;
}

static Dl_serinfo *search_list_of(void *object)
{
    Dl_serinfo size;
    if (dlinfo(object, RTLD_DI_SERINFOSIZE, &size) != 0)
        return NULL;
    Dl_serinfo *list = malloc(size.dls_size);
    if (list && dlinfo(object, RTLD_DI_SERINFOSIZE, list) == 0 &&
        dlinfo(object, RTLD_DI_SERINFO, list) == 0)
        return list;
    free(list);
    return NULL;
}

static unsigned count_before_defaults(const Dl_serinfo *list)
{
    const Dl_serpath *paths = list->dls_serpath;
    unsigned count = list->dls_cnt;
    for (unsigned i = default_directories.count; i && count; i--)
        count -= strcmp(paths[count - 1].dls_name, default_directories.items[i - 1]) == 0;
    return count;
}

/* The loader passes over a file for another machine, and words that as "not found". */
static bool settles(const char *directory, const char *subdirectory, const char *name, int mode,
                    const char **error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s%s%s", directory, subdirectory, *subdirectory ? "/" : "",
             name);
    if (access(path, R_OK) != 0)
        return false;
    *error = dlopen(path, mode) ? NULL : dlerror();
    return !*error || strncmp(*error, path, strlen(path)) != 0 ||
           !(strstr(*error, "wrong ELF class") || strstr(*error, "No such file"));
}

static const char *open_for(void *requester, const char *name, int mode)
{
    const char *error = NULL;
    Dl_serinfo *list = search_list_of(requester);
    const Dl_serpath *paths = list ? list->dls_serpath : NULL;
    unsigned count = list ? count_before_defaults(list) : 0;
    bool settled = false;
    for (unsigned i = 0; i < count && !settled; i++)
        for (unsigned j = 0; j <= subdirectories.count && !settled; j++)
            settled =
                settles(paths[i].dls_name, j < subdirectories.count ? subdirectories.items[j] : "",
                        name, mode, &error);
    free(list);
    return settled ? error : dlopen(name, mode) ? NULL : dlerror();
}

static void *loaded(const char *name)
{
    return dlopen(*name ? name : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

void open_library(const struct operation *operation)
{
    int mode = RTLD_NOW | (has_flag(operation, FLAG_GLOBAL) ? RTLD_GLOBAL : RTLD_LOCAL);
    void *requester = loaded(operation->object);
    const char *error = NULL;
    if (!requester) {
        say(SAYS_SKIPPED, operation, "%s is not loaded", operation->object);
        return;
    }
    if (strchr(operation->name, '/') || loaded(operation->name))
        error = dlopen(operation->name, mode) ? NULL : dlerror();
    else
        error = open_for(requester, operation->name, mode);
    say(error ? SAYS_FAILED : SAYS_DONE, operation, "%s", error ? error : "");
}

any_function function_of(const char *object, const char *name)
{
    void *handle = loaded(object), *address = handle ? dlsym(handle, name) : NULL;
    any_function function;
    memcpy(&function, &address, sizeof(function));
    return function;
}

void find_symbol(const struct operation *operation)
{
    bool found = *operation->object ? dlvsym(RTLD_DEFAULT, operation->name, operation->object)
                                    : dlsym(RTLD_DEFAULT, operation->name);
    say(found ? SAYS_DONE : SAYS_FAILED, operation, "%s%s",
        found ? "" : "undefined symbol: ", operation->name);
}
