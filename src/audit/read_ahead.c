#include "audit/read_ahead.h"

#include "base/memory.h"
#include "base/workers.h"

struct reading {
    struct audit_stage stage;
    struct model *model;
    const struct audit_options *options;
    struct string_list targets;
    struct arena *arena;
    struct tree *tree; /* not the model's, which changes */
    const char *error;
};

static bool do_item(void *context, size_t index)
{
    struct reading *reading = context;
    if (index == 0) {
        IN_ARENA(reading->arena);
        reading->error = reading->stage.run(reading->model, reading->options);
        return false;
    }
    struct audit_options options = *reading->options;
    options.targets = list_of_text(reading->targets.items[reading->targets.count - index]);
    options.is_part = true;
    reading->stage.rehearse(tree_reopen(reading->tree), reading->model->inventory->knowledge,
                            &options);
    return true;
}

const char *run_reading_ahead(struct audit_stage stage, struct model *model,
                              const struct audit_options *options, struct string_list targets)
{
    struct tree *tree = model->inventory->tree;
    if (targets.count < 2 || !tree_is_on_disk(tree) || options->running || workers_available() < 2)
        return stage.run(model, options);
    struct reading reading = {stage, model, options, targets, arena_current(), tree_reopen(tree)};
    reading.tree->is_host = false; /* so that no program is run for a rehearsal */
    /* Those past the limit are left to audits of their own. */
    reading.targets.count = MIN_OF(targets.count, model->inventory->most_environments);
    workers_run((struct work){reading.targets.count, do_item, &reading});
    return reading.error;
}
