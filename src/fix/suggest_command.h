/* Tells a scan's reader which findings `fix` has a repair for. */
#pragma once

#include "checks/model.h"
#include "fix/journal.h"

/* Puts the command before each such finding's own remedy. The repairs are not tried, so this is
 * cheap, and `fix` may yet drop one. */
void offer_repairs(struct model *model, const struct string_list *targets,
                   const struct journal_list *journals);
