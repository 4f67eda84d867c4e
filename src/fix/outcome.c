#include "fix/outcome.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/checks.h"
#include "fix/file_change.h"
#include "fix/stale_links.h"
#include "tree/overlay.h"

#include <string.h>

/* A finding may gather several names or files, each of which can be mended alone. */
struct fault {
    const char *key;
    const char *owner; /* "" if no consumer has it */
    const struct finding *finding;
};

static const char *owner_of(const struct finding *finding)
{
    const struct consumer *consumer = finding->consumer;
    return consumer ? text_format("%s\n%s", consumer->location, consumer->name) : "";
}

/* Without the fuller version, which a new link changes. */
static const char *subject_of_load(const struct load *load)
{
    const char *name = path_name(load->name);
    return text_format("%s %s", soname_stem(name),
                       text_or(version_text(version_cut(soname_version(name), 1)), ""));
}

static struct string_list keys_of(const struct finding *finding)
{
    struct string_list subjects = {0}, keys = {0};
    LIST_EACH(const struct load, load, &finding->loads)
        if (load->failure != FAILURE_NONE || text_equal(finding->id, "soname-mismatch"))
            list_add_text_once(&subjects, subject_of_load(load));
    if (!finding->consumer && !subjects.count)
        subjects = finding->paths;
    const struct load *first = list_first(&finding->loads);
    const struct library_file *library = first && first->object ? first->object->library : NULL;
    if (!subjects.count)
        subjects = text_split(
            library ? text_or(library->library->family, library->library->record.name) : "-", "");
    LIST_EACH(const char, subject, &subjects)
        list_add(&keys, text_format("%s\n%s\n%s", owner_of(finding), finding->id, subject));
    return keys;
}

static struct outcome *outcome_of(struct model *model)
{
    struct outcome *outcome = NEW(struct outcome);
    outcome->model = model;
    /* The gravest come first, so each key keeps its worst. */
    LIST_EACH(const struct finding, finding, &model->findings) {
        struct string_list keys =
            finding->severity == SEVERITY_INFO ? (struct string_list){0} : keys_of(finding);
        LIST_EACH(const char, key, &keys) {
            if (map_get(&outcome->fault_by_key, key))
                continue;
            struct fault fault = {key, owner_of(finding), finding};
            list_add_copy(&outcome->faults, &fault);
            map_put(&outcome->fault_by_key, key, list_last(&outcome->faults));
        }
    }
    return outcome;
}

static void lay_over(struct overlay *overlay, const struct file_change *change)
{
    const struct entry_state *after = &change->after;
    if (after->target)
        overlay_put(overlay, change->path,
                    &(struct overlay_entry){.status = after->status, .target = after->target});
    else if (after->content)
        overlay_put_bytes(overlay, change->path, after->content, strlen(after->content));
    else if (!entry_state_exists(after))
        overlay_remove(overlay, change->path);
}

struct outcome *simulate(const struct simulator *simulator, const struct file_change_list *changes,
                         const char **error)
{
    struct overlay *overlay = overlay_new(simulator->tree);
    struct audit_options options = simulator->options;
    options.live = LIVE_NONE;
    LIST_EACH(const struct file_change, change, changes) {
        lay_over(overlay, change);
        options.predict_cache = options.predict_cache || change->is_cache;
    }
    struct model *model = audit_run(overlay_tree(overlay), simulator->knowledge, &options, error);
    if (!model)
        return NULL;
    stale_links_report(model, simulator->journals);
    audit_settle(model, &options);
    return outcome_of(model);
}

const struct consumer *counterpart(const struct model *model, const struct consumer *consumer)
{
    LIST_EACH(const struct process, process, &model->processes) {
        const struct consumer *other = process->consumer;
        if (text_equal(other->location, consumer->location) &&
            text_equal(other->name, consumer->name) &&
            text_equal(other->version, consumer->version) &&
            (!other->environment || !consumer->environment ||
             text_equal(other->environment->python, consumer->environment->python)))
            return other;
    }
    return NULL;
}

static bool has_fault(const struct outcome *outcome, const char *key, enum severity as_grave_as)
{
    const struct fault *fault = map_get(&outcome->fault_by_key, key);
    return fault && fault->finding->severity <= as_grave_as;
}

bool outcome_answers(const struct outcome *after, const struct finding *finding)
{
    struct string_list keys = keys_of(finding);
    LIST_EACH(const char, key, &keys)
        if (!has_fault(after, key, finding->severity))
            return true;
    return false;
}

struct harm outcome_decline(const struct outcome *before, const struct outcome *after)
{
    LIST_EACH(const struct process, process, &before->model->processes) {
        const struct consumer *old = process->consumer, *new = counterpart(after->model, old);
        enum verdict was = model_verdict(before->model, old);
        enum verdict is = new ? model_verdict(after->model, new) : was;
        if (is > was)
            return (struct harm){text_format("%s in %s would go from %s to %s", old->name,
                                             old->location, verdict_names[was], verdict_names[is])};
    }
    return (struct harm){0};
}

static bool replaces_graver(const struct outcome *before, const struct outcome *after,
                            const struct fault *new)
{
    LIST_EACH(const struct fault, old, &before->faults)
        if (old->finding->severity < new->finding->severity &&
            (!*new->owner || text_equal(old->owner, new->owner)) &&
            !has_fault(after, old->key, old->finding->severity))
            return true;
    return false;
}

/* A new link can bring a directory to notice, or be missing from the cache, and hurt nobody. */
static bool is_harmless(const struct outcome *before, const struct finding *finding)
{
    return finding->consumer ? !counterpart(before->model, finding->consumer)
                             : text_equal(finding->id, "cache-stale");
}

struct harm outcome_harm(const struct outcome *before, const struct outcome *after)
{
    struct harm decline = outcome_decline(before, after);
    LIST_EACH(const struct fault, fault, &after->faults)
        if (!has_fault(before, fault->key, fault->finding->severity) &&
            !is_harmless(before, fault->finding) && !replaces_graver(before, after, fault))
            return (struct harm){
                text_or(decline.description, text_format("then %s", fault->finding->message)),
                fault->finding};
    return decline;
}

const struct finding *outcome_surprise(const struct outcome *predicted,
                                       const struct outcome *actual)
{
    LIST_EACH(const struct fault, fault, &actual->faults)
        if (!has_fault(predicted, fault->key, fault->finding->severity))
            return fault->finding;
    return NULL;
}
