/* Dotted version numbers, compared as integers. */
#pragma once

#include "base/list.h"

#include <stdbool.h>

enum { VERSION_PARTS = 4 };

/* A zeroed version is unknown. */
struct version {
    unsigned count;
    unsigned part[VERSION_PARTS];
};
DECLARE_LIST(version_list, struct version);

/* Reads the leading numbers and ignores the rest: "2.3.0rc2" is 2.3.0. NULL is unknown. */
struct version version_parse(const char *text);
/* Whether the text is numbers and dots alone. */
bool version_is_plain(const char *text);
struct version version_cut(struct version version, unsigned count);
/* NULL if unknown. A driver's number keeps its leading zeros: 550.90.07. */
const char *version_text(struct version version);
/* Absent parts count as 0. */
int version_compare(struct version left, struct version right);
/* Compares only the parts that both have: 9.10 agrees with 9.10.2, and unknown with anything. */
bool version_agrees(struct version left, struct version right);

/* A range is terms joined by commas, all of which must hold: ">=2.1,<2.4", "!=9.10.0", "12".
 * A term compares as many parts as it names, so "<=2.3" admits 2.3.1. "||" joins alternatives.
 * One that no version can meet is invalid. */
bool range_is_valid(const char *range);
/* A NULL range admits anything, and any other range refuses an unknown version. */
bool range_admits(const char *range, struct version version);

/* A package manager's range is written the same way, but its bounds are whole versions: "<=12.2"
 * refuses 12.2.5. A bound that ends in ".*" is a prefix: "==12.*". */
bool package_range_admits(const char *range, struct version version);
/* A version that all of these ranges admit. Unknown if there is none. */
struct version package_ranges_example(const struct string_list *ranges);
