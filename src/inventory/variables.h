/* Environment variables, and where each value and each entry of a path came from. */
#pragma once

#include "base/pairs.h"

struct variables {
    struct pair_list values;
    struct pair_list origins; /* "NAME=entry" to "FILE:LINE" */
    /* Where a script sets the loader's path by a command, so that its value is not known. */
    const char *unknown_search_path;
};

/* From NAME=VALUE strings that end with NULL. */
struct variables variables_from(char *const *assignments);
struct variables variables_copy(const struct variables *variables);
const char *variables_get(const struct variables *variables, const char *name);
/* `origin`, which may be NULL, is kept for each entry that the variable did not have before. */
void variables_set(struct variables *variables, const char *name, const char *value,
                   const char *origin);
void variables_prepend(struct variables *variables, const char *name,
                       const struct string_list *entries, const char *origin);
void variables_unset(struct variables *variables, const char *name);
const char *variables_origin(const struct variables *variables, const char *name,
                             const char *entry);
