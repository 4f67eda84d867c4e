/* The repairs that help and hurt nobody, chosen by trying each on a model of the tree. */
#pragma once

#include "fix/outcome.h"
#include "fix/repair.h"

struct planner {
    struct simulator simulator;
    struct fixup_list fixups;
    const char *root; /* or NULL */
    bool risky, ldconfig;
};

/* Why a finding that a repair answers is still there. */
struct withheld {
    const struct finding *finding;
    const char *reason;
};
DECLARE_LIST(withheld_list, struct withheld);

struct plan {
    struct repair_list repairs;
    struct file_change_list changes; /* their net effect, in the order to make them */
    struct withheld_list withheld;
    struct outcome *before, *after;
    /* The same for all that the changes could affect, if there are any changes. */
    struct string_list affected_targets;
    struct outcome *wide_before, *wide_after;
};

/* Returns NULL and sets `*error` if a target cannot be audited. */
struct plan *plan_make(const struct planner *planner, const char **error);

/* The targets, the whole system, and whatever else lies near enough to the changes to use them. */
struct string_list affected_targets(const struct planner *planner, const struct model *model,
                                    const struct file_change_list *changes);
/* Why this user cannot make the change on the real disk, or NULL. */
const char *change_permission_error(const struct planner *planner,
                                    const struct file_change *change);
