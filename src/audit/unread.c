/* A failure counts against a consumer if it was met in the work for that consumer, or lies in its
 * installation. Files that are private by their mode are everywhere on a shared machine, so they
 * count only where they can change what is loaded. */
#include "audit/unread.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/checks.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_NOTES = 100 };

static bool hides(const struct read_failure *failure, const char *path)
{
    return path && path_within(path, failure->path);
}

static bool lies_in_prefix(const struct read_failure *failure, const struct consumer *consumer)
{
    const struct environment *environment = consumer->environment;
    if (environment && environment->kind != ENVIRONMENT_CONDA &&
        environment->kind != ENVIRONMENT_VENV)
        return false;
    const char *below = path_below(failure->path, consumer_installation(consumer));
    return below && consumer->kind != CONSUMER_SYSTEM && !path_within(below, "envs");
}

static bool lies_in_installation(const struct read_failure *failure,
                                 const struct consumer *consumer)
{
    if (consumer->environment)
        LIST_EACH(const struct site, site, &consumer->environment->sites)
            if (path_within(failure->path, site->directory->path))
                return true;
    return lies_in_prefix(failure, consumer);
}

/* Whether it is, or hides, something that the process is made of. */
static bool hides_part(const struct read_failure *failure, const struct process *process)
{
    const struct consumer *consumer = process->consumer;
    LIST_EACH(const struct object, object, &process->objects)
        if (object->file && hides(failure, object->file->path))
            return true;
    LIST_EACH(const struct library_directory, own, &consumer->directories)
        if (hides(failure, own->directory->path))
            return true;
    if (consumer->package && consumer->package->record &&
        path_within(failure->path, consumer->package->record))
        return true;
    if (consumer->base && consumer->import_name &&
        path_within(failure->path,
                    path_join(consumer->base, text_replace(consumer->import_name, ".", "/"))))
        return true;
    return hides(failure, consumer_installation(consumer)) || hides(failure, consumer->program);
}

static bool is_record(const struct read_failure *failure)
{
    return text_matches(failure->path, "*.dist-info*") ||
           text_matches(failure->path, "*/conda-meta/*");
}

static bool counts_against(const struct read_failure *failure, const struct consumer *consumer)
{
    return !failure->is_private || (lies_in_installation(failure, consumer) && !is_record(failure));
}

static const struct read_failure *first_fault(const struct read_failure_list *failures)
{
    if (failures)
        LIST_EACH(const struct read_failure, failure, failures)
            if (!failure->is_private)
                return failure;
    return NULL;
}

/* Every package of a site is looked into. One that matters is met again by the loader. */
static bool is_package_directory(const struct read_failure *failure,
                                 const struct environment *environment)
{
    LIST_EACH(const struct site, site, &environment->sites)
        if (failure->is_directory && path_below(failure->path, site->directory->path))
            return true;
    return false;
}

static const struct read_failure *first_of_environment(const struct consumer *consumer)
{
    if (consumer->environment)
        LIST_EACH(const struct read_failure, failure, &consumer->environment->failures)
            if (counts_against(failure, consumer) &&
                !(failure->is_private && is_package_directory(failure, consumer->environment)))
                return failure;
    return NULL;
}

static const struct read_failure *first_of_loads(const struct process *process)
{
    LIST_EACH(const struct read_failure, failure, &process->load_failures)
        if (counts_against(failure, process->consumer))
            return failure;
    return NULL;
}

/* A failure after which nothing that the model says of the process can be trusted, or NULL. */
static const struct read_failure *failure_under(const struct model *model,
                                                const struct process *process)
{
    const struct consumer *consumer = process->consumer;
    const struct read_failure *found = first_of_loads(process);
    if (!found)
        found = first_of_environment(consumer);
    if (!found)
        found = first_fault(&process->check_failures);
    if (!found)
        found = first_fault(&model->system_failures);
    LIST_EACH(const struct read_failure, failure, &model->inventory->tree->failures)
        if (!found && (hides_part(failure, process) ||
                       (!failure->is_private && lies_in_installation(failure, consumer))))
            found = failure;
    return found;
}

static const struct load *load_not_found(const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (load->failure == FAILURE_NOT_FOUND)
            return load;
    return NULL;
}

/* A private place where the loader would have looked for what the finding misses. */
static const struct read_failure *hiding_place(const struct model *model,
                                               const struct process *process,
                                               const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (load->denied)
            return tree_failure_at(model->inventory->tree, load->denied->path);
    if (!load_not_found(finding))
        return NULL;
    LIST_EACH(const struct read_failure, failure, &process->load_failures)
        if (failure->is_directory && !is_record(failure))
            return failure;
    return tree_failure_at(model->inventory->tree, "/etc/ld.so.cache");
}

static const struct read_failure *failure_near(const struct model *model,
                                               const struct finding *finding)
{
    LIST_EACH(const struct read_failure, failure, &model->inventory->tree->failures)
        LIST_EACH(const char, path, &finding->paths)
            if (hides(failure, path) ||
                (!failure->is_private &&
                 path_below(path, path_parent(failure->path)) == path_name(path)))
                return failure;
    return NULL;
}

static const char *reason_of(const struct read_failure *failure)
{
    return text_format("%s %s", failure->path, failure->cause);
}

static void note_failure(struct model *model, const struct read_failure *failure)
{
    inventory_note(model->inventory, failure->path, "%s", failure->cause);
}

/* The cause comes before any doubt that is only its effect. */
static void doubt(struct model *model, const struct consumer *consumer,
                  const struct read_failure *failure)
{
    struct doubt_list others = model->doubts;
    model->doubts = (struct doubt_list){0};
    model_add_doubt(model, consumer, reason_of(failure));
    list_add_all(&model->doubts, &others);
}

/* What each process rests on, looked up by its consumer. */
struct footing {
    struct process *process;
    const struct read_failure *failure; /* or NULL */
};
DECLARE_LIST(footing_list, struct footing);

static const struct read_failure *failure_behind(const struct model *model,
                                                 const struct footing_list *footings,
                                                 const struct finding *finding)
{
    if (finding->evidence == EVIDENCE_OBSERVED && !load_not_found(finding))
        return NULL;
    const struct read_failure *failure = first_fault(finding->failures);
    LIST_EACH(const struct footing, footing, footings) {
        const struct consumer *consumer = footing->process->consumer;
        bool is_its_own = finding->consumer == consumer;
        if (!failure && is_its_own)
            failure = hiding_place(model, footing->process, finding);
        if (!failure && (is_its_own || (!finding->consumer &&
                                        text_equal(finding->environment, consumer->location))))
            failure = footing->failure;
    }
    if (!failure)
        failure = first_fault(&model->system_failures);
    return failure ? failure : failure_near(model, finding);
}

/* Another user's installation, or one under --root, is not ours to run. */
static bool is_run_by_caller(const struct model *model, const struct consumer *consumer)
{
    const struct file *place = tree_find(model->inventory->tree, consumer->location);
    if (!model->inventory->tree->is_host || !place || consumer->kind >= CONSUMER_DIRECTORY)
        return false;
    return place->status.uid == geteuid() || (consumer->named && place->status.uid == 0);
}

/* The loader passes over a file that is closed to its user, and so would the caller's program. */
static void report_closed_files(struct model *model, struct process *process)
{
    struct check_context check = check_context_of(model, process);
    struct finding *finding = NULL;
    LIST_EACH(struct load, load, &check.loads) {
        const struct file *file = load->denied;
        if (!file || load->failure != FAILURE_NOT_FOUND ||
            (finding && finding_has_path(finding, file->path)) ||
            !tree_failure_at(file->tree, file->path)->is_private ||
            load_severity(&check, load) == SEVERITY_INFO ||
            !is_run_by_caller(model, check.consumer))
            continue;
        if (!finding)
            finding =
                finding_add(model, check.consumer, FINDING_LIBRARY_UNREADABLE, SEVERITY_WARNING,
                            "%s cannot load %s: this user has no permission to read it",
                            check.consumer->name, path_name(load->name));
        finding->severity = MIN_OF(finding->severity, load_severity(&check, load));
        list_add(&finding->loads, load);
        const char *why = text_format("mode %04o, owner %u, group %u", file->status.mode,
                                      file->status.uid, file->status.gid);
        finding_add_detail(
            finding,
            (struct detail){.name = path_name(load->name), .path = file->path, .why = why});
        struct action action = action_run("chmod", "a+r", file->path);
        action.as_root = file->status.uid != geteuid();
        finding_extend_remedy(finding, remedy_of(action));
    }
}

static bool is_near_consumer(const struct model *model, const struct read_failure *failure)
{
    LIST_EACH(const struct process, process, &model->processes)
        if (lies_in_installation(failure, process->consumer))
            return true;
    LIST_EACH(const char, target, &model->inventory->targets)
        if (!text_equal(target, "/") && path_within(failure->path, target))
            return true;
    return false;
}

static void note_failures(struct model *model)
{
    size_t count = 0;
    LIST_EACH(const struct read_failure, failure, &model->inventory->tree->failures)
        if ((!failure->is_private || is_near_consumer(model, failure)) && ++count <= MOST_NOTES)
            note_failure(model, failure);
    if (count > MOST_NOTES)
        inventory_note(model->inventory, "/", "%zu more paths cannot be read", count - MOST_NOTES);
}

void model_withdraw_unread(struct model *model)
{
    struct string_list shrunken = elf_shrunken_files(model->inventory->tree);
    LIST_EACH(const char, path, &shrunken)
        tree_record_cause(model->inventory->tree, path, EIO,
                          "shrank or failed while it was read; scan again");
    if (!model->inventory->tree->failures.count)
        return;
    struct footing_list footings = {0};
    LIST_EACH(struct process, process, &model->processes) {
        struct footing footing = {process, failure_under(model, process)};
        list_add_copy(&footings, &footing);
        if (footing.failure)
            doubt(model, process->consumer, footing.failure);
    }
    struct finding_list kept = {0};
    LIST_EACH(struct finding, finding, &model->findings) {
        const struct read_failure *failure = failure_behind(model, &footings, finding);
        if (!failure) {
            list_add(&kept, finding);
            continue;
        }
        note_failure(model, failure);
        LIST_EACH(struct footing, footing, &footings)
            if (!footing->failure && finding_concerns(finding, footing->process->consumer))
                doubt(model, footing->process->consumer, failure);
    }
    model->findings = kept;
    LIST_EACH(struct process, process, &model->processes)
        report_closed_files(model, process);
    note_failures(model);
}

const struct read_failure *model_failed_read(const struct model *model)
{
    LIST_EACH(const struct process, process, &model->processes) {
        const struct read_failure *failure = failure_under(model, process);
        if (failure && !failure->is_private)
            return failure;
    }
    return NULL;
}
