/* A greedy search for repairs within some targets. A repair is kept if it eases its finding and
 * harms nobody. Where it only uncovers the next fault, it is kept together with the repairs that
 * mend that too. */
#pragma once

#include "fix/affected_targets.h"
#include "fix/plan.h"

/* What the searches of one plan share. It lives in the plan's arena. */
struct plan_progress {
    const struct planner *planner;
    struct plan *plan;
    struct directory_users users;
    struct map original_keys;   /* of the findings of all targets, before any repair */
    struct map tried_keys;      /* of those that an earlier search could not repair */
    struct overlay *kept;       /* the tree with the repairs so far */
    struct simulator simulator; /* its options go with `kept` */
    bool is_careful; /* each repair is tried on the whole system, not only the finished plan */
};

/* Adds to the plan. Targets that cannot be audited by themselves are passed over. */
void repair_search_run(struct plan_progress *progress, struct string_list targets);
