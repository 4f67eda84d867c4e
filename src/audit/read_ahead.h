/* One thread builds a model, in a fixed order. Meanwhile the others audit its last environments by
 * themselves, so that it finds their files read and their symbols bound when it gets there. */
#pragma once

#include "audit/audit.h"

struct audit_stage {
    /* Returns NULL, or why a target cannot be audited. */
    const char *(*run)(struct model *model, const struct audit_options *options);
    /* What the other threads do for one target. */
    void (*rehearse)(struct tree *tree, const struct knowledge *knowledge,
                     const struct audit_options *options);
};

/* Runs the stage on the model, which will come to `targets` in their order. */
const char *run_reading_ahead(struct audit_stage stage, struct model *model,
                              const struct audit_options *options, struct string_list targets);
