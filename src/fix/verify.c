#include "fix/verify.h"

#include "base/memory.h"
#include "base/text.h"
#include "fix/affected_targets.h"

const char *verify_audit(const struct planner *planner, const struct tree *tree,
                         struct audit_summary *summary)
{
    const char *error = NULL;
    struct audit_options options = planner->simulator.options;
    /* Links decide what loads. A busy or absent GPU says nothing about them. */
    options.live = MIN_OF(options.live, LIVE_LOAD);
    SCRATCH_ARENA(scratch);
    struct arena *own = arena_switch(scratch);
    const struct model *model =
        audit_run(tree_reopen(tree), planner->simulator.knowledge, &options, &error);
    struct audit_summary found = model ? model_summary(model) : (struct audit_summary){0};
    arena_switch(own);
    *summary = audit_summary_copy(&found);
    return model ? NULL : text_copy(error);
}

static const char *static_difference(const struct simulator *simulator,
                                     const struct audit_summary *predicted)
{
    struct audit_summary actual;
    const char *error = simulate_summary(simulator, &(struct action_list){0}, &actual);
    if (error)
        return error;
    struct comparison comparison = audits_compare(predicted, &actual);
    struct finding_list surprises = findings_at_least(&comparison.new_findings, SEVERITY_WARNING);
    return surprises.count ? list_first(&surprises)->message : NULL;
}

/* The verdict that `earlier` has for each consumer of `after`, in order; broken where it has none.
 */
static enum verdict *verdicts_in(const struct audit_summary *earlier,
                                 const struct audit_summary *after)
{
    struct comparison comparison = audits_compare(earlier, after);
    enum verdict *verdicts = memory_alloc(after->consumers.count * sizeof(*verdicts));
    for (size_t i = 0; i < after->consumers.count; i++) {
        const struct consumer_verdict *same = comparison.verdicts.items[i]->before;
        verdicts[i] = same ? same->verdict : VERDICT_BROKEN;
    }
    return verdicts;
}

/* A live-only failure that predates the fix is ignored, unless the plan predicted that this
 * consumer would improve. */
static const char *live_difference(const struct plan *plan, const struct audit_summary *before,
                                   const struct audit_summary *after)
{
    const enum verdict *predicted = verdicts_in(&plan->after, after);
    const enum verdict *static_before = verdicts_in(&plan->before, after);
    const enum verdict *live_before = verdicts_in(before, after);
    for (size_t i = 0; i < after->consumers.count; i++) {
        const struct consumer_verdict *actual = after->consumers.items[i];
        bool was_promised = predicted[i] < static_before[i];
        if (actual->verdict > predicted[i] && (was_promised || actual->verdict > live_before[i]))
            return text_format("%s is %s where %s was predicted: %s", actual->name,
                               verdict_names[actual->verdict], verdict_names[predicted[i]],
                               actual->reason);
    }
    return NULL;
}

const char *verify_plan(const struct planner *planner, const struct plan *plan,
                        const struct tree *tree, const struct audit_summary *before,
                        struct audit_summary *after)
{
    struct simulator simulator = planner->simulator;
    simulator.tree = tree_reopen(tree);
    const char *difference = static_difference(&simulator, &plan->after);
    /* ldconfig's real cache may differ from the predicted one, and affects every program. */
    if (!difference && list_last(&plan->changes)->is_cache) {
        simulator = wide_simulator(&simulator, plan->wide_targets);
        difference = static_difference(&simulator, &plan->wide_after);
    }
    if (difference || (difference = verify_audit(planner, tree, after)))
        return difference;
    return live_difference(plan, before, after);
}
