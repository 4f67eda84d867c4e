/* Whether the changed disk is what the plan said it would be. */
#pragma once

#include "fix/plan.h"

/* An audit of the targets in `tree` as it is: with the real loader where code may run. Returns
 * NULL and sets `*error` if a target cannot be audited. */
struct model *verify_audit(const struct planner *planner, struct tree *tree, const char **error);
/* `tree` is a fresh view, and `before` the audit from before the changes. Returns NULL and sets
 * `*after`, or returns what is not as predicted. */
const char *verify_plan(const struct planner *planner, const struct plan *plan, struct tree *tree,
                        const struct model *before, struct model **after);
