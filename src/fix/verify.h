/* Whether the changed disk is what the plan said it would be. */
#pragma once

#include "fix/plan.h"

/* Audits the targets in a fresh view of `tree`, with the real loader where code may run. Returns
 * NULL, or why a target cannot be audited. */
const char *verify_audit(const struct planner *planner, const struct tree *tree,
                         struct audit_summary *summary);

/* `before` is that audit from before the changes. Returns NULL and sets `*after`, or returns what
 * is not as predicted. */
const char *verify_plan(const struct planner *planner, const struct plan *plan,
                        const struct tree *tree, const struct audit_summary *before,
                        struct audit_summary *after);
