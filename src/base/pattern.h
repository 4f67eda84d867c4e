/* POSIX extended regular expressions, in which ^ and $ match at line ends. */
#pragma once

#include "base/list.h"

#include <stdbool.h>

/* NULL if the pattern is valid. */
const char *pattern_error(const char *pattern);
/* The first match, followed by the text of each group ("" for a group that took no part).
 * Empty if there is no match. */
struct string_list pattern_groups(const char *pattern, const char *text);
/* The last group of the first match, or the match itself if it has no groups, or NULL. */
const char *pattern_find(const char *pattern, const char *text);
