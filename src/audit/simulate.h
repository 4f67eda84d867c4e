/* What an audit would say after some actions, none of which is carried out. */
#pragma once

#include "audit/audit.h"
#include "tree/overlay.h"

struct simulator {
    struct tree *tree;
    const struct knowledge *knowledge;
    struct audit_options options; /* its targets are all that is audited */
};

/* Everything in it lives in its own arena. */
struct simulation {
    struct arena *arena;
    struct model *model;
    struct audit_summary summary;
};

/* Lays links, removals, files and ldconfig over the tree, and variables over the options. Other
 * actions have no effect that the model knows. */
void actions_lay_over(const struct action_list *actions, struct overlay *overlay,
                      struct audit_options *options);

/* Always static. Returns NULL and sets `*error` if a target cannot be audited. */
struct simulation *simulate(const struct simulator *simulator, const struct action_list *actions,
                            const char **error);
/* NULL is ignored. */
void simulation_free(struct simulation *simulation);

/* Keeps only the results, in the current arena. Returns NULL, or why a target cannot be audited. */
const char *simulate_summary(const struct simulator *simulator, const struct action_list *actions,
                             struct audit_summary *summary);
