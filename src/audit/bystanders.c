#include "audit/bystanders.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/workers.h"

/* One thread at a time works on an area, in its arena and with its tree. */
struct area {
    const char *target; /* NULL for whatever lies outside the private environments */
    struct arena *arena;
    struct tree *tree;
    struct audit_summary *before; /* once it was needed */
    const char *breakage;
};
DECLARE_LIST(area_list, struct area);

struct bystanders {
    struct simulator simulator;
    const struct model *model;
    struct area_list areas;
    struct map working; /* by `key_of` */
};

struct change {
    const struct bystanders *bystanders;
    const struct overlay *overlay;
    const struct audit_options *options;
};

static const char *key_of(const struct consumer *consumer)
{
    return text_format("%s\n%s", consumer->name, consumer->location);
}

static const char *own_target(const struct consumer *consumer)
{
    if (consumer->installed_at)
        return consumer->location; /* its launcher */
    struct file *prefix = consumer->environment ? consumer->environment->prefix : NULL;
    return prefix && directory_is_private_environment(prefix) ? prefix->path : NULL;
}

static void add_area(struct bystanders *bystanders, const char *target)
{
    LIST_EACH(const struct area, area, &bystanders->areas)
        if (text_equal(area->target, target))
            return;
    struct area area = {target, arena_new_within(), bystanders->simulator.tree};
    if (tree_is_on_disk(area.tree)) {
        IN_ARENA(area.arena);
        area.tree = tree_reopen(area.tree);
    }
    list_add_copy(&bystanders->areas, &area);
}

struct bystanders *bystanders_of(const struct model *model, const struct simulator *simulator)
{
    struct bystanders *bystanders = NEW(struct bystanders);
    *bystanders = (struct bystanders){*simulator, model};
    LIST_EACH(const struct process, process, &model->processes) {
        if (model_verdict(model, process->consumer) == VERDICT_BROKEN)
            continue;
        map_put(&bystanders->working, key_of(process->consumer), process);
        if (own_target(process->consumer))
            add_area(bystanders, own_target(process->consumer));
    }
    add_area(bystanders, NULL);
    return bystanders;
}

static struct simulator simulator_for(const struct bystanders *bystanders, const struct area *area,
                                      struct tree *tree, const struct audit_options *options)
{
    struct simulator simulator = {tree, bystanders->simulator.knowledge, *options};
    if (area->target)
        simulator.options =
            audit_options_for_part(options, bystanders->model, list_of_text(area->target));
    else
        simulator.options.targets = bystanders->simulator.options.targets;
    simulator.options.defers_environments = !area->target;
    return simulator;
}

static const struct audit_summary *summary_before(const struct bystanders *bystanders,
                                                  struct area *area)
{
    IN_ARENA(area->arena);
    if (!area->before) {
        struct simulator simulator =
            simulator_for(bystanders, area, area->tree, &bystanders->simulator.options);
        simulate_summary(&simulator, &(struct action_list){0},
                         area->before = NEW(struct audit_summary));
    }
    return area->before;
}

static const struct finding *first_error(const struct bystanders *bystanders,
                                         const struct finding_list *findings,
                                         const struct comparison *comparison)
{
    LIST_EACH(const struct finding, finding, findings)
        if (finding->severity == SEVERITY_ERROR && finding->consumer &&
            map_get(&bystanders->working, key_of(finding->consumer)) &&
            !(comparison && comparison_was_broken(comparison, finding->consumer_name,
                                                  finding->consumer->location)))
            return finding;
    return NULL;
}

/* An error may be one that only the files suggest, with or without the change. */
static const char *breakage_in(const struct bystanders *bystanders, struct area *area,
                               const struct simulation *after)
{
    if (!after || !first_error(bystanders, &after->summary.findings, NULL))
        return NULL;
    struct comparison comparison =
        audits_compare(summary_before(bystanders, area), &after->summary);
    const struct finding *error = first_error(bystanders, &comparison.new_findings, &comparison);
    IN_ARENA(area->arena);
    return error ? text_copy(error->message) : NULL;
}

static bool survives(void *context, size_t index)
{
    const struct change *change = context;
    struct area *area = change->bystanders->areas.items[index];
    struct simulator simulator = simulator_for(
        change->bystanders, area, overlay_tree_over(change->overlay, area->tree), change->options);
    const char *error;
    struct simulation *after = simulate(&simulator, &(struct action_list){0}, &error);
    area->breakage = breakage_in(change->bystanders, area, after);
    simulation_free(after);
    return !area->breakage;
}

const char *bystanders_first_breakage(struct bystanders *bystanders, const struct overlay *overlay,
                                      const struct audit_options *options)
{
    workers_run((struct work){bystanders->areas.count, survives,
                              &(struct change){bystanders, overlay, options},
                              .is_serial = !tree_is_on_disk(bystanders->simulator.tree)});
    /* All areas up to the first that broke were tried, however the threads ran. */
    LIST_EACH(const struct area, area, &bystanders->areas)
        if (area->breakage)
            return area->breakage;
    return NULL;
}
