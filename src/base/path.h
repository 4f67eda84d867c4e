/* Paths as text. Nothing here looks at a file: that is the tree's job. */
#pragma once

#include <stdbool.h>

/* An absolute `name` stands alone. */
char *path_join(const char *directory, const char *name);
char *path_parent(const char *path);
const char *path_name(const char *path);
/* Whether `path` is `directory` or lies below it. */
bool path_within(const char *path, const char *directory);
/* What follows `directory` and a slash, or NULL if `path` does not lie below it. */
const char *path_below(const char *path, const char *directory);
/* Drops "." and doubled or trailing slashes. ".." stays, since a link may precede it. */
char *path_tidy(const char *path);
/* The text of a link in `directory` that leads to `target`. Both must be resolved. */
char *path_relative(const char *directory, const char *target);
