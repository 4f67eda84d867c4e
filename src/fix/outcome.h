/* How the checks judge a tree, with or without changes laid over it, and how two such judgements
 * compare. */
#pragma once

#include "audit/audit.h"
#include "fix/journal.h"

struct simulator {
    struct tree *tree;
    const struct knowledge *knowledge;
    struct audit_options options;
    const struct journal_list *journals;
};

DECLARE_LIST(keyed_fault_list, struct fault);

struct outcome {
    struct model *model;
    struct keyed_fault_list faults; /* for outcome.c */
    struct map fault_by_key;
};

struct harm {
    const char *description;       /* NULL if there is none */
    const struct finding *finding; /* a new one, of the later outcome; or NULL */
};

/* Always static. Returns NULL and sets `*error` if a target cannot be audited. */
struct outcome *simulate(const struct simulator *simulator, const struct file_change_list *changes,
                         const char **error);
/* The consumer of that model with the same name and place, or NULL. */
const struct consumer *counterpart(const struct model *model, const struct consumer *consumer);

/* Whether some of what an earlier outcome's finding says is no longer so. */
bool outcome_answers(const struct outcome *after, const struct finding *finding);
/* A verdict that has got worse. */
struct harm outcome_decline(const struct outcome *before, const struct outcome *after);
/* The same, or a new fault that does not take the place of a graver one. */
struct harm outcome_harm(const struct outcome *before, const struct outcome *after);
/* A finding of `actual` that was not predicted, or NULL. */
const struct finding *outcome_surprise(const struct outcome *predicted,
                                       const struct outcome *actual);
