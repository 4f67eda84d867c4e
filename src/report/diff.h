/* The formats of `diff`. */
#pragma once

#include "diff/difference.h"
#include "report/report.h"

void diff_text(FILE *out, const struct difference *difference,
               const struct report_options *options);
void diff_json(FILE *out, const struct difference *difference,
               const struct report_options *options);
/* A few lines if a warning or an error is new or gone, else nothing. `command` shows the rest. */
void diff_brief(FILE *out, const struct difference *difference, const char *command);

/* `groups` holds struct group. */
void groups_text(FILE *out, const struct group_list *groups, const struct report_options *options);
void groups_json(FILE *out, const struct group_list *groups, const struct report_options *options);
