/* Tells a scan's reader which findings `fix` has a repair for. */
#pragma once

#include "checks/model.h"

/* Puts the command before each such finding's own remedies. The repairs are not tried, so this is
 * cheap, and `fix` may yet drop one. */
void suggest_fix_commands(struct model *model, const struct string_list *targets);
