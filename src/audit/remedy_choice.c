#include "audit/remedy_choice.h"

#include "audit/remedy_trial.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/text.h"
#include "checks/remedies.h"

/* Each trial is an audit, so these keep a scan linear. What is past them stays unchecked. */
enum {
    MOST_TRIALS_IN_ONE_PLACE = 24,
    MOST_TRIALS_OF_EVERYTHING = 16,
    MOST_CONSUMERS_RETRIED = 200
};

/* The audit of some targets, which is made when it is first needed. */
struct scope {
    const char *place; /* NULL for all that the scan covered */
    struct trial_state start;
    bool is_started;
    int trials_left;
};

struct chooser {
    struct model *model;
    struct simulator simulator;
    struct scope everything, near;
    bool has_several_places;
    struct bystanders *bystanders;
    struct map breakage_by_commands; /* "" where there is none */
    struct map tried_faults;
};

DECLARE_LIST(trial_list, struct trial);

static const struct trial_state *take_trial(struct chooser *chooser, struct scope *scope)
{
    if (scope->trials_left <= 0)
        return NULL;
    scope->trials_left--;
    if (!scope->is_started) {
        struct simulator simulator = chooser->simulator;
        if (scope->place)
            simulator.options.targets = list_of_text(scope->place);
        scope->start = trial_start(&simulator);
        scope->is_started = true;
    }
    return scope->start.simulation ? &scope->start : NULL;
}

/* A fault of one environment or program is tried there alone. */
static struct scope *scope_for(struct chooser *chooser, const struct finding *finding)
{
    bool is_bare = finding->consumer && finding->consumer->kind >= CONSUMER_DIRECTORY;
    if (!chooser->has_several_places || !finding->environment || is_bare ||
        text_equal(finding->environment, "/"))
        return &chooser->everything;
    if (!text_equal(chooser->near.place, finding->environment)) {
        simulation_free(chooser->near.start.simulation);
        chooser->near =
            (struct scope){.place = finding->environment, .trials_left = MOST_TRIALS_IN_ONE_PLACE};
    }
    return &chooser->near;
}

static bool stays_within(const struct remedy *remedy, const char *place)
{
    LIST_EACH(const struct action, action, &remedy->actions) {
        const char *path = text_or(action->path, action->installer.place);
        if (!path || !path_within(path, place))
            return false;
    }
    return true;
}

/* A variable, the loader's cache and the system's packages reach the other places too. */
static void try_on_everything(struct chooser *chooser, const struct finding *finding,
                              struct trial *trial)
{
    struct string_list commands = remedy_commands(trial->whole);
    const char *key = text_join(&commands, "\n");
    const char *breakage = map_get(&chooser->breakage_by_commands, key);
    if (!breakage) {
        if (chooser->everything.trials_left-- <= 0) {
            trial->result = TRIAL_UNKNOWN;
            return;
        }
        if (!chooser->bystanders)
            chooser->bystanders = bystanders_of(chooser->model, &chooser->simulator);
        breakage =
            text_or(remedy_breaks(&chooser->near.start, trial->whole, chooser->bystanders), "");
        map_put(&chooser->breakage_by_commands, key, breakage);
    }
    if (*breakage)
        *trial = (struct trial){.result = TRIAL_FAILS,
                                .instead = remedy_harm_line(finding, trial->whole, breakage)};
}

static bool is_modelled(const struct remedy *remedy)
{
    LIST_EACH(const struct action, action, &remedy->actions)
        if (action->kind != ACTION_RUN && action->kind != ACTION_SHELL_LINE)
            return remedy_commands(remedy).count > 0;
    return false;
}

static struct trial try_one(struct chooser *chooser, const struct finding *finding,
                            struct remedy *remedy)
{
    struct scope *scope = scope_for(chooser, finding);
    const struct trial_state *start = is_modelled(remedy) ? take_trial(chooser, scope) : NULL;
    if (!start)
        return (struct trial){.result = TRIAL_UNKNOWN, .whole = remedy};
    struct trial trial = remedy_try(start, finding, remedy);
    if (trial.result != TRIAL_FAILS && scope->place && !stays_within(trial.whole, scope->place))
        try_on_everything(chooser, finding, &trial);
    return trial;
}

static int compare_counts(size_t left, size_t right)
{
    return (left > right) - (left < right);
}

/* What mends the most with the least comes first. The checks' own order decides the rest. */
static int compare_trials(const void *left_item, const void *right_item)
{
    const struct trial *left = left_item, *right = right_item;
    if (left->result != TRIAL_MENDS || right->result != TRIAL_MENDS)
        return (int)left->result - (int)right->result;
    if (left->errors_left != right->errors_left)
        return compare_counts(left->errors_left, right->errors_left);
    if (left->warnings_left != right->warnings_left)
        return compare_counts(left->warnings_left, right->warnings_left);
    return compare_counts(left->whole->actions.count, right->whole->actions.count);
}

static bool has_equal(const struct remedy_list *remedies, const struct remedy *remedy)
{
    LIST_EACH(const struct remedy, other, remedies)
        if (remedy_equal(other, remedy))
            return true;
    return false;
}

static bool beats_all(const struct trial *trial, const struct trial_list *others)
{
    LIST_EACH(const struct trial, other, others) {
        if (compare_trials(trial, other) >= 0)
            return false;
    }
    return trial->result != TRIAL_FAILS;
}

/* The check's own remedies, and of the other candidates those that do better. A guess must be
 * shown to work; an install that a trial suggested need not. */
static struct trial_list try_candidates(struct chooser *chooser, const struct finding *finding)
{
    struct trial_list trials = {0};
    struct remedy_list candidates = remedy_candidates(chooser->model, finding);
    size_t guesses_end = candidates.count;
    bool is_mended = false;
    for (size_t i = 0; i < candidates.count; i++) {
        bool is_own = i < finding->remedies.count;
        if (!is_own && is_mended)
            break;
        struct trial trial = try_one(chooser, finding, candidates.items[i]);
        is_mended = is_mended || (trial.result == TRIAL_MENDS && !trial.errors_left);
        bool is_credible = i >= guesses_end || trial.result == TRIAL_MENDS;
        if (is_own || (is_credible && beats_all(&trial, &trials)))
            list_add_copy(&trials, &trial);
        LIST_EACH(struct remedy, suggested, &trial.suggested)
            if (i < guesses_end && !has_equal(&candidates, suggested))
                list_add(&candidates, suggested);
    }
    return trials;
}

/* Of trials that all failed. One that was blocked knows best what is needed. */
static const char *what_must_be(const struct trial_list *trials)
{
    LIST_EACH(const struct trial, trial, trials)
        if (trial->is_blocked)
            return trial->instead;
    return list_first(trials)->instead;
}

static void choose(struct chooser *chooser, struct finding *finding)
{
    progress_show("trying remedies for", text_or(finding->environment, "/"));
    struct trial_list trials = try_candidates(chooser, finding);
    list_sort(&trials, compare_trials);
    finding->remedies = (struct remedy_list){0};

    LIST_EACH(const struct trial, trial, &trials) {
        if (trial->result == TRIAL_FAILS)
            continue;

        trial->whole->checked = trial->whole->checked || trial->result == TRIAL_MENDS;
        finding_add_remedy(finding, trial->whole);
    }
    if (!finding->remedies.count && trials.count)
        finding_add_remedy(finding, remedy_by_hand("%s", what_must_be(&trials)));
}

static bool has_several_places(const struct model *model)
{
    LIST_EACH(const struct process, process, &model->processes)
        if (!text_equal(process->consumer->location,
                        list_first(&model->processes)->consumer->location))
            return true;
    return false;
}

static int trials_of_everything(const struct chooser *chooser)
{
    if (!chooser->has_several_places)
        return MOST_TRIALS_IN_ONE_PLACE;
    size_t affordable = MOST_CONSUMERS_RETRIED / chooser->model->processes.count;
    return (int)MIN_OF(affordable, (size_t)MOST_TRIALS_OF_EVERYTHING);
}

void remedies_choose(struct model *model, const struct audit_options *options)
{
    /* A running process keeps the files that it has, whatever is done to them. */
    if (options->running)
        return;
    struct chooser chooser = {
        .model = model,
        .simulator = {model->inventory->tree, model->inventory->knowledge, *options},
        .has_several_places = has_several_places(model)};
    chooser.simulator.options.imported = &model->processes;
    chooser.everything.trials_left = trials_of_everything(&chooser);
    LIST_EACH(struct finding, finding, &model->findings) {
        /* Of a fault that several consumers share, a report shows the first one's remedies. */
        const char *key = finding_public_key(finding);
        if (finding->severity == SEVERITY_INFO || finding->ignored ||
            (finding->shared_key && map_get(&chooser.tried_faults, key)))
            continue;
        map_put(&chooser.tried_faults, key, finding);
        choose(&chooser, finding);
    }
    simulation_free(chooser.near.start.simulation);
    simulation_free(chooser.everything.start.simulation);
    if (options->amender.context)
        options->amender.amend_remedies(options->amender.context, model);
    progress_clear();
}
