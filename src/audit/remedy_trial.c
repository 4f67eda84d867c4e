#include "audit/remedy_trial.h"

#include "audit/install_obstacles.h"
#include "audit/installs.h"
#include "base/memory.h"
#include "base/text.h"
#include "checks/remedies.h"

#include <string.h>

enum { MOST_STEPS = 4, MOST_FOLLOW_UPS = 8 };

struct search {
    const struct trial_state *start;
    const struct finding *asked; /* as the user will see it */
    const struct finding *aim;   /* the same in `start`, or NULL if only a live check shows it */
    struct arena *results;
    int follow_ups_left;
    struct remedy_list suggested;
};

struct trial_state trial_start(const struct simulator *simulator)
{
    const char *error;
    return (struct trial_state){*simulator, simulate(simulator, &(struct action_list){0}, &error)};
}

/* Returns whether the model knows all that the action does. */
static bool lay_action(const struct model *model, const struct action *action,
                       struct overlay *overlay, struct audit_options *options)
{
    struct action_list alone = {0};
    list_add(&alone, action);
    actions_lay_over(&alone, overlay, options);
    bool is_known = action->kind != ACTION_RUN && action->kind != ACTION_SHELL_LINE;
    struct install_list installs = installs_of(model, action);
    LIST_EACH(const struct install, install, &installs) {
        is_known = install_lay_over(model, install, overlay) && is_known;
        /* The system's packages run ldconfig. */
        if (action->installer.manager != MANAGER_PIP && action->installer.manager != MANAGER_CONDA)
            options->predict_cache = true;
    }
    return is_known;
}

/* Returns whether the model knows all that it does. Call it in the model's arena, since the model
 * fills lazily. */
static bool lay_remedy(const struct model *model, const struct remedy *remedy,
                       struct overlay *overlay, struct audit_options *options)
{
    bool is_known = !remedy->has_manual_step;
    LIST_EACH(const struct action, action, &remedy->actions)
        is_known = lay_action(model, action, overlay, options) && is_known;
    return is_known;
}

static struct trial_state state_after(const struct trial_state *state, const struct remedy *remedy)
{
    struct simulator simulator = state->simulator;
    struct overlay *overlay = overlay_new(simulator.tree);
    bool is_partial = !lay_remedy(state->simulation->model, remedy, overlay, &simulator.options) ||
                      state->is_partial;
    simulator.tree = overlay_tree(overlay);
    struct trial_state next = trial_start(&simulator);
    next.is_partial = is_partial;
    return next;
}

static bool same_consumer(const struct finding *left, const struct finding *right)
{
    return text_equal(left->consumer_name, right->consumer_name) &&
           text_equal(left->environment, right->environment);
}

/* A real import can change a finding's subjects, and with them its key. */
static const struct finding *twin_in(const struct audit_summary *summary,
                                     const struct finding *finding)
{
    LIST_EACH(const struct finding, other, &summary->findings)
        if (text_equal(other->key, finding->key))
            return other;
    LIST_EACH(const struct finding, other, &summary->findings)
        if (finding->consumer_name && finding_is(other, finding->id) &&
            same_consumer(other, finding))
            return other;
    return NULL;
}

static bool share_a_library(const struct finding *left, const struct finding *right)
{
    LIST_EACH(const struct load, one, &left->loads)
        LIST_EACH(const struct load, other, &right->loads)
            if (text_equal(subject_of_name(one->name), subject_of_name(other->name)))
                return true;
    return false;
}

static bool names_placeholder(const struct trial_state *state, const struct finding *finding)
{
    LIST_EACH(const char, path, &finding->paths) {
        const struct file *file = tree_find(state->simulation->model->inventory->tree, path);
        if (file && file->status.is_placeholder)
            return true;
    }
    return false;
}

/* What a state has that the start lacks, and that is as grave as the fault. */
struct news {
    const struct finding *remainder; /* the fault, or what has taken its place */
    const struct finding *uncovered; /* another of the same consumer, which the fault hid */
    const struct finding *harm;
};

static struct news news_of(const struct search *search, const struct trial_state *state,
                           const struct comparison *comparison)
{
    const struct finding *aim = search->aim ? search->aim : search->asked;
    enum severity severity = MAX_OF(aim->severity, search->asked->severity);
    struct news news = {0};
    LIST_EACH(const struct finding, finding, &comparison->new_findings) {
        bool is_own = aim->consumer_name && same_consumer(finding, aim);
        bool is_off_path = finding_is(finding, FINDING_LIBRARY_UNREACHABLE);
        bool is_for_machine = finding_is(finding, FINDING_DRIVER_TOO_OLD) ||
                              finding_is(finding, FINDING_GPU_UNSUPPORTED);
        /* Where a placeholder lies is all that is known of it. */
        if (finding->severity > (is_own && is_off_path ? SEVERITY_WARNING : severity) ||
            (!is_off_path && names_placeholder(state, finding)))
            continue;
        if (is_own && share_a_library(finding, aim))
            news.remainder = news.remainder ? news.remainder : finding;
        else if (is_own && !is_for_machine)
            news.uncovered = news.uncovered ? news.uncovered : finding;
        else if (is_own || !finding->consumer ||
                 !comparison_was_broken(comparison, finding->consumer_name,
                                        finding->consumer->location))
            news.harm = news.harm ? news.harm : finding;
    }
    LIST_EACH(const struct finding, finding, &comparison->kept_findings) {
        if (!search->aim || !finding_is(finding, aim->id) || !same_consumer(finding, aim) ||
            finding->severity > aim->severity)
            continue;
        LIST_EACH(const char, subject, &finding->subjects)
            if (list_has_text(&aim->subjects, subject))
                news.remainder = finding;
    }
    return news;
}

static const char *goal_of(const struct finding *finding, const struct remedy *remedy)
{
    struct string_list names = finding_load_names(finding);
    if (!finding->consumer || !names.count)
        return text_format("it is not enough to %s; see `cudaudit explain %s`", remedy->summary,
                           finding->id);
    return text_format("%s must get a %s that fits it; it is not enough to %s",
                       subject_of(finding->consumer), list_first(&names), remedy->summary);
}

static struct trial outcome_of(const struct search *search, const struct trial_state *state,
                               const struct remedy *whole, enum trial_result result)
{
    IN_ARENA(search->results);
    struct trial trial = {.result = result, .whole = remedy_copy(whole)};
    LIST_EACH(const struct finding, finding, &state->simulation->summary.findings) {
        trial.errors_left += finding->severity == SEVERITY_ERROR;
        trial.warnings_left += finding->severity == SEVERITY_WARNING;
    }
    return trial;
}

static struct trial failure(const struct search *search, const char *instead)
{
    IN_ARENA(search->results);
    return (struct trial){.result = TRIAL_FAILS, .instead = text_copy(instead)};
}

static struct trial try_step(struct search *search, const struct trial_state *state,
                             const struct remedy *done, const struct remedy *step, int steps);

static void suggest(struct search *search, const struct remedy *remedy)
{
    IN_ARENA(search->results);
    LIST_EACH(const struct action, action, &remedy->actions)
        if (action->kind != ACTION_INSTALL)
            return;
    list_add(&search->suggested, remedy_copy(remedy));
}

/* Whether it does the latest step again, or takes back any. */
static bool repeats(const struct remedy *remedy, const struct remedy *done)
{
    const struct action *next = list_first(&remedy->actions), *last = list_last(&done->actions);
    LIST_EACH(const struct action, earlier, &done->actions)
        if (next->kind == ACTION_DROP_ENTRY && earlier->kind == ACTION_PREPEND_ENTRY &&
            strstr(earlier->entry, next->entry))
            return true;
    return text_equal(action_command(next), action_command(last));
}

/* The first of the finding's remedies that completes the change. */
static struct trial follow(struct search *search, const struct trial_state *state,
                           const struct remedy *done, const struct finding *finding, int steps)
{
    struct trial best = {.result = TRIAL_FAILS};
    struct remedy_list remedies = remedy_candidates(state->simulation->model, finding);
    LIST_EACH(const struct remedy, remedy, &remedies) {
        if (!remedy_commands(remedy).count || repeats(remedy, done) || steps >= MOST_STEPS ||
            search->follow_ups_left-- <= 0)
            continue;
        if (search->aim && share_a_library(finding, search->aim))
            suggest(search, remedy);
        struct trial trial = try_step(search, state, done, remedy, steps);
        if (trial.result < best.result || (trial.is_blocked && best.result == TRIAL_FAILS))
            best = trial;
        if (best.result == TRIAL_MENDS)
            break;
    }
    return best;
}

/* A version that cannot be seen yet may still lack the symbol. */
static bool rests_on_new_version(const struct search *search, const struct remedy *whole)
{
    LIST_EACH(const struct action, action, &whole->actions)
        if (action->kind == ACTION_INSTALL && !action->reinstalls &&
            finding_is(search->asked, FINDING_SYMBOL_MISSING))
            return true;
    return false;
}

static struct trial judge(struct search *search, const struct trial_state *state,
                          const struct remedy *whole, int steps)
{
    IN_ARENA(state->simulation->arena);
    struct comparison comparison =
        audits_compare(&search->start->simulation->summary, &state->simulation->summary);
    struct news news = news_of(search, state, &comparison);
    /* With files that it cannot predict, the model's other findings say nothing. */
    if (state->is_partial) {
        bool is_by_records = search->aim && !search->aim->consumer && !news.remainder;
        return outcome_of(search, state, whole, is_by_records ? TRIAL_MENDS : TRIAL_UNKNOWN);
    }
    const struct finding *next = news.remainder ? news.remainder : news.uncovered;
    next = next ? next : news.harm;
    if (!next) {
        bool is_shown = search->aim && !rests_on_new_version(search, whole);
        return outcome_of(search, state, whole, is_shown ? TRIAL_MENDS : TRIAL_UNKNOWN);
    }
    struct trial longer = follow(search, state, whole, next, steps);
    if (longer.result != TRIAL_FAILS || (longer.is_blocked && next == news.remainder))
        return longer;
    if (news.harm)
        return failure(search, remedy_harm_line(search->asked, whole, news.harm->message));
    if (news.remainder)
        return failure(search, goal_of(search->asked, whole));
    struct remedy *part = remedy_copy(whole);
    remedy_explained(part, "%s, which uncovers that %s", whole->summary, next->message);
    return outcome_of(search, state, part, TRIAL_UNKNOWN);
}

static struct trial try_step(struct search *search, const struct trial_state *state,
                             const struct remedy *done, const struct remedy *step, int steps)
{
    IN_ARENA(state->simulation->arena);
    const char *obstacle = install_obstacle(state->simulation->model, search->asked, step);
    if (obstacle) {
        struct trial blocked = failure(search, obstacle);
        blocked.is_blocked = true;
        return blocked;
    }
    const struct remedy *whole = done ? remedy_joined(done, step) : step;
    struct trial_state next = state_after(state, step);
    if (!next.simulation)
        return outcome_of(search, state, whole, TRIAL_UNKNOWN);
    struct trial trial = judge(search, &next, whole, steps + 1);
    simulation_free(next.simulation);
    return trial;
}

/* A later removal from a variable spells out the value that this step left. */
static bool may_be_left_out(const struct remedy *remedy, size_t step)
{
    for (size_t i = step + 1; i < remedy->actions.count; i++)
        if (remedy->actions.items[i]->kind == ACTION_DROP_ENTRY &&
            *text_or(remedy->actions.items[i]->value, ""))
            return false;
    return remedy->actions.items[step]->variable != NULL;
}

/* A follow-up can make an earlier change of a variable needless. */
static struct trial without_needless_steps(struct search *search, struct trial trial)
{
    for (size_t step = trial.whole->actions.count - 1; step-- > 0;) {
        if (!may_be_left_out(trial.whole, step))
            continue;
        struct remedy *rest = NEW(struct remedy);
        *rest = (struct remedy){.is_plain = true, .adapted = trial.whole->adapted};
        LIST_EACH(const struct action, action, &trial.whole->actions)
            if (action != trial.whole->actions.items[step])
                remedy_then(rest, *action);
        struct trial shorter = try_step(search, search->start, NULL, rest, MOST_STEPS);
        if (shorter.result == TRIAL_MENDS && shorter.errors_left <= trial.errors_left &&
            shorter.warnings_left <= trial.warnings_left)
            trial = shorter;
    }
    return trial;
}

struct trial remedy_try(const struct trial_state *start, const struct finding *finding,
                        const struct remedy *remedy)
{
    struct search search = {.start = start,
                            .asked = finding,
                            .aim = twin_in(&start->simulation->summary, finding),
                            .results = arena_current(),
                            .follow_ups_left = MOST_FOLLOW_UPS};
    struct trial trial = try_step(&search, start, NULL, remedy, 0);
    if (trial.result == TRIAL_MENDS && trial.whole->actions.count > remedy->actions.count)
        trial = without_needless_steps(&search, trial);
    trial.suggested = search.suggested;
    return trial;
}

const char *remedy_breaks(const struct trial_state *start, const struct remedy *remedy,
                          struct bystanders *bystanders)
{
    IN_ARENA(start->simulation->arena);
    struct overlay *overlay = overlay_new(start->simulator.tree);
    struct audit_options options = start->simulator.options;
    if (!lay_remedy(start->simulation->model, remedy, overlay, &options))
        return NULL;
    return bystanders_first_breakage(bystanders, overlay, &options);
}
