/* A greedy search. A repair is kept if it answers its finding and harms nobody; where it only
 * uncovers the next fault, it is kept together with the repairs that mend that too. */
#include "fix/plan.h"

#include "base/memory.h"
#include "base/text.h"

enum { MOST_ATTEMPTS_PER_FINDING = 32, MOST_REPAIRS = 1000 };

struct draft {
    struct repair_list repairs;
    struct file_change_list changes;
    struct outcome *outcome;
};

struct search {
    const struct planner *planner;
    struct draft kept;
    struct withheld_list withheld;
    bool is_careful; /* each repair is tried on the whole system, not only the finished plan */
    const struct finding *aim;
    bool may_go_on; /* to mend what a repair uncovers */
    int attempts_left;
    const char *objection;
};

/* One change for each path, and the cache last, since it is made from the rest. */
static struct file_change_list merged(const struct file_change_list *changes,
                                      const struct file_change_list *more)
{
    struct file_change_list all = {0}, net = {0};
    list_add_all(&all, changes);
    LIST_EACH(const struct file_change, change, more) {
        struct file_change *combined = memory_copy(change, sizeof(*change));
        LIST_EACH(const struct file_change, earlier, changes)
            if (text_equal(earlier->path, change->path)) {
                combined->before = earlier->before;
                list_remove(&all, earlier);
            }
        if (combined->after.status.kind == FILE_REGULAR ||
            !entry_state_matches(&combined->before, &combined->after))
            list_add(&all, combined);
    }
    for (int caches = 0; caches < 2; caches++)
        LIST_EACH(const struct file_change, change, &all)
            if (change->is_cache == caches)
                list_add(&net, change);
    return net;
}

static struct draft extended(const struct search *search, const struct draft *draft,
                             const struct repair *repair)
{
    const char *error;
    struct draft next = {.changes = merged(&draft->changes, &repair->changes)};
    list_add_all(&next.repairs, &draft->repairs);
    list_add(&next.repairs, repair);
    next.outcome = simulate(&search->planner->simulator, &next.changes, &error);
    return next;
}

/* Fills in the plan's wide outcomes: with the `earlier` changes, and with its own. */
static const char *look_wide(const struct planner *planner, const struct file_change_list *earlier,
                             struct plan *plan)
{
    const char *error = NULL;
    struct simulator wide = planner->simulator;
    wide.options.ignored = (struct string_list){0};
    wide.options.targets = affected_targets(planner, plan->before->model, &plan->changes);
    plan->affected_targets = wide.options.targets;
    plan->wide_before = simulate(&wide, earlier, &error);
    plan->wide_after = plan->wide_before ? simulate(&wide, &plan->changes, &error) : NULL;
    return plan->wide_after ? NULL : error;
}

/* A stale link goes even where that only changes the words of a fault. */
static struct harm harm_of(const struct repair *repair, const struct outcome *before,
                           const struct outcome *after)
{
    if (repair->fixup->needs == CONSENT_RISKY)
        return (struct harm){0};
    return repair->fixup->operation == OPERATION_REMOVE_STALE ? outcome_decline(before, after)
                                                              : outcome_harm(before, after);
}

static const char *wide_harm(const struct search *search, const struct repair *repair,
                             const struct draft *next)
{
    struct plan attempt = {.before = search->kept.outcome, .changes = next->changes};
    const char *error = look_wide(search->planner, &search->kept.changes, &attempt);
    return error ? error : harm_of(repair, attempt.wide_before, attempt.wide_after).description;
}

static const char *refusal_of(const struct planner *planner, const struct repair *repair)
{
    const char *refusal = repair->obstacle;
    enum consent needs = repair->fixup->needs;
    if (!refusal && needs == CONSENT_RISKY && !planner->risky)
        return "--risky would set it aside, which may break something that leans on it";
    if (!refusal && needs == CONSENT_LDCONFIG && !planner->ldconfig)
        return "this needs the loader's cache refreshed, which --ldconfig allows";
    for (size_t i = 0; !refusal && i < repair->changes.count; i++)
        refusal = change_permission_error(planner, repair->changes.items[i]);
    return refusal;
}

static struct fix_context fix_context_of(const struct search *search, const struct draft *draft)
{
    const struct simulator *simulator = &search->planner->simulator;
    return (struct fix_context){draft->outcome->model, &simulator->options.targets,
                                simulator->journals};
}

static bool object(struct search *search, const char *objection)
{
    search->objection = text_or(search->objection, objection);
    return false;
}

static bool mend_next(struct search *search, const struct draft *draft,
                      const struct finding *finding);

static bool try_alone(struct search *search, const struct draft *draft, const struct repair *repair)
{
    const char *refusal = refusal_of(search->planner, repair);
    if (refusal || search->attempts_left-- <= 0)
        return object(search, refusal);
    struct draft next = extended(search, draft, repair);
    if (!next.outcome || !outcome_answers(next.outcome, repair->finding) ||
        !outcome_answers(next.outcome, search->aim))
        return false;
    struct harm harm = harm_of(repair, search->kept.outcome, next.outcome);
    if (harm.finding && search->may_go_on && mend_next(search, &next, harm.finding))
        return true;
    if (!harm.description && search->is_careful)
        harm.description = wide_harm(search, repair, &next);
    if (harm.description)
        return object(search, text_format("the repair was dropped: %s", harm.description));
    search->kept = next;
    return true;
}

static bool try_repair(struct search *search, const struct draft *draft,
                       const struct repair *repair)
{
    if (try_alone(search, draft, repair))
        return true;
    struct fix_context context = fix_context_of(search, draft);
    const struct repair *longer =
        search->planner->ldconfig && repair->fixup->needs == CONSENT_NONE && !repair->obstacle
            ? repair_with_refresh(&context, repair)
            : NULL;
    return longer && try_alone(search, draft, longer);
}

/* Only plain repairs follow another, so that what excuses one does not cover the rest. */
static bool mend_next(struct search *search, const struct draft *draft,
                      const struct finding *finding)
{
    struct fix_context context = fix_context_of(search, draft);
    LIST_EACH(const struct fixup, fixup, &search->planner->fixups) {
        if (fixup->needs == CONSENT_RISKY || fixup->operation == OPERATION_REMOVE_STALE)
            continue;
        struct repair_list repairs = repairs_propose(&context, fixup, finding);
        LIST_EACH(const struct repair, repair, &repairs)
            if (repair->settles || try_repair(search, draft, repair))
                return !repair->settles;
    }
    return false;
}

static void withhold(struct search *search, const struct finding *finding, const char *reason)
{
    LIST_EACH(const struct withheld, other, &search->withheld)
        if (other->finding == finding && text_equal(other->reason, reason))
            return;
    if (reason)
        list_add_copy(&search->withheld, (&(struct withheld){finding, reason}));
}

/* Returns whether a repair was kept. A finding that is settled otherwise is added to `settled`. */
static bool try_fixup(struct search *search, const struct fixup *fixup,
                      const struct finding *finding, struct finding_list *settled)
{
    struct draft draft = search->kept;
    struct fix_context context = fix_context_of(search, &draft);
    struct repair_list repairs = repairs_propose(&context, fixup, finding);
    search->aim = finding;
    search->objection = NULL;
    /* A repair that is enough by itself beats a narrower one that needs others after it. */
    for (int round = repairs.count > 1 ? 0 : 1; round < 2; round++)
        LIST_EACH(const struct repair, repair, &repairs) {
            search->may_go_on = round == 1;
            search->attempts_left = MOST_ATTEMPTS_PER_FINDING;
            if (try_repair(search, &draft, repair))
                return true;
            if (repair->settles)
                list_add(settled, finding);
        }
    withhold(search, finding, search->objection);
    return false;
}

static bool keep_one_more(struct search *search)
{
    struct finding_list settled = {0};
    const struct finding_list *findings = &search->kept.outcome->model->findings;
    search->withheld = (struct withheld_list){0};
    LIST_EACH(const struct fixup, fixup, &search->planner->fixups)
        LIST_EACH(const struct finding, finding, findings)
            if (!list_has(&settled, finding) && try_fixup(search, fixup, finding, &settled))
                return true;
    return false;
}

static struct plan *search_for_plan(const struct planner *planner, struct outcome *before,
                                    bool is_careful, const char **error)
{
    struct search search = {planner, {.outcome = before}, .is_careful = is_careful};
    while (search.kept.repairs.count < MOST_REPAIRS && keep_one_more(&search))
        continue;
    struct plan *plan = NEW(struct plan);
    *plan = (struct plan){search.kept.repairs, search.kept.changes, search.withheld, before,
                          search.kept.outcome};
    *error = plan->changes.count ? look_wide(planner, &(struct file_change_list){0}, plan) : NULL;
    return *error ? NULL : plan;
}

struct plan *plan_make(const struct planner *planner, const char **error)
{
    struct outcome *before = simulate(&planner->simulator, &(struct file_change_list){0}, error);
    struct plan *plan = before ? search_for_plan(planner, before, false, error) : NULL;
    if (plan && plan->changes.count &&
        outcome_harm(plan->wide_before, plan->wide_after).description)
        return search_for_plan(planner, before, true, error);
    return plan;
}
