#include "fix/verify.h"

#include "base/memory.h"
#include "base/text.h"
#include "fix/stale_links.h"

struct model *verify_audit(const struct planner *planner, struct tree *tree, const char **error)
{
    struct audit_options options = planner->simulator.options;
    /* Links decide what loads. A busy or absent GPU says nothing about them. */
    options.live = MIN_OF(options.live, LIVE_LOAD);
    struct model *model = audit_run(tree, planner->simulator.knowledge, &options, error);
    if (model) {
        stale_links_report(model, planner->simulator.journals);
        audit_settle(model, &options);
    }
    return model;
}

static const char *static_difference(const struct simulator *simulator,
                                     const struct outcome *predicted)
{
    const char *error;
    const struct outcome *actual = simulate(simulator, &(struct file_change_list){0}, &error);
    if (!actual)
        return error;
    const struct finding *surprise = outcome_surprise(predicted, actual);
    return surprise ? surprise->message : NULL;
}

static enum verdict verdict_in(const struct model *model, const struct consumer *consumer)
{
    const struct consumer *same = counterpart(model, consumer);
    return same ? model_verdict(model, same) : VERDICT_BROKEN;
}

static const char *gravest_about(const struct model *model, const struct consumer *consumer)
{
    LIST_EACH(const struct finding, finding, &model->findings)
        if (!finding->ignored && finding_concerns(finding, consumer))
            return finding->message;
    return text_or(consumer->unknown, "the framework under it fails");
}

/* A fault that only the real loader shows is not the plan's doing if it was there before, unless
 * the plan promised to mend that consumer. */
static const char *live_difference(const struct plan *plan, const struct model *before,
                                   const struct model *after)
{
    LIST_EACH(const struct process, process, &after->processes) {
        const struct consumer *consumer = process->consumer;
        enum verdict actual = model_verdict(after, consumer);
        enum verdict predicted = verdict_in(plan->after->model, consumer);
        bool was_promised = predicted < verdict_in(plan->before->model, consumer);
        if (actual > predicted && (was_promised || actual > verdict_in(before, consumer)))
            return text_format("%s is %s where %s was predicted: %s", consumer->name,
                               verdict_names[actual], verdict_names[predicted],
                               gravest_about(after, consumer));
    }
    return NULL;
}

const char *verify_plan(const struct planner *planner, const struct plan *plan, struct tree *tree,
                        const struct model *before, struct model **after)
{
    struct simulator simulator = planner->simulator;
    simulator.tree = tree;
    const char *difference = static_difference(&simulator, plan->after);
    /* The cache is the one thing that we predict and another program makes. */
    if (!difference && list_last(&plan->changes)->is_cache) {
        simulator.options.targets = plan->affected_targets;
        simulator.options.ignored = (struct string_list){0};
        difference = static_difference(&simulator, plan->wide_after);
    }
    if (difference || !(*after = verify_audit(planner, tree, &difference)))
        return difference;
    return live_difference(plan, before, *after);
}
